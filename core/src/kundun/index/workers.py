"""Analyse many files in worker processes, where a hang or a crash costs one file's symbols.

`concurrent.futures` can neither time out one task nor tell which one broke its pool.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from kundun import limits
from kundun.errors import KundunError
from kundun.index.analysis import Analyser, Result, Skipped, Work

BATCH_FILES = 48
BATCH_BYTES = 250_000
BATCHES_IN_FLIGHT = 2
MAX_WORKERS = 6  # the one writer keeps up with about this many
NICENESS = 5
START_SECONDS = 60
NOT_STARTED = -1


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(MAX_WORKERS, cores if cores <= 4 else cores - 1)


def _serve(pipe: Connection, position: Any, analyser: Analyser) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(NICENESS)
    gc.freeze()
    gc.set_threshold(100_000)
    with suppress(EOFError, OSError):
        while True:
            results = []
            for position.value, work in enumerate(pipe.recv()):
                results.append(analyser(work))
            pipe.send(results)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Worker:
    def __init__(self, analyser: Analyser) -> None:
        # Forking saves the imports, and is safe only while this process has one thread.
        alone = sys.platform == "linux" and threading.active_count() == 1
        # A spawned Python would first import from the current folder, which may be the project's.
        os.environ["PYTHONSAFEPATH"] = "1"
        context: Any = multiprocessing.get_context("fork" if alone else "spawn")
        self.pipe, far_end = context.Pipe()
        self.position = context.RawValue("i", NOT_STARTED)
        self.process = context.Process(
            target=_serve, args=(far_end, self.position, analyser), daemon=True
        )
        self.process.start()
        far_end.close()
        self.batches: deque[list[Work]] = deque()
        self._seen_at = (NOT_STARTED, time.monotonic())

    def give(self, batch: list[Work]) -> None:
        if not self.batches:
            self._seen_at = (self.position.value, time.monotonic())
        self.batches.append(batch)
        with suppress(OSError):  # a dead worker is noticed when its pipe is read
            self.pipe.send(batch)

    def take(self) -> list[Result]:
        results: list[Result] = self.pipe.recv()
        self.batches.popleft()
        self._seen_at = (self.position.value, time.monotonic())
        return results

    def is_stuck(self) -> bool:
        position, since = self._seen_at
        if position != self.position.value:
            self._seen_at = (self.position.value, time.monotonic())
            return False
        allowed = START_SECONDS if position == NOT_STARTED else limits.SECONDS_PER_FILE
        return time.monotonic() - since > allowed

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def analyse_in_workers(analyser: Analyser, work: Sequence[Work]) -> Iterator[list[Result]]:
    """Yield results as batches finish. Few are in flight, so memory does not grow with `work`."""
    waiting = deque(_batches(work))
    workers = [Worker(analyser) for _ in range(min(worker_count(), len(waiting)))]
    try:
        while waiting or any(worker.batches for worker in workers):
            for depth in range(BATCHES_IN_FLIGHT):
                for worker in workers:
                    if waiting and len(worker.batches) == depth:
                        worker.give(waiting.popleft())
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
                elif worker.batches and not worker.pipe.poll() and worker.is_stuck():
                    failure = f"Its parser took more than {limits.SECONDS_PER_FILE:g} seconds."
                if failure:
                    worker.stop()
                    yield _requeue(worker, failure, waiting)
                    workers[number] = Worker(analyser)
    finally:
        for worker in workers:
            worker.stop()


def _requeue(worker: Worker, failure: str, waiting: deque[list[Work]]) -> list[Result]:
    """Put a lost worker's files back. The culprit is retried as plain text, once."""
    if worker.position.value == NOT_STARTED:
        raise KundunError(
            "An indexing process could not start.",
            "Check that the machine has free memory, and run `kundun plugins`.",
            code="worker_failed",
        )
    batch = worker.batches[0]
    culprit = batch.pop(min(worker.position.value, len(batch) - 1))
    waiting.extend(one for one in worker.batches if one)
    if culprit.failure:
        return [Skipped(culprit.path, "unreadable", culprit.size, culprit.stamp, failure)]
    waiting.append([culprit._replace(failure=failure)])
    return []


def _batches(work: Sequence[Work]) -> Iterator[list[Work]]:
    batch: list[Work] = []
    size = 0
    for one in work:
        batch.append(one)
        size += one.size + len(one.path) * 64  # long paths count, so a batch fits a pipe's buffer
        if len(batch) == BATCH_FILES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
