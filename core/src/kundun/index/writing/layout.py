"""Make the index's tables, afresh whenever those on disk are of another version."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import apsw

from kundun.index.derived import RowOwner
from kundun.index.schema import INDEX_FORMAT, SCHEMA, read_meta, write_meta
from kundun.store.database import copy_into, erase, open_plain
from kundun.store.faults import NewerStore
from kundun.store.migrations import migrate, steps_for
from kundun.store.stores import Stores
from kundun.system.files import inode_of
from kundun.system.paths import DATA_FOLDER, inside
from kundun.system.plugins import Plugins
from kundun.values.errors import KundunError


class Layout:
    """The tables that this process's core and plugins expect."""

    def __init__(self, stores: Stores, plugins: Plugins) -> None:
        self._stores = stores
        self._plugins = plugins
        declared = plugins.collect("kundun_search_providers", object)
        owners = [provider for provider in declared if isinstance(provider, RowOwner)]
        rows = {provider.name: provider.rows for provider in owners if provider.rows}
        self.providers = list(rows.values())
        self._tables = repr((INDEX_FORMAT, [(name, owned.version) for name, owned in rows.items()]))

    def describes(self, db: apsw.Connection, meta: Mapping[str, Any]) -> bool:
        """Return whether an index has these tables and was made here.

        A copied one could be forged.
        """
        return bool(meta.get("layout", "") == self._version(db))

    def _version(self, db: apsw.Connection) -> str | None:
        with suppress(FileNotFoundError):
            return f"{self._tables} {inode_of(Path(db.filename))}"
        return None

    def create(self) -> None:
        """Start empty, or in a linked worktree from the main one's index. Needs the lock."""
        store = self._stores.index_writer
        store.release()
        erase(store.path)
        if not self._copy_from_main_worktree():
            with store.writing() as db:
                db.execute(SCHEMA).fetchall()
                for provider in self.providers:
                    db.execute(provider.schema).fetchall()
        identity, version = os.urandom(8).hex(), self._version(store.db)
        write_meta(store.db, {"layout": version, "identity": identity, "complete": False})

    def migrate(self) -> bool:
        """Give plugins their own tables. False if one of them finds a newer version's."""
        steps = steps_for(self._plugins, "index")
        try:
            migrate(self._stores.index_writer.db, steps, self._plugins, self._stores.now())
        except NewerStore:
            return False
        return True

    def _copy_from_main_worktree(self) -> bool:
        """Copy the main worktree's index, if it fits.

        Each file's hash then decides what is kept.
        """
        stores = self._stores
        if stores.main_root == stores.root:
            return False
        with suppress(apsw.Error, KundunError):
            path = inside(stores.main_root, DATA_FOLDER, "cache", "index.sqlite")
            with open_plain(path, apsw.SQLITE_OPEN_READWRITE) as source:
                if self.describes(source, read_meta(source)):
                    copy_into(stores.index_writer.db, source)
                    stores.index_writer.db.execute("DELETE FROM removed_files; DELETE FROM meta")
                    return True
        return False
