"""Rows that stay bounded in number, even where cleanup is turned off."""

from datetime import timedelta

from kundun.api import Project, timestamp

KEPT_ROWS = 10_000


def trim(table: str) -> str:
    """Return the statement that drops a table's oldest rows."""
    return f"DELETE FROM {table} WHERE id <= (SELECT max(id) FROM {table}) - {KEPT_ROWS}"


def ago(project: Project, **span: float) -> str:
    """Return the timestamp of a moment that far back."""
    return timestamp(project.now() - timedelta(**span))
