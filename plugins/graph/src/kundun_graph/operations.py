"""The declarations. Every command loads them, so an operation's code is imported on use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kundun.api import Check, CheckResult, Operation, Project, Section
from kundun_graph.parameters import (
    DanglingParameters,
    ImpactParameters,
    MapParameters,
    ReadParameters,
    ReferenceParameters,
    RouteParameters,
    SymbolParameters,
    UnusedParameters,
)

if TYPE_CHECKING:
    from kundun_graph.dangling import DanglingReferences
    from kundun_graph.impact import Impact
    from kundun_graph.reading import Source
    from kundun_graph.references import References
    from kundun_graph.repository_map import Map
    from kundun_graph.route_list import RouteList
    from kundun_graph.symbols import Matches
    from kundun_graph.unused import Unused


def _find_symbol(project: Project, given: SymbolParameters) -> Matches:
    from kundun_graph.symbols import find_symbol

    return find_symbol(project, given)


def _render_symbols(matches: Matches) -> str:
    from kundun_graph.symbols import render

    return render(matches)


def _read_symbol(project: Project, given: ReadParameters) -> Source:
    from kundun_graph.reading import read_symbol

    return read_symbol(project, given)


def _render_reading(read: Source) -> str:
    from kundun_graph.reading import render

    return render(read)


def _find_references(project: Project, given: ReferenceParameters) -> References:
    from kundun_graph.references import find_references

    return find_references(project, given)


def _render_references(references: References) -> str:
    from kundun_graph.references import render

    return render(references)


def _analyze_impact(project: Project, given: ImpactParameters) -> Impact:
    from kundun_graph.impact import analyze_impact

    return analyze_impact(project, given)


def _render_impact(impact: Impact) -> str:
    from kundun_graph.impact import render

    return render(impact)


def _list_routes(project: Project, given: RouteParameters) -> RouteList:
    from kundun_graph.route_list import list_routes

    return list_routes(project, given)


def _render_routes(routes: RouteList) -> str:
    from kundun_graph.route_list import render

    return render(routes)


def _find_unused(project: Project, given: UnusedParameters) -> Unused:
    from kundun_graph.unused import find_unused

    return find_unused(project, given)


def _render_unused(unused: Unused) -> str:
    from kundun_graph.unused import render

    return render(unused)


def _get_repository_map(project: Project, given: MapParameters) -> Map:
    from kundun_graph.repository_map import get_repository_map

    return get_repository_map(project, given)


def _render_repository_map(found: Map) -> str:
    from kundun_graph.repository_map import render

    return render(found)


def _dangling_references(project: Project, given: DanglingParameters) -> DanglingReferences:
    from kundun_graph.dangling import dangling_references

    return dangling_references(project, given)


def _check(project: Project, request: Check) -> CheckResult:
    from kundun_graph.check import check

    return check(project, request)


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        name="find_symbol",
        summary="Find where a class, function, method, constant or table is defined, by name.",
        parameters=SymbolParameters,
        run=_find_symbol,
        render=_render_symbols,
        command="symbol",
        forwardable=True,
        tools="standard",
        paged="results",
    ),
    Operation(
        name="read_symbol",
        summary="Read a definition, a file or a range of lines, with the memories about it.",
        details="A definition comes with its decorators and doc comment. A long one is paged.",
        parameters=ReadParameters,
        run=_read_symbol,
        render=_render_reading,
        command="read",
        forwardable=True,
        tools="lean",
    ),
    Operation(
        name="find_references",
        summary="List who calls, imports, extends or uses a definition or, with outgoing, "
        "what it uses.",
        details="A reference is `exact` where imports and types lead to the target. It is `likely` "
        "through a base type, or where only one definition could be meant. Matches by name alone "
        "are counted in `possible`, and other lines that hold the name in `mentions`.",
        parameters=ReferenceParameters,
        run=_find_references,
        render=_render_references,
        command="references",
        forwardable=True,
        tools="lean",
        paged="results",
    ),
    Operation(
        name="analyze_impact",
        summary="See what a change may break: callers by distance, their files, and the tests "
        "to run.",
        details="Without a target it looks at the uncommitted change. The test command is only "
        "suggested, never run.",
        parameters=ImpactParameters,
        run=_analyze_impact,
        render=_render_impact,
        command="impact",
        forwardable=True,
        tools="agent",
        paged="callers",
    ),
    Operation(
        name="list_routes",
        summary="List HTTP routes with their handlers.",
        details="A path is whole, with the prefixes of its groups, includes and routers.",
        parameters=RouteParameters,
        run=_list_routes,
        render=_render_routes,
        command="routes",
        forwardable=True,
        tools="standard",
        paged="results",
    ),
    Operation(
        name="find_unused",
        summary="List functions and types that nothing names.",
        details="What a framework may call, and a library's public interface, are left out.",
        parameters=UnusedParameters,
        run=_find_unused,
        render=_render_unused,
        command="unused",
        forwardable=True,
        tools="standard",
        paged="results",
    ),
    Operation(
        name="get_repository_map",
        summary="Get the signatures of the most central definitions, within a token budget.",
        parameters=MapParameters,
        run=_get_repository_map,
        render=_render_repository_map,
        command="map",
        forwardable=True,
        tools="all",
    ),
    Operation(
        name="dangling_references",
        summary="List the references that still point at what the uncommitted change removes.",
        parameters=DanglingParameters,
        run=_dangling_references,
        local=True,
    ),
)


SECTIONS = (Section(Check, _check),)
