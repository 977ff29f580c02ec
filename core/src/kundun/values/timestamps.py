"""The stored form of a time."""

from datetime import UTC, datetime


def timestamp(moment: datetime) -> str:
    """Return the one stored form of a time, which sorts as text: `2026-01-31T09:30:00.000Z`."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
