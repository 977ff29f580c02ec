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
class Scan:
    """`committed` hears (done, total, latest path) after each commit, and may raise to stop."""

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
        work = self._work([(path, one) for path, one in suspects if not one.reason])
        unread = [
            Skipped(path, one.reason, one.size, one.stamp) for path, one in suspects if one.reason
        ]
        with self.db:
            changes.removed = sorted(writer.forget(difference.gone)) + sorted(
                writer.write(unread, "")
            )
            writer.mark_removed(changes.removed, self.now())
            write_meta(self.db, {"scanning": True, "done": 0, "total": len(work)})
        done = 0
        self.committed(done, len(work), "")
        with closing(self._analyse(work)) as batches:
            for results in _commits(batches):
                done += len(results)
                with self.db:
                    replaced = writer.write(results, self.now())
                    writer.mark_removed(_count(results, replaced, changes), self.now())
                    write_meta(self.db, {"done": done, "scanning": done < len(work)})
                self.committed(done, len(work), results[-1].path)
        if not work:
            write_meta(self.db, {"scanning": False})
        return changes

    def _work(self, suspects: Sequence[tuple[str, Found]]) -> list[Work]:

        query = "SELECT relative_path, hash FROM files WHERE relative_path = ? AND recipe = ?"
        keys = [] if self.force else [(path, one.recipe) for path, one in suspects]
        hashes = dict(self.db.executemany(query, keys))
        return [
            Work(path, one.size, one.stamp, one.recipe, hashes.get(path)) for path, one in suspects
        ]

    def _analyse(self, work: Sequence[Work]) -> Generator[list[FileResult], None, None]:
        if work and (self.isolate or sum(one.size for one in work) > WORKER_BYTES):
            from kundun.index.analysing.workers import analyse_in_workers

            yield from analyse_in_workers(self.analyser, work)
        else:
            yield from ([self.analyser(one)] for one in work)


def _commits(batches: Iterable[list[FileResult]]) -> Iterator[list[FileResult]]:
    """Group results into transactions: large ones are faster, small ones bound memory and loss."""

    pending: list[FileResult] = []
    size, since = 0, time.monotonic()
    for batch in batches:
        pending += batch
        size += sum(one.columns["size_bytes"] for one in batch if isinstance(one, Analysed))
        overdue = time.monotonic() - since > COMMIT_SECONDS
        if pending and (overdue or len(pending) >= COMMIT_FILES or size >= COMMIT_BYTES):
            yield pending
            pending, size, since = [], 0, time.monotonic()
    if pending:
        yield pending


def _count(results: Sequence[FileResult], replaced: set[str], changes: Changes) -> list[str]:
    """Add a batch to the tally, and return the files that it took out of the index."""

    dropped = []
    for one in results:
        error = None
        if isinstance(one, Analysed):
            (changes.changed if one.path in replaced else changes.new).append(one.path)
            error = one.columns["error"]
        elif isinstance(one, Skipped):
            dropped += [one.path] if one.path in replaced else []
            error = one.error
        if error:
            changes.errors.append(FileError(one.path, error))
    changes.removed += dropped
    return dropped
