"""Symbols, references, impact and the repository map."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Job, Operation, Project, hookimpl, lazy

COMMANDS = ("symbol", "read", "references", "impact", "routes", "unused", "map")


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_graph.operations import OPERATIONS

    return OPERATIONS


@hookimpl
def kundun_jobs() -> Iterable[Job]:
    return [Job(name="graph", run=lazy("kundun_graph.warming:warm"), delay=0.3)]


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.code import CallGraph
    from kundun_contracts.routes import Routes

    if interface is CallGraph:
        from kundun_graph.service import GraphService

        return GraphService(project)
    if interface is Routes:
        from kundun_graph.service import RouteService

        return RouteService(project)
    return None


@hookimpl
def kundun_hookspecs() -> Iterable[object]:
    from kundun_graph import hookspecs

    return [hookspecs]
