"""The declarations. Every command loads them, so an operation's code is imported on use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from kundun.api import Operation
from kundun_graph.parameters import (
    DanglingParameters,
    ImpactParameters,
    MapParameters,
    ReadParameters,
    ReferenceParameters,
    SymbolParameters,
)


def _lazy(module: str, function: str) -> Callable[..., Any]:
    return lambda *given: getattr(import_module(f"kundun_graph.{module}"), function)(*given)


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        name="find_symbol",
        summary="Find where a class, function, method, constant or table is defined, by name.",
        parameters=SymbolParameters,
        run=_lazy("symbols", "find_symbol"),
        render=_lazy("symbols", "render"),
        command="symbol",
        tools="standard",
        paged="results",
    ),
    Operation(
        name="read_symbol",
        summary="Read one definition or file, with the memories, tasks and findings about it.",
        details="A definition comes with its decorators and doc comment. A long one is paged.",
        parameters=ReadParameters,
        run=_lazy("reading", "read_symbol"),
        render=_lazy("reading", "render"),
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
        run=_lazy("references", "find_references"),
        render=_lazy("references", "render"),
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
        run=_lazy("impact", "analyze_impact"),
        render=_lazy("impact", "render"),
        command="impact",
        tools="standard",
    ),
    Operation(
        name="get_repository_map",
        summary="Get the signatures of the most central definitions, within a token budget.",
        parameters=MapParameters,
        run=_lazy("repository_map", "get_repository_map"),
        render=_lazy("repository_map", "render"),
        command="map",
        tools="all",
    ),
    Operation(
        name="dangling_references",
        summary="List the references that still point at what the uncommitted change removes.",
        parameters=DanglingParameters,
        run=_lazy("dangling", "dangling_references"),
        local=True,
    ),
)
