"""`kundun projects`."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kundun.api import Command, Host, KundunError, NoParameters, Operation, Project, table
from kundun_monitor.registry import KnownProject, known_projects

SUMMARY = "List the projects that Kundun has worked in on this machine, the latest first."


class Projects(NamedTuple):
    projects: list[KnownProject]


def list_projects(asker: Host | Project, _: NoParameters) -> Projects:
    host = asker.host if isinstance(asker, Project) else asker

    def as_named_now(known: KnownProject) -> KnownProject:
        with suppress(KundunError, OSError):  # with a broken config, the last name stands
            return known._replace(name=host.project(Path(known.root)).name)
        return known

    return Projects(list(map(as_named_now, known_projects())))


def render(result: Projects) -> str:
    if not result.projects:
        return "No project yet. One is listed once Kundun has indexed it or written to it."
    return table([("NAME", "ROOT", "LAST USED"), *result.projects])


OPERATIONS: list[Operation[Any, Any] | Command[Any, Any]] = [
    Operation(
        name="list_projects",
        summary=SUMMARY,
        parameters=NoParameters,
        run=list_projects,
        works_with_broken_config=True,
    ),
    Command(
        command="projects",
        summary=SUMMARY,
        parameters=NoParameters,
        run=list_projects,
        render=render,
    ),
]
