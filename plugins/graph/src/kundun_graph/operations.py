"""The declarations. Every command loads them, so an operation's code is imported on use."""

from typing import Any

from kundun.api import Operation, lazy
from kundun_graph.parameters import (
    ImpactParameters,
    MapParameters,
    ReadParameters,
    ReferenceParameters,
    RouteParameters,
    SymbolParameters,
    UnusedParameters,
)

OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        name="find_symbol",
        summary="Find where a name is defined.",
        parameters=SymbolParameters,
        run=lazy("kundun_graph.symbols:find_symbol"),
        render=lazy("kundun_graph.symbols:render"),
        command="symbol",
        forwardable=True,
        tools="standard",
        order=4,
        paged="results",
    ),
    Operation(
        name="read_symbol",
        summary="Read definitions, files or lines, many at once, with their memories.",
        details="A definition comes with its decorators, doc comment and overloads. A long one is "
        "paged. Of several targets, an unknown one does not fail the others.",
        parameters=ReadParameters,
        run=lazy("kundun_graph.reading:read_symbol"),
        render=lazy("kundun_graph.reading:render"),
        command="read",
        forwardable=True,
        tools="lean",
        advice="all that you need to see in one call, as `targets`.",
        order=5,
    ),
    Operation(
        name="find_references",
        summary="List a definition's uses, without its namesakes', or with outgoing what it uses.",
        details="A reference is `exact` where imports and types lead to the target. It is `likely` "
        "through a base type, or where only one definition could be meant. Matches by name alone "
        "are counted in `possible`, and other lines that hold the name in `mentions`.",
        parameters=ReferenceParameters,
        run=lazy("kundun_graph.references:find_references"),
        render=lazy("kundun_graph.references:render"),
        command="references",
        forwardable=True,
        tools="lean",
        advice="uses, resolved by type where grep finds namesakes. `source` adds their functions. "
        "`to` gives the chain to other code, through interfaces, callbacks, routes and events.",
        order=7,
        paged="results",
    ),
    Operation(
        name="analyze_impact",
        summary="See what a change may break: callers, and the tests to run.",
        details="Without a target it looks at the uncommitted change or, with --base, at the "
        "whole branch. The application's callers come before tests. The test command is only "
        "suggested, never run.",
        parameters=ImpactParameters,
        run=lazy("kundun_graph.impact:analyze_impact"),
        render=lazy("kundun_graph.impact:render"),
        command="impact",
        forwardable=True,
        tools="agent",
        advice="before an edit: what could break, and which tests to run.",
        order=8,
        paged="callers",
    ),
    Operation(
        name="list_routes",
        summary="List HTTP routes with their handlers.",
        details="A path is whole, with the prefixes of its groups, includes and routers.",
        parameters=RouteParameters,
        run=lazy("kundun_graph.route_list:list_routes"),
        render=lazy("kundun_graph.route_list:render"),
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
        run=lazy("kundun_graph.unused:find_unused"),
        render=lazy("kundun_graph.unused:render"),
        command="unused",
        forwardable=True,
        tools="standard",
        paged="results",
    ),
    Operation(
        name="get_repository_map",
        summary="Get the signatures of the most central definitions, within a token budget.",
        parameters=MapParameters,
        run=lazy("kundun_graph.repository_map:get_repository_map"),
        render=lazy("kundun_graph.repository_map:render"),
        command="map",
        forwardable=True,
        tools="all",
    ),
)
