"""Operations as MCP tools."""

from collections.abc import Iterable
from typing import Any, get_args

from mcp import types

from kundun.api import Operation, ToolSet, json_schema

DOTTED_PREFIX = "kundun."
ROOT_ARGUMENT = "rootPath"
# Claude Code hides any other tool until the agent searches for it.
ALWAYS_LOAD = {"anthropic/alwaysLoad": True}
TOOL_SETS: tuple[ToolSet, ...] = get_args(ToolSet)


def listed(operations: Iterable[Operation[Any, Any]], tools: ToolSet) -> list[Operation[Any, Any]]:
    """Return the operations of a tool set, in the order in which an agent should try them."""
    sets = TOOL_SETS[: TOOL_SETS.index(tools) + 1]
    chosen = (found for found in operations if not found.local and found.tools in sets)
    return sorted(chosen, key=lambda operation: operation.order)


def without_repeated_hints(tools: list[types.Tool]) -> list[types.Tool]:
    """Explain an argument that several tools share only on the first, which a model reads too."""
    given = set()
    for tool in tools:
        for name, schema in tool.input_schema["properties"].items():
            if (hint := (name, schema.get("description"))) in given:
                schema.pop("description", None)
            given.add(hint)
    return tools


def as_tool(
    operation: Operation[Any, Any], client: str | None, *, dotted: bool, choose_root: bool
) -> types.Tool:
    schema = json_schema(operation.parameters, brief=True)
    if choose_root:
        schema["properties"][ROOT_ARGUMENT] = {"type": "string"}
    # Each byte is paid for, so a hint is sent only where a client acts on it. Codex asks before
    # every write that could reach an open world.
    if operation.effect == "read":
        annotations = types.ToolAnnotations(read_only_hint=True)
    else:
        annotations = types.ToolAnnotations(
            destructive_hint=operation.effect == "destructive", open_world_hint=False
        )
    is_preloaded = client == "claude-code" and operation.tools in ("lean", "agent")
    return types.Tool(
        name=DOTTED_PREFIX + operation.name if dotted else operation.name,
        description=operation.summary,
        input_schema=schema,
        annotations=annotations,
        _meta=ALWAYS_LOAD if is_preloaded else None,
    )
