"""What a long-lived process does between calls."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import attrs

from kundun.values.errors import describe

if TYPE_CHECKING:
    from kundun.project.project import Project

RETRY_SECONDS = 30.0
STOP_SECONDS = 2.0


@attrs.frozen(kw_only=True, eq=False)
class Job:
    """Recurring work, on a thread of its own, in processes that serve in one of `roles`.

    `run` is called inside a `Project.scope`, first after `delay` seconds. It returns the seconds
    until its next turn, or None to end. If it raises, that is reported and it is tried again.
    """

    name: str
    run: Callable[[Project], float | None]
    roles: tuple[str, ...] = ("mcp", "daemon")
    delay: float = 1.0


@contextmanager
def serving(project: Project, role: str) -> Iterator[None]:
    from kundun.runtime.background import Keeper

    stop = threading.Event()
    threads: list[threading.Thread] = []

    def start_jobs() -> None:
        for job in project.plugins.collect("kundun_jobs", Job):
            if role in job.roles:
                threads.append(_start(job.name, _repeat, project, job, stop))

    project.role = role
    keeper = project.indexer.keeper = Keeper(project, stop)
    threads.append(_start("keeper", keeper.run))
    starter = _start("jobs", start_jobs)  # their imports must not delay a handshake
    try:
        yield
    finally:
        stop.set()
        starter.join()
        for thread in threads:
            thread.join(STOP_SECONDS)
        project.role = project.indexer.keeper = None
        keeper.close()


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
