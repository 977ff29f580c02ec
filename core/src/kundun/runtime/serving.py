"""What a long-lived process does between calls."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from kundun.declarations.jobs import Job
from kundun.index.selecting.watcher import Watching
from kundun.project.project import Project
from kundun.runtime.background import BackgroundIndexer
from kundun.values.errors import describe

RETRY_SECONDS = 30.0
STOP_SECONDS = 2.0


@contextmanager
def serving(project: Project, role: str) -> Iterator[None]:
    stop = threading.Event()
    threads: list[threading.Thread] = []

    def start_jobs() -> None:
        for job in project.plugins.collect("kundun_jobs", Job):
            if role in job.roles:
                threads.append(_start(job.name, _repeat, project, job, stop))

    project.role = role
    warn = partial(project.report, "watcher", severity="warning")
    watching = project.indexer.watching = Watching(project.root, stop, warn)
    threads.append(_start("indexer", BackgroundIndexer(project, watching).run))
    starter = _start("jobs", start_jobs)  # their imports must not delay a handshake
    try:
        yield
    finally:
        stop.set()
        starter.join()
        for thread in threads:
            thread.join(STOP_SECONDS)
        project.role = project.indexer.watching = None
        watching.close()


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
        except Exception as error:
            pause = RETRY_SECONDS
            if describe(error) != reported and not stop.is_set():
                reported = describe(error)
                project.report(job.name, reported)
