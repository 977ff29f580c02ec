"""One refresh of the index: walk, compare, reindex what differs, and leave a record."""

import os
from contextlib import suppress
from typing import NamedTuple

from kundun.config.settings import CoreSettings
from kundun.index.disk_cache import forget_joined
from kundun.index.languages import Languages
from kundun.index.schema import PARSER_MISSING, read_meta, write_meta
from kundun.index.selecting.sweep import forget_walk, sweep, sweep_at_start
from kundun.index.selecting.walk import Walker
from kundun.index.watching.choice import Watching
from kundun.index.writing.difference import Changes, Difference, compare
from kundun.index.writing.history import ScanRun, announce_changes
from kundun.index.writing.layout import Layout
from kundun.store.database import scrub
from kundun.store.stores import Stores
from kundun.values.caller import Progress
from kundun.values.errors import KundunError, describe

RECORDED_FILES = 200  # a catch-up of more files than this counts as a scan


class Stopped(BaseException):
    """The process is ending. What was committed stays, and the next scan does the rest."""


class Setup(NamedTuple):
    """What follows from one version of the config."""

    settings: CoreSettings
    languages: Languages
    walker: Walker


class Refreshed(NamedTuple):
    changes: Changes
    scan_id: int | None = None
    left_out: int = 0


class Refresh:
    """The caller holds the index's lock."""

    def __init__(
        self,
        stores: Stores,
        setup: Setup,
        layout: Layout,
        watching: Watching | None,
        progress: Progress | None,
        force: bool,
    ) -> None:
        self._stores = stores
        self._setup = setup
        self._providers = layout.providers
        self._progress = progress
        self._force = force
        self._watching = watching
        self._db = stores.index_writer.db
        self._meta = read_meta(self._db)
        self._run: ScanRun | None = None

    def run(self, starts: list[str], started: float, *, recorded: bool) -> Refreshed:
        """Update what lies below `starts`, where the empty path is the root."""
        if starts == [""]:
            self._retry_repaired_parsers()
        difference = self._find_difference(starts)
        first = not self._meta["complete"]
        if recorded or first or len(difference.suspects) > RECORDED_FILES:
            self._run = ScanRun(self._stores, started)
        try:
            changes = Changes() if difference.is_empty else self._apply(difference)
            self._forget_left_out(changes.removed)
            self._mark_complete()
        except BaseException as error:
            if self._run:
                self._run.fail(error)
            if isinstance(error, ImportError):
                raise KundunError(
                    f"Nothing can be indexed, because a library fails to load. {describe(error)}",
                    "Install Kundun again. The next call then goes on with the scan.",
                    code="broken_install",
                ) from error
            raise
        if len(changes) > RECORDED_FILES:
            self._stores.index_writer.shrink_log()
        if changes:
            announce_changes(self._stores.events, changes, first=first)
        if self._run:
            indexed = self._db.execute("SELECT count(*) FROM files").get
            skipped = self._db.execute("SELECT count(*) FROM skipped_files").get
            self._run.complete(changes, indexed + skipped, skipped)
        return Refreshed(changes, self._run.id if self._run else None, self._setup.walker.left_out)

    def _retry_repaired_parsers(self) -> None:
        """Forget the stamps and hashes of the files whose parser could not load, once it can."""
        waiting = "error IS NOT NULL AND instr(error, :missing) = 1"
        values, languages = {"missing": PARSER_MISSING}, self._setup.languages
        names = self._db.execute(f"SELECT DISTINCT language FROM files WHERE {waiting}", values)
        for (name,) in names.fetchall():
            with suppress(Exception):
                languages.parser(languages.by_name.get(str(name)))
                self._db.execute(
                    f"UPDATE files SET stamp = 0, recipe = 0 WHERE {waiting} AND language = :name",
                    values | {"name": name},
                )

    def _find_difference(self, starts: list[str]) -> Difference:
        if starts != [""]:
            return compare(self._db, self._setup.walker.walk(starts), starts)
        # That sweep was made outside the lock, so it may only show that there is nothing to do.
        found = None if self._force else sweep_at_start(self._setup.walker)
        if found and (difference := compare(self._db, found, starts)).is_empty:
            return difference
        watcher = self._watching.watcher if self._watching else None
        if watcher:
            watcher.start_sweep()
            found = self._setup.walker.walk_all()
            watcher.finish_sweep()
        else:
            found = sweep(self._setup.walker, afresh=self._force)
        difference = compare(self._db, found, starts)
        return difference._replace(suspects=found) if self._force else difference

    def _apply(self, difference: Difference) -> Changes:
        from kundun.index.analysing.analysis import Analyser
        from kundun.index.writing.reindexing import Reindexing

        settings = self._setup.settings
        analyser = Analyser(
            root=str(self._stores.root),
            languages=self._setup.languages,
            derivers=[provider.derive for provider in self._providers],
            max_bytes=settings.max_file_bytes,
            records_binaries=settings.scan_binary_files,
        )
        return Reindexing(
            db=self._db,
            analyser=analyser,
            providers=self._providers,
            now=self._stores.now,
            committed=self._committed,
            force=self._force,
            # A scan that never ended may have been killed by a parser: use workers this time.
            isolate=bool(self._meta.get("scanning")),
        ).apply(difference)

    def _forget_left_out(self, removed: list[str]) -> None:
        """Leave no trace of files that still exist: a file is often ignored for a secret in it."""
        left_out = [path for path in removed if os.path.lexists(self._stores.root / path)]
        if left_out:
            self._stores.events.announce("index.left_out", paths=left_out)
            forget_walk(self._stores.root)
            forget_joined(self._db)
            scrub(self._db)
            self._stores.index_writer.shrink_log()

    def _committed(self, done: int, total: int, path: str) -> None:
        if self._watching and self._watching.stopping.is_set():
            raise Stopped
        if self._run and total:
            self._run.progress(done, total, path)
        if self._progress and total:
            self._progress(done, total, "Indexing")

    def _mark_complete(self) -> None:
        state = {"complete": True, "scanning": False, "languages": self._setup.languages.signature}
        if any(self._meta.get(key) != value for key, value in state.items()):
            write_meta(self._db, state)
