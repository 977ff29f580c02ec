"""Shares memories with a team over git."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Event, Migration, Operation, Project, Restore, Result, Section, hookimpl

COMMANDS = ("sync",)


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_sync.operations import OPERATIONS

    return OPERATIONS


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_sync.settings import SyncSettings

    return [SyncSettings]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_sync.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    return [Section(Restore, _restore_bases)]


def _restore_bases(project: Project, request: Restore) -> Result:
    """Without its base, a restored memory that a teammate has edited would be a conflict."""
    rows = request.source.execute("SELECT * FROM sync_bases").fetchall()
    with project.knowledge.writing() as db:
        for row in rows:
            db.execute(f"INSERT OR IGNORE INTO sync_bases VALUES ({','.join('?' * len(row))})", row)
    return Result()


@hookimpl
def kundun_event(project: Project, event: Event) -> None:
    if event.type.startswith("memory.") and event.data.get("team"):
        from kundun_sync.operations import push_after

        push_after(project, event)
