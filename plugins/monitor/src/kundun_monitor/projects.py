"""`kundun projects`."""

from typing import Any, NamedTuple

from kundun.api import Command, NoParameters, Operation, table
from kundun_monitor.registry import KnownProject, known_projects

SUMMARY = "List the projects that Kundun has worked in on this machine, the latest first."


class Projects(NamedTuple):
    projects: list[KnownProject]


def list_projects(_: object, __: NoParameters) -> Projects:
    return Projects(known_projects())


def render(result: Projects) -> str:
    if not result.projects:
        return "No project yet. One is listed once Kundun has indexed it or written to it."
    return table([("NAME", "ROOT", "LAST USED"), *result.projects])


OPERATIONS: list[Operation[Any, Any] | Command[Any, Any]] = [
    Operation(name="list_projects", summary=SUMMARY, parameters=NoParameters, run=list_projects),
    Command(
        command="projects",
        summary=SUMMARY,
        parameters=NoParameters,
        run=list_projects,
        render=render,
    ),
]
