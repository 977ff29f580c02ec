"""How a plugin declares recurring work."""

from collections.abc import Callable

from msgspec import Struct

from kundun.project.project import Project


class Job(Struct, frozen=True, kw_only=True, eq=False):
    """Recurring work, on a thread of its own, in processes that serve in one of `roles`.

    `run` is called inside a `Project.scope`, first after `delay` seconds. It returns the seconds
    until its next turn, or None to end. If it raises, that is reported and it is tried again.
    Long work calls `project.foreground.give_way()` between its steps, so that it delays no call.
    """

    name: str
    run: Callable[[Project], float | None]
    roles: tuple[str, ...] = ("mcp", "daemon")
    delay: float = 1.0
