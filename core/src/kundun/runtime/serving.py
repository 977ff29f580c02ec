"""What a long-lived process does between calls."""

import gc
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from kundun.declarations.jobs import Job
from kundun.index.watching.choice import Watching
from kundun.project.foreground import GivenUp
from kundun.project.project import Project
from kundun.runtime.background import BackgroundIndexer
from kundun.values.errors import describe

RETRY_SECONDS = 30.0
RESUME_SECONDS = 0.2
STOP_SECONDS = 2.0
SNAPSHOT_SECONDS = 2.0
GC_THRESHOLD = 700  # Python's default, which the command line raises for a quick start
OPEN_FILES = 4_096  # macOS allows 256 unless asked, and each thread has its own connections


@contextmanager
def serving(project: Project, role: str, take_snapshots: Callable[[], None]) -> Iterator[None]:
    _prepare_process()
    stop = project.foreground.stopping = threading.Event()
    threads: list[threading.Thread] = []

    def start_jobs() -> None:
        for job in project.plugins.collect("kundun_jobs", Job):
            if role in job.roles:
                threads.append(_start(job.name, _repeat, project, job, stop))

    def keep_snapshots() -> None:
        while not stop.wait(SNAPSHOT_SECONDS):
            take_snapshots()

    project.role = role
    threads.append(_start("snapshots", keep_snapshots))
    warn = partial(project.report, "watcher", severity="warning")
    watching = project.indexer.watching = Watching(project.stores, stop, warn)
    threads.append(_start("indexer", BackgroundIndexer(project, watching).run))
    starter = _start("jobs", start_jobs)  # their imports must not delay a handshake
    try:
        yield
    finally:
        stop.set()
        take_snapshots()  # first, because a server that is slow to stop exits regardless
        starter.join()
        for thread in threads:
            thread.join(STOP_SECONDS)
        project.role = project.indexer.watching = None
        watching.close()


def _prepare_process() -> None:
    gc.set_threshold(GC_THRESHOLD)
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _start(name: str, function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(name=f"kundun-{name}", target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _repeat(project: Project, job: Job, stop: threading.Event) -> None:
    pause: float | None = job.delay
    reported = ""
    while pause is not None and not stop.wait(pause):
        try:
            with project.scope():
                pause = job.run(project)
            reported = ""
        except GivenUp:
            pause = RESUME_SECONDS
        except Exception as error:
            pause = RETRY_SECONDS
            if describe(error) != reported and not stop.is_set():
                reported = describe(error)
                project.report(job.name, reported)
