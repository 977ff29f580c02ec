"""Apply a difference to the index, in commits of bounded size, so that a killed scan resumes."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing

import apsw
import attrs

from kundun.index.analysing.analysis import Analysed, Analyser, FileResult, Skipped, Work
from kundun.index.derived import IndexRows
from kundun.index.schema import write_meta
from kundun.index.selecting.walk import Found
from kundun.index.writing.difference import Changes, Difference, FileError
from kundun.index.writing.writer import Writer

COMMIT_FILES = 1_000
COMMIT_BYTES = 6_000_000
COMMIT_SECONDS = 1.0
# Below this much to parse, starting workers costs more than it saves.
WORKER_BYTES = 1_500_000


@attrs.define(kw_only=True)
class Reindexing:
    """The part of a refresh that reads, analyses and writes the files which differ.

    `committed` gets (done, total, latest path) after each commit, and may raise.
    """

    db: apsw.Connection
    analyser: Analyser
    providers: Sequence[IndexRows]
    now: Callable[[], str]
    committed: Callable[[int, int, str], None]
    force: bool
    isolate: bool

    def apply(self, difference: Difference) -> Changes:
        changes, writer = Changes(), Writer(self.db, self.providers)
        suspects = sorted(difference.suspects.items())
        work = self._work([(path, file) for path, file in suspects if not file.reason])
        unread = [
            Skipped(path, file.reason, file.size, file.stamp)
            for path, file in suspects
            if file.reason
        ]
        # Committed first, since removing thousands of files is a long part of a scan too.
        sizes = {"done": 0, "total": len(work), "removing": len(difference.gone)}
        write_meta(self.db, {"scanning": True, **sizes})
        with self.db:
            changes.removed = sorted(writer.forget(difference.gone))
            changes.removed += sorted(writer.write(unread, ""))
            writer.mark_removed(changes.removed, self.now())
        done = 0
        self.committed(done, len(work), "")
        with closing(self._analyse(work)) as batches:
            for results in _commits(batches):
                done += len(results)
                with self.db:
                    replaced = writer.write(results, self.now())
                    writer.mark_removed(_dropped(results, replaced), self.now())
                    write_meta(self.db, {"done": done, "scanning": done < len(work)})
                _tally(changes, results, replaced)
                self.committed(done, len(work), results[-1].path)
        if not work:
            write_meta(self.db, {"scanning": False})
        return changes

    def _work(self, suspects: Sequence[tuple[str, Found]]) -> list[Work]:
        query = "SELECT relative_path, hash FROM files WHERE relative_path = ? AND recipe = ?"
        keys = [] if self.force else [(path, file.recipe) for path, file in suspects]
        hashes = dict(self.db.executemany(query, keys))
        return [
            Work(path, file.size, file.stamp, file.recipe, hashes.get(path))
            for path, file in suspects
        ]

    def _analyse(self, work: Sequence[Work]) -> Generator[list[FileResult], None, None]:
        if work and (self.isolate or sum(file.size for file in work) > WORKER_BYTES):
            from kundun.index.analysing.workers import analyse_in_workers

            yield from analyse_in_workers(self.analyser, work)
        else:
            yield from ([self.analyser(file)] for file in work)


def _commits(batches: Iterable[list[FileResult]]) -> Iterator[list[FileResult]]:
    """Group results into transactions: large ones are faster, small ones bound memory and loss."""
    pending: list[FileResult] = []
    size, since = 0, time.monotonic()
    for batch in batches:
        pending += batch
        size += sum(
            result.columns["size_bytes"] for result in batch if isinstance(result, Analysed)
        )
        overdue = time.monotonic() - since > COMMIT_SECONDS
        if pending and (overdue or len(pending) >= COMMIT_FILES or size >= COMMIT_BYTES):
            yield pending
            pending, size, since = [], 0, time.monotonic()
    if pending:
        yield pending


def _dropped(results: Sequence[FileResult], replaced: set[str]) -> list[str]:
    """Return the files that were indexed, and are skipped now."""
    skipped = (result.path for result in results if isinstance(result, Skipped))
    return [path for path in skipped if path in replaced]


def _tally(changes: Changes, results: Sequence[FileResult], replaced: set[str]) -> None:
    changes.removed += _dropped(results, replaced)
    for result in results:
        error = None
        if isinstance(result, Analysed):
            (changes.changed if result.path in replaced else changes.new).append(result.path)
            error = result.columns["error"]
        elif isinstance(result, Skipped):
            error = result.error
        if error:
            changes.errors.append(FileError(result.path, error))
