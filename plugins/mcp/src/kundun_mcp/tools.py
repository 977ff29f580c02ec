"""Operations as MCP tools."""

from typing import Any, get_args

from mcp import types

from kundun.api import Operation, ToolSet, json_schema

DOTTED_PREFIX = "kundun."
ROOT_ARGUMENT = "rootPath"
TOOL_SETS: tuple[ToolSet, ...] = get_args(ToolSet)


def in_set(operation: Operation[Any, Any], tools: ToolSet) -> bool:
    wanted = TOOL_SETS[: TOOL_SETS.index(tools) + 1]
    return not operation.local and operation.tools in wanted


def as_tool(operation: Operation[Any, Any], *, dotted: bool, choose_root: bool) -> types.Tool:
    schema = json_schema(operation.parameters, brief=True)
    if choose_root:
        schema["properties"][ROOT_ARGUMENT] = {"type": "string"}
    # Only the hint that differs from the protocol's default is sent: each byte is paid for.
    if operation.effect == "read":
        annotations = types.ToolAnnotations(read_only_hint=True)
    else:
        annotations = types.ToolAnnotations(destructive_hint=operation.effect == "destructive")
    return types.Tool(
        name=DOTTED_PREFIX * dotted + operation.name,
        description=operation.summary,
        input_schema=schema,
        annotations=annotations,
    )
