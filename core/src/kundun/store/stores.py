"""Where a project's databases live, and how each is opened and healed."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import apsw

from kundun.config.consent import Consent
from kundun.config.file import ConfigFile
from kundun.config.values import Config, InvalidConfig
from kundun.store.database import Store, connect, copy_in_memory, erase, wait_for_locks
from kundun.store.events import Event, EventLog
from kundun.store.faults import DAMAGE, DamagedBlob, DamagedStore, NewerStore, is_unwritable
from kundun.store.migrations import migrate, pending, steps_for
from kundun.store.records import RecordKind, Versions, versions_in
from kundun.store.schema import refuse_unknown_format
from kundun.store.snapshots import Snapshots, copy_database
from kundun.system.files import write_atomically
from kundun.system.homes import folder_for, main_root_of
from kundun.system.mounts import remote_file_system
from kundun.system.paths import DATA_FOLDER, NoProject, inside
from kundun.system.repository import worktree_link
from kundun.values.errors import KundunError

LONG_WAIT_MS = 60_000
SHORT_WAIT_MS = 200
KEPT_MIGRATION_COPIES = 5
EXPENDABLE_FOLDERS = ("cache", "runtime")


class Stores:
    """A project's databases.

    note:         adds a note to the current reply.
    listener:     gets each event.
    before_write: may raise to refuse a write to the knowledge store.
    """

    def __init__(
        self,
        root: Path,
        config: ConfigFile,
        *,
        now: Callable[[], str],
        note: Callable[[str], None],
        listener: Callable[[Event], object],
        before_write: Callable[[], None],
    ) -> None:
        self.root = root
        self.now = now
        self._config = config
        self._note = note
        config.on_change = self._follow_config
        self.activity = Store(
            self._activity_path, self._open_activity, stand_in=self._activity_in_memory
        )
        self.events = EventLog(self.activity, now, listener)
        warn = partial(self.events.report, "snapshots", severity="warning")
        self.snapshots = Snapshots(
            lambda: self.user_folder / "snapshots", now, warn, self.versions_in
        )
        self.knowledge = Store(
            self._knowledge_path,
            self._open_knowledge,
            stand_in=self.open_copy,
            before_write=before_write,
            after_write=self.snapshots.mark_due,
        )
        # Readers hold a snapshot for a whole call, so writing needs connections of its own.
        self.index_reader = Store(self._index_path, self._open_index)
        self.index_writer = Store(self._index_path, self._open_index)
        self._all = (self.knowledge, self.activity, self.index_reader, self.index_writer)

    def _follow_config(self, old: Config, new: Config) -> None:
        # A plugin that is switched on again may have migrations to run.
        has_moved = old.core.database_path != new.core.database_path
        if has_moved or old.plugins.disabled != new.plugins.disabled:
            self.knowledge.relocate()
            self.activity.relocate()

    @property
    def main_root(self) -> Path:
        """The folder whose `.kundun/` has the knowledge: the main worktree, for a linked one."""
        return main_root_of(self.root)

    @property
    def user_folder(self) -> Path:
        return folder_for(self.root)

    def data_path(self, *parts: str, root: Path | None = None) -> Path:
        root = root or self.root
        if not root.is_dir():
            raise NoProject(f"{root} was moved or deleted.", "Restart Kundun in its new place.")
        path = inside(root, DATA_FOLDER, *parts)
        marker = root / DATA_FOLDER / ".gitignore"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(marker):
                write_atomically(marker, "*\n")
        except OSError as error:
            if not is_unwritable(error):  # reading may still work, and a write will say why not
                raise
        return path

    def _index_path(self) -> Path:
        return self.data_path("cache", "index.sqlite")

    def _activity_path(self) -> Path:
        return self.data_path("runtime", "activity.sqlite")

    def _knowledge_path(self) -> Path:
        configured = self._config.current.core.database_path
        root = self.main_root
        path = Path(os.path.normpath(root / os.path.expanduser(configured.replace("\\", "/"))))
        if path.parent.is_relative_to(root / DATA_FOLDER):
            parts = path.relative_to(root / DATA_FOLDER).parts
            if parts[0].lower() in EXPENDABLE_FOLDERS:
                raise InvalidConfig(f"`databasePath` is in {parts[0]}/, which may be erased.")
            if not path.exists():
                self._refuse_orphaned_worktree()
            return self.data_path(*parts, root=root)
        Consent(self.user_folder).require("databasePath", configured, "write outside `.kundun/`")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _refuse_orphaned_worktree(self) -> None:
        """Raise rather than start a store that would be out of use once the link is repaired."""
        if (link := worktree_link(self.root)) and not link.exists():
            raise KundunError(
                f"This worktree's knowledge is in its main folder, and {link} is gone.",
                "Run `git worktree repair` in the main folder's new place. If this folder now "
                "stands alone, delete its `.git` file or set a `databasePath` outside `.kundun/`.",
                code="worktree_moved",
            )

    def _open_knowledge(self, path: Path) -> apsw.Connection:
        plugins = self._config.plugins
        if not path.exists() and self.snapshots.all():
            self._note(
                f"The knowledge store of {self.root} is gone, and a snapshot of it exists. "
                "`kundun doctor --restore` in that folder brings it back."
            )
        steps = steps_for(plugins, "knowledge")
        is_local = not remote_file_system(path.parent)  # a write-ahead log needs shared memory
        try:
            db = connect(path, busy_ms=LONG_WAIT_MS, synchronous="FULL", wal=is_local)
            db.pragma("secure_delete", True)  # what is purged or forgotten leaves the file too
            refuse_unknown_format(db)
            if pending(db, steps) and db.execute("SELECT count(*) FROM sqlite_schema").get:
                self._copy_before_migrating(db)
            migrate(db, steps, plugins, self.now())
        except DAMAGE:
            raise DamagedStore(path) from None
        return db

    def versions_in(self, db: apsw.Connection) -> Versions:
        """Return the records in a knowledge store, those of switched-off plugins too."""
        return versions_in(db, self._config.installed.collect("kundun_records", RecordKind))

    def set_knowledge_aside(self) -> Path | None:
        """Copy the knowledge store's files as they are, damaged or not, and return the copy."""
        import shutil

        store, copy = self.knowledge.path, self._copy_path("before-restore")
        for suffix in ("", "-wal"):
            if os.path.exists(f"{store}{suffix}"):
                shutil.copyfile(f"{store}{suffix}", f"{copy}{suffix}", follow_symlinks=False)
        return copy if copy.exists() else None

    def _copy_path(self, occasion: str) -> Path:
        moment = self.now().replace(":", "")
        return self.data_path("snapshots", f"{occasion}-{moment}.sqlite", root=self.main_root)

    def open_copy(self, path: Path) -> apsw.Connection:
        """Return a knowledge store or a snapshot as a copy in memory, in today's format."""
        db, plugins = copy_in_memory(path), self._config.plugins
        refuse_unknown_format(db)
        migrate(db, steps_for(plugins, "knowledge"), plugins, self.now())
        return db

    def _activity_in_memory(self, _: Path) -> apsw.Connection:
        db, plugins = apsw.Connection(":memory:"), self._config.plugins
        migrate(db, steps_for(plugins, "activity"), plugins, self.now())
        return db

    def _copy_before_migrating(self, db: apsw.Connection) -> None:
        copy = self._copy_path("before-migration")
        copy_database(db, copy)
        # The oldest stays: a step that keeps failing must not push out the original.
        for old in sorted(copy.parent.glob("before-migration-*"))[1:-KEPT_MIGRATION_COPIES]:
            old.unlink(missing_ok=True)

    def _open_activity(self, path: Path) -> apsw.Connection:
        plugins = self._config.plugins

        def prepared() -> apsw.Connection:
            db = connect(path, busy_ms=LONG_WAIT_MS, synchronous="NORMAL")
            db.pragma("secure_delete", True)
            migrate(db, steps_for(plugins, "activity"), plugins, self.now())
            wait_for_locks(db, SHORT_WAIT_MS)
            return db

        try:
            return prepared()
        except (*DAMAGE, NewerStore):
            erase(path)
            return prepared()

    def _open_index(self, path: Path) -> apsw.Connection:
        return connect(path, busy_ms=LONG_WAIT_MS, synchronous="NORMAL")

    def reopen_replaced(self) -> None:
        for store in self._all:
            store.reopen_if_replaced()

    def heal(self, error: Exception) -> bool:
        """Empty whichever expendable store is damaged, and return whether one was."""
        healed = False
        for name, store in (("activity", self.activity), ("index", self.index_reader)):
            has_bad_blob = isinstance(error, DamagedBlob) and store is self.index_reader
            damage = str(error) if has_bad_blob else store.damage()
            if damage:
                for each in self._all:
                    each.release()
                erase(store.path)
                self.events.report(name, f"It was damaged and is rebuilt: {damage}", "warning")
                healed = True
        return healed

    def close(self) -> None:
        self.snapshots.take_due()
        for store in self._all:
            store.close()
