"""Keep the index equal to the disk."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from kundun.config.file import ConfigFile
from kundun.config.settings import CoreSettings
from kundun.index.languages import Languages
from kundun.index.reading.cache import FileCache
from kundun.index.reading.view import Index
from kundun.index.schema import read_meta
from kundun.index.selecting.sweep import sweep
from kundun.index.selecting.walk import Walker
from kundun.index.sensitive import is_database_dump
from kundun.index.watching.choice import Watching
from kundun.index.writing.difference import Changes, compare
from kundun.index.writing.history import CLOSE_OPEN_SCANS, recent_runs
from kundun.index.writing.layout import Layout
from kundun.index.writing.refresh import Refresh, Refreshed, Setup
from kundun.store.lock import exclusive
from kundun.store.stores import Stores
from kundun.system.files import inode_of, read_regular, write_atomically
from kundun.system.paths import DATA_FOLDER
from kundun.values.caller import Progress
from kundun.values.languages import Extractor, Language

PROGRESS_POLL_SECONDS = 0.05
PAUSE_MARKER = ("runtime", "paused")
MARKER_BYTES = 100


class Indexer:
    def __init__(self, stores: Stores, config: ConfigFile) -> None:
        self._stores = stores
        self._config = config
        self._store = stores.index_writer
        self._mutex = threading.Lock()
        self._cache = FileCache()
        self._current: Setup | None = None
        self._layouts: dict[frozenset[str], Layout] = {}
        self._migrated: object = None
        # The state at the last sweep. While it holds, only the watcher's paths have changed.
        self._swept: object = None
        self.watching: Watching | None = None

    def languages(self) -> Languages:
        return self._setup().languages

    def _setup(self) -> Setup:
        config = self._config.current
        if self._current is None or self._current.settings != config.core:
            languages = Languages(
                config.plugins.collect("kundun_languages", Language),
                config.plugins.collect("kundun_extractors", Extractor),
                config.core.languages,
            )
            walker = self._walker(config.core, languages, self._entering)
            self._current = Setup(config.core, languages, walker)
        return self._current

    def _walker(
        self, settings: CoreSettings, languages: Languages, entering: Callable[[str], None]
    ) -> Walker:
        return Walker(self._stores.root, settings, languages, self._config.parsed_files, entering)

    def new_walker(self) -> Walker:
        """Return a walker whose walks leave the next refresh as it is."""
        settings, languages, _ = self._setup()
        return self._walker(settings, languages, lambda _: None)

    def left_out(self, index: Index, paths: Iterable[str]) -> set[str]:
        """Return the existing paths that a scan passes over, unlike those it has yet to reach."""
        found: set[str] = set()
        folders: tuple[str, ...] = ()  # known to be left out whole
        for path in paths:
            if index.file(path) or not (self._stores.root / path).exists():
                continue
            if path.startswith(folders) or index.skip_reason(path):
                found.add(path)
            elif (steps := self.new_walker().steps_to(path)) and steps[-1].reason:
                found.add(path)
                folders += (f"{steps[-1].path}/",)
        return found

    def would_read(self, path: str, text: str) -> bool:
        """Return whether a scan would take a file with this text, which need not exist yet."""
        steps = self.new_walker().steps_to(path)
        return bool(steps) and not steps[-1].reason and not is_database_dump(text)

    @property
    def _layout(self) -> Layout:
        """The tables in force. They do not depend on a sound config, so health can read them."""
        plugins = self._config.plugins
        if plugins.disabled not in self._layouts:
            self._layouts[plugins.disabled] = Layout(self._stores, plugins)
        return self._layouts[plugins.disabled]

    def _entering(self, folder: str) -> None:
        if self.watching and self.watching.watcher:
            self.watching.watcher.watch(folder)

    # State

    @property
    def paused(self) -> bool:
        """Whether indexing is paused, for every process on the project."""
        marker = self._stores.root.joinpath(DATA_FOLDER, *PAUSE_MARKER)
        with suppress(OSError):
            return read_regular(marker, MARKER_BYTES)[0] == inode_of(marker.parent).encode()
        return False

    @paused.setter
    def paused(self, paused: bool) -> None:
        marker = self._stores.data_path(*PAUSE_MARKER)
        if paused:
            write_atomically(marker, inode_of(marker.parent))
        else:
            marker.unlink(missing_ok=True)

    def meta(self) -> dict[str, Any]:
        meta = read_meta(self._store.db)
        return meta if self._layout.describes(self._store.db, meta) else {}

    def is_scanning(self) -> bool:
        with self._locked(lambda: False) as held:
            return not held

    def recent_scans(self, limit: int) -> list[dict[str, Any]]:
        """Return the latest scans. One whose process was killed is `interrupted`."""
        scans = recent_runs(self._stores.activity, "scan_runs", limit)
        if scans and scans[0]["status"] == "running":
            with self._locked(lambda: False) as held:
                if held:
                    self._stores.activity.record(CLOSE_OPEN_SCANS)
            return recent_runs(self._stores.activity, "scan_runs", limit)
        return scans

    @contextmanager
    def view(self) -> Iterator[Index]:
        """Open the index as it stands, without a refresh: for health and status reports."""
        if not self._is_prepared():
            with self._locked(lambda: not self._is_prepared()) as held:
                if held:
                    self._prepare()
        index = Index(self._stores, self._cache, self.languages)
        try:
            yield index
        finally:
            index.release()

    def _is_prepared(self) -> bool:
        identity, layout = self.meta().get("identity"), self._layout
        if identity and (identity, layout) != self._migrated and layout.migrate():
            self._migrated = identity, layout
        return (identity, layout) == self._migrated

    def _prepare(self) -> None:
        if not self._is_prepared():
            self._layout.create()
            self._is_prepared()

    def _locked(self, keep_waiting: Callable[[], bool]) -> AbstractContextManager[bool]:
        return exclusive(self._stores.data_path("cache", "index.lock"), keep_waiting)

    # Refreshing

    def relay_progress(self, progress: Progress | None) -> None:
        """Pass on how far the scan of another thread or process has come."""
        if progress and (meta := self.meta()).get("scanning"):
            progress(meta["done"], meta["total"], "Indexing")

    def scan(self, *, force: bool = False, progress: Progress | None = None) -> Refreshed:
        """Run a refresh that someone asked for: it looks at every file, and is always recorded.

        It runs even while indexing is paused. `force` analyses every file again.
        """
        refreshed = self._refresh(progress, sweep=True, recorded=True, force=force)
        assert refreshed is not None
        return refreshed

    def refresh(
        self, *, progress: Progress | None = None, wait: bool = True, sweep: bool = False
    ) -> Refreshed | None:
        """Catch up with the disk, as every call does. None if another is at it and `wait` is false.

        It looks only at what the watcher has seen, unless there is none or `sweep` is true.
        """
        return self._refresh(progress, wait=wait, sweep=sweep)

    def _refresh(
        self,
        progress: Progress | None,
        *,
        wait: bool = True,
        sweep: bool = False,
        recorded: bool = False,
        force: bool = False,
    ) -> Refreshed | None:
        started = time.perf_counter()

        def keep_waiting() -> bool:
            self.relay_progress(progress)
            return wait

        while not self._mutex.acquire(timeout=PROGRESS_POLL_SECONDS):
            if not keep_waiting():
                return None
        try:
            setup = self._setup()
            watcher = self.watching.usable_watcher() if self.watching else None
            swept, self._swept = self._swept, None  # until this refresh has succeeded
            dirty = watcher.drain() if watcher else set()
            trusts_watcher = watcher and swept == self._sweep_key(setup) and not sweep
            starts = setup.walker.widen(dirty) if trusts_watcher else [""]
            refreshed = Refreshed(Changes())
            if starts:
                # The walk is inside the lock, or it could undo what another process saw later.
                with self._locked(keep_waiting) as held:
                    if not held:
                        return None
                    self._prepare()
                    if swept != self._sweep_key(setup):  # another process rebuilt the index
                        starts = [""]
                    refresh = Refresh(
                        self._stores, setup, self._layout, self.watching, progress, force
                    )
                    refreshed = refresh.run(starts, started, recorded=recorded)
                    swept = self._sweep_key(setup)
            self._swept = swept if watcher else None
            return refreshed
        finally:
            self._mutex.release()

    def _sweep_key(self, setup: Setup) -> object:
        meta = self.meta()
        return setup.walker, meta.get("identity"), meta.get("languages"), self.watching

    def files_behind(self) -> int:
        """Return how many files a scan would add, remove or find edited."""
        with self.view() as index:
            suspects, gone = compare(index.db, sweep(self.new_walker()), [""])
            # These were indexed in the instant they were written, so their stamps tell nothing.
            racy = index.db.execute(
                """
                SELECT relative_path, size_bytes FROM files WHERE stamp = 0
                UNION SELECT relative_path, size_bytes FROM skipped_files WHERE stamp = 0
                """
            )
            edited = {(path, file.size) for path, file in suspects.items()} - set(racy)
        return len(edited) + len(gone)
