"""Compares two versions of the code, to tell what a change broke or left behind."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Check, Project, Section, hookimpl, lazy


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    return [
        Section(Check, lazy("kundun_changes.check:check")),
        Section(Check, lazy("kundun_changes.omissions.ranking:check")),
    ]


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_graph.removals import Removals

    if interface is Removals:
        from kundun_changes.dangling import RemovalService

        return RemovalService(project)
    return None
