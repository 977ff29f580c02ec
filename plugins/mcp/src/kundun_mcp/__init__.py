"""Serves operations as MCP tools, resources and prompts."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Command, hookimpl

COMMANDS = ("mcp",)


@hookimpl
def kundun_operations() -> Iterable[Command[Any, Any]]:
    from kundun_mcp.command import MCP

    return [MCP]


@hookimpl
def kundun_hookspecs() -> Iterable[object]:
    from kundun_mcp import hookspecs

    return [hookspecs]
