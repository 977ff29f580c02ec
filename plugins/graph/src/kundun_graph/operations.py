"""The declarations. Every command loads them, so an operation's code is imported on use."""

from typing import Any

from kundun.api import Operation, deferred
from kundun_graph.parameters import (
    DanglingParameters,
    ImpactParameters,
    MapParameters,
    ReadParameters,
    ReferenceParameters,
    SymbolParameters,
)

OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        name="find_symbol",
        summary="Find where a class, function, method, constant or table is defined, by name.",
        parameters=SymbolParameters,
        run=deferred("kundun_graph.symbols:find_symbol"),
        render=deferred("kundun_graph.symbols:render"),
        command="symbol",
        tools="standard",
        paged="results",
    ),
    Operation(
        name="read_symbol",
        summary="Read one definition or file, with the memories, tasks and findings about it.",
        details="A definition comes with its decorators and doc comment. A long one is paged.",
        parameters=ReadParameters,
        run=deferred("kundun_graph.reading:read_symbol"),
        render=deferred("kundun_graph.reading:render"),
        command="read",
        tools="lean",
    ),
    Operation(
        name="find_references",
        summary="List who calls, imports, extends or uses a definition or, with outgoing, "
        "what it uses.",
        details="A reference is `exact` where imports and types lead to the target. It is `likely` "
        "through a base type, or where only one definition could be meant. Matches by name alone "
        "are counted in `possible`.",
        parameters=ReferenceParameters,
        run=deferred("kundun_graph.references:find_references"),
        render=deferred("kundun_graph.references:render"),
        command="references",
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
        run=deferred("kundun_graph.impact:analyze_impact"),
        render=deferred("kundun_graph.impact:render"),
        command="impact",
        tools="standard",
        paged="callers",
    ),
    Operation(
        name="get_repository_map",
        summary="Get the signatures of the most central definitions, within a token budget.",
        parameters=MapParameters,
        run=deferred("kundun_graph.repository_map:get_repository_map"),
        render=deferred("kundun_graph.repository_map:render"),
        command="map",
        tools="all",
    ),
    Operation(
        name="dangling_references",
        summary="List the references that still point at what the uncommitted change removes.",
        parameters=DanglingParameters,
        run=deferred("kundun_graph.dangling:dangling_references"),
        local=True,
    ),
)
