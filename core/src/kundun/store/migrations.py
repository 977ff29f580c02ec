"""Each plugin's named steps, applied once however many processes race."""

from collections.abc import Callable, Sequence
from typing import Literal

import apsw
from msgspec import Struct

from kundun.store.faults import NewerStore
from kundun.system.plugins import Plugins
from kundun.values.errors import describe

StoreName = Literal["knowledge", "activity", "index"]
Steps = Sequence[tuple[str, "Migration"]]
PLUGIN_MISTAKES = (apsw.SQLError, apsw.ConstraintError)  # the rest are faults of the disk


class Migration(Struct, frozen=True, kw_only=True, eq=False):
    """One step towards a plugin's tables: SQL, or a function. A released step never changes.

    Knowledge with a step that its plugin does not know is refused as newer. The other two
    stores are then started afresh.
    """

    name: str
    store: StoreName
    apply: str | Callable[[apsw.Connection], None]


def steps_for(plugins: Plugins, store: StoreName) -> Steps:
    declared = plugins.each("kundun_migrations", Migration)
    return [(plugin, step) for plugin, step in declared if step.store == store]


def pending(db: apsw.Connection, steps: Steps) -> Steps:
    """Return the steps still to apply. Raises NewerStore."""
    applied: set[tuple[str, str]] = set()
    if db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'migrations'").get:
        applied = set(db.execute("SELECT plugin, name FROM migrations"))
    installed = {plugin for plugin, _ in steps}
    known = {(plugin, step.name) for plugin, step in steps}
    for plugin, name in sorted(applied - known):
        if plugin in installed:
            raise NewerStore(plugin, name)
    return [(plugin, step) for plugin, step in steps if (plugin, step.name) not in applied]


def migrate(db: apsw.Connection, steps: Steps, plugins: Plugins, now: str) -> None:
    """Apply what is pending, in one transaction. A step that fails stops only its plugin."""
    if not pending(db, steps):
        return
    with db:
        db.execute(
            """
            CREATE TABLE IF NOT EXISTS migrations (
                plugin TEXT NOT NULL, name TEXT NOT NULL, applied_at TEXT NOT NULL,
                PRIMARY KEY (plugin, name)
            ) WITHOUT ROWID
            """
        )
        failed = set()
        for plugin, step in pending(db, steps):  # again: another process may have come first
            if plugin in failed:
                continue
            try:
                with db:
                    _apply(db, step)
                    db.execute("INSERT INTO migrations VALUES (?, ?, ?)", (plugin, step.name, now))
            except Exception as error:
                if isinstance(error, apsw.Error) and not isinstance(error, PLUGIN_MISTAKES):
                    raise
                failed.add(plugin)
                plugins.fail(plugin, f"migration {step.name}", describe(error))


def _apply(db: apsw.Connection, step: Migration) -> None:
    if isinstance(step.apply, str):
        db.execute(step.apply).fetchall()
    else:
        step.apply(db)
