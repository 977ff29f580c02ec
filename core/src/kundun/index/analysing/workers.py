"""Analyse many files in worker processes, where a hang or a crash costs one file's symbols.

`concurrent.futures` can neither time out one task nor tell which one broke its pool.
"""

import gc
import os
import pickle
import sys
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection, wait
from multiprocessing.sharedctypes import RawValue
from typing import Any, NamedTuple

from kundun.index.analysing.analysis import Analyser, FileResult, Skipped, Work
from kundun.index.analysing.roles import may_be_source
from kundun.system.files import read_ahead
from kundun.system.processes import Child
from kundun.values import limits
from kundun.values.errors import KundunError

BATCH_BYTES = 250_000
RARE_KIND_BYTES = 700_000
FILE_BYTES = 1_000  # what a file costs however small it is
BATCHES_IN_FLIGHT = 6  # enough to keep a worker busy while the parent commits
MAX_WORKERS = 6  # the one writer keeps up with about this many
NICENESS = 5
START_SECONDS = 60
NOT_STARTED, IDLE = -2, -1


class Batch(NamedTuple):
    """Files by their position in the work list. Every worker has that, so messages stay small."""

    positions: range
    failure: str | None = None


class Waiting:
    """The files in a new order, and the batches of them that no worker has yet.

    Source goes first, so that an answer during a long first scan has it early.
    """

    def __init__(self, files: Sequence[Work]) -> None:
        source: list[Work] = []
        others: list[Work] = []
        for file in files:
            (source if may_be_source(file.path) else others).append(file)
        self.work: list[Work] = []
        self._first = deque(map(self._add, _by_language(source)))
        self._later = deque(map(self._add, _by_language(others)))

    def _add(self, files: Sequence[Work]) -> Batch:
        start = len(self.work)
        self.work += files
        return Batch(range(start, len(self.work)))

    def __len__(self) -> int:
        return len(self._first) + len(self._later)

    def take(self, *, from_far_end: bool) -> Batch:
        batches = self._first or self._later
        return batches.pop() if from_far_end else batches.popleft()

    def put_back(self, batch: Batch) -> None:
        self._first.append(batch)


def worker_count() -> int:
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return min(MAX_WORKERS, cores if cores <= 4 else cores - 1)


def _serve(pipe: Connection, position: Any, analyser: Analyser, work: Sequence[Work]) -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    gc.freeze()
    gc.disable()  # a file makes many objects and few cycles, so once a batch is enough
    sender = ThreadPoolExecutor(1)  # the parent reads nothing while it commits
    while True:
        position.value = IDLE
        positions, failure = pipe.recv()
        results: list[FileResult | ImportError] = []
        for position.value in positions:
            try:
                results.append(analyser(work[position.value], failure))
            except ImportError as error:
                results.append(error)
        sender.submit(pipe.send_bytes, pickle.dumps(results))
        gc.collect(0)


class Worker(Child):
    def __init__(self, analyser: Analyser, work: Sequence[Work]) -> None:
        self.position = RawValue("i", NOT_STARTED)
        super().__init__(_serve, self.position, analyser, work)
        self.batches: deque[Batch] = deque()
        self._root, self._work = analyser.root, work
        self._seen_at = (NOT_STARTED, time.monotonic())

    def give(self, batch: Batch) -> None:
        self.batches.append(batch)
        self.send(batch)
        for position in batch.positions:  # by its turn, the worker need not wait for the disk
            read_ahead(os.path.join(self._root, self._work[position].path))

    def take(self) -> list[FileResult]:
        results: list[Any] = self.pipe.recv()
        self.batches.popleft()
        if broken := [result for result in results if isinstance(result, ImportError)]:
            raise broken[0]
        return results

    def is_stuck(self) -> bool:
        position, since = self._seen_at
        if position != self.position.value or not self.batches:
            self._seen_at = (self.position.value, time.monotonic())
            return False
        allowed = START_SECONDS if position < 0 else limits.SECONDS_PER_FILE
        return time.monotonic() - since > allowed


def analyse_in_workers(analyser: Analyser, files: Sequence[Work]) -> Iterator[list[FileResult]]:
    """Yield results as batches finish. Few are in flight, so memory does not grow with `files`."""
    waiting = Waiting(files)
    work = waiting.work
    workers = [Worker(analyser, work) for _ in range(min(worker_count(), len(waiting)))]
    try:
        while waiting or any(worker.batches for worker in workers):
            _hand_out(waiting, workers)
            ready = wait([worker.pipe for worker in workers if worker.batches], timeout=0.5)
            for number, worker in enumerate(workers):
                failure = None
                if worker.pipe in ready:
                    try:
                        results = worker.take()
                    except (EOFError, OSError):
                        failure = "Its parser crashed."
                    else:
                        yield results
                elif worker.is_stuck():
                    failure = f"Its parser took more than {limits.SECONDS_PER_FILE:g} seconds."
                if failure:
                    worker.stop()
                    yield _requeue(worker, failure, waiting)
                    workers[number] = Worker(analyser, work)
    finally:
        for worker in workers:
            worker.stop()


def _hand_out(waiting: Waiting, workers: Sequence[Worker]) -> None:
    """Give the waiting batches to the workers.

    Queues get shorter towards the end, so that the workers finish together.
    Half of the workers start from the far end. So fewer of them fill their caches for each
    language, and neither a slow grammar nor a lot of plain text for the writer is left until last.
    """
    while waiting:
        worker = min(workers, key=lambda worker: len(worker.batches))
        if len(worker.batches) >= min(BATCHES_IN_FLIGHT, 2 + len(waiting) // len(workers)):
            return
        worker.give(waiting.take(from_far_end=workers.index(worker) % 2 == 1))


def _requeue(worker: Worker, failure: str, waiting: Waiting) -> list[FileResult]:
    """Put a lost worker's files back. The culprit is retried as plain text, once."""
    culprit = worker.position.value
    if culprit == NOT_STARTED:
        raise KundunError(
            "An indexing process could not start.",
            "Check that the machine has free memory, and run `kundun plugins`.",
            code="worker_failed",
        )
    given_up: list[FileResult] = []
    for batch in worker.batches:
        if culprit not in batch.positions:
            waiting.put_back(batch)
        elif batch.failure:
            file = waiting.work[culprit]
            given_up.append(Skipped(file.path, "unreadable", file.size, file.stamp, failure))
        else:
            before = range(batch.positions.start, culprit)
            after = range(culprit + 1, batch.positions.stop)
            for positions in filter(None, (before, after)):
                waiting.put_back(Batch(positions))
            waiting.put_back(Batch(range(culprit, culprit + 1), failure))
    return given_up


def _by_language(files: Sequence[Work]) -> Iterator[list[Work]]:
    """Yield batches of one language each, the largest language first.

    Loading a grammar can cost more than a few files do, so a rare kind goes to one worker whole.
    """
    kinds: defaultdict[int, list[Work]] = defaultdict(list)
    for file in files:
        kinds[file.recipe].append(file)
    for kind in sorted(kinds.values(), key=_weight, reverse=True):
        limit = BATCH_BYTES if _weight(kind) > RARE_KIND_BYTES else RARE_KIND_BYTES
        start = weight = 0
        for end, file in enumerate(kind, 1):
            weight += file.size + FILE_BYTES
            if weight > limit or end == len(kind):
                yield kind[start:end]
                start, weight = end, 0


def _weight(files: Sequence[Work]) -> int:
    return sum(file.size + FILE_BYTES for file in files)
