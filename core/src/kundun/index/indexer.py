"""Keep the index equal to the disk."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kundun.index.analysing.languages import Languages
from kundun.index.reading.cache import FileCache
from kundun.index.reading.reader import Index
from kundun.index.schema import read_meta
from kundun.index.selecting.walk import Walker
from kundun.index.writing.difference import Changes, compare
from kundun.index.writing.history import recent_runs
from kundun.index.writing.layout import Layout
from kundun.index.writing.lock import exclusive
from kundun.index.writing.update import Refreshed, Setup, Update
from kundun.project.calls import Progress
from kundun.system.files import birthmark, read_regular, write_atomically
from kundun.system.paths import DATA_FOLDER
from kundun.values.languages import Extractor, Language

if TYPE_CHECKING:
    from kundun.project.project import Project
    from kundun.runtime.background import Keeper

PROGRESS_POLL_SECONDS = 0.05
PAUSE_MARKER = ("runtime", "paused")
MARKER_BYTES = 100


class Indexer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._store = project.stores.index_writer
        self._mutex = threading.Lock()
        self._cache = FileCache()
        self._current: Setup | None = None
        self._migrated: str | None = None
        # What the last sweep held for. While it stands, the watcher's paths are all that changed.
        self._swept: object = None
        self.keeper: Keeper | None = None

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._project)

    def languages(self) -> Languages:
        return self._setup().languages

    def _setup(self) -> Setup:
        project = self._project
        settings = project.config.core
        if self._current is None or self._current.settings != settings:
            languages = Languages(
                project.plugins.collect("kundun_languages", Language),
                project.plugins.collect("kundun_extractors", Extractor),
                settings.languages,
            )
            walker = Walker(project.root, settings, languages, project.parsed_files, self._entering)
            self._current = Setup(settings, languages, walker)
        return self._current

    def _entering(self, folder: str) -> None:
        if self.keeper and self.keeper.watcher:
            self.keeper.watcher.watch(folder)

    # State

    @property
    def paused(self) -> bool:
        """Whether indexing is paused, for every process on the project."""
        marker = self._project.root.joinpath(DATA_FOLDER, *PAUSE_MARKER)
        with suppress(OSError):
            return read_regular(marker, MARKER_BYTES)[0] == birthmark(marker.parent).encode()
        return False

    @paused.setter
    def paused(self, paused: bool) -> None:
        marker = self._project.data_path(*PAUSE_MARKER)
        if paused:
            write_atomically(marker, birthmark(marker.parent))
        else:
            marker.unlink(missing_ok=True)

    def meta(self) -> dict[str, Any]:
        meta = read_meta(self._store.db)
        return meta if self._layout.describes(self._store.db, meta) else {}

    def is_scanning(self) -> bool:
        with self._locked(lambda: False) as held:
            return not held

    def recent_scans(self, limit: int) -> list[dict[str, Any]]:
        return recent_runs(self._project.activity, "scan_runs", limit)

    @contextmanager
    def view(self) -> Iterator[Index]:
        """The index as it stands, without a refresh: for health and other looks at its state."""
        if not self._is_prepared():
            with self._locked(lambda: not self._is_prepared()) as held:
                if held:
                    self._prepare()
        index = Index(self._project, self._cache)
        try:
            yield index
        finally:
            index.release()

    def _is_prepared(self) -> bool:
        identity = self.meta().get("identity")
        if identity and identity != self._migrated and self._layout.migrate():
            self._migrated = identity
        return identity is not None and identity == self._migrated

    def _prepare(self) -> None:
        if not self._is_prepared():
            self._layout.create()
            self._is_prepared()

    def _locked(self, keep_waiting: Callable[[], bool]) -> AbstractContextManager[bool]:
        return exclusive(self._project.data_path("cache", "index.lock"), keep_waiting)

    # Refreshing

    def relay_progress(self, progress: Progress | None) -> None:
        """Pass on how far the scan of another thread or process has come."""
        if progress and (meta := self.meta()).get("scanning"):
            progress(meta["done"], meta["total"], "Indexing")

    def scan(self, *, force: bool = False) -> Refreshed:
        """A full scan that someone asked for. It runs even while indexing is paused."""
        progress = self._project.caller.progress
        refreshed = self.refresh(progress=progress, sweep=True, recorded=True, force=force)
        assert refreshed is not None
        return refreshed

    def refresh(
        self,
        *,
        progress: Progress | None = None,
        wait: bool = True,
        sweep: bool = False,
        recorded: bool = False,
        force: bool = False,
    ) -> Refreshed | None:
        """Bring the index up to date. None when another is at it and `wait` is false.

        sweep:    look at every file, whatever the watcher says.
        recorded: leave a scan run, however little changed.
        force:    analyse every file again.
        """
        started = time.perf_counter()

        def keep_waiting() -> bool:
            self.relay_progress(progress)
            return wait

        while not self._mutex.acquire(timeout=PROGRESS_POLL_SECONDS):
            if not keep_waiting():
                return None
        try:
            setup = self._setup()
            watcher = self.keeper.usable_watcher() if self.keeper else None
            swept, self._swept = self._swept, None  # until this refresh has succeeded
            dirty = watcher.drain() if watcher else set()
            partial = watcher and swept == self._basis(setup) and not (sweep or force)
            starts = setup.walker.widen(dirty) if partial else [""]
            refreshed = Refreshed(Changes())
            if starts:
                # The walk is inside the lock, or it could undo what another process saw later.
                with self._locked(keep_waiting) as held:
                    if not held:
                        return None
                    self._prepare()
                    starts = starts if swept == self._basis(setup) else [""]
                    update = Update(self._project, setup, self._layout, progress, force)
                    refreshed = update.run(starts, started, recorded=recorded)
                    swept = self._basis(setup)
            self._swept = swept if watcher else None
            return refreshed
        finally:
            self._mutex.release()

    def _basis(self, setup: Setup) -> object:
        meta = self.meta()
        return setup.walker, meta.get("identity"), meta.get("languages"), self.keeper

    def files_behind(self) -> int:
        """How many files a scan would add, remove or find edited."""
        settings, languages, _ = self._setup()
        project = self._project
        walker = Walker(project.root, settings, languages, project.parsed_files, lambda _: None)
        with self.view() as index:
            suspects, gone = compare(index.db, walker.walk_all(), [""])
            # These were indexed in the instant they were written, so their stamps tell nothing.
            racy = index.db.execute(
                """
                SELECT relative_path, size_bytes FROM files WHERE stamp = 0
                UNION SELECT relative_path, size_bytes FROM skipped_files WHERE stamp = 0
                """
            )
            edited = {(path, one.size) for path, one in suspects.items()} - set(racy)
        return len(edited) + len(gone)
