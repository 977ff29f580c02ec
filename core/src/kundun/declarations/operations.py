"""Operations, resources and prompts. One operation gives a command, a tool and a route."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from kundun.project.project import Project

P = TypeVar("P")
R = TypeVar("R")
ToolSet = Literal["lean", "agent", "standard", "all"]  # each includes those before it


class Operation(Struct, Generic[P, R], frozen=True, kw_only=True, eq=False):
    """A question or an action on a project.

    name:       for the MCP tool and the route `/api/<name>`.
    summary:    one or two sentences, shown to models and in `--help`.
    details:    more help for people.
    parameters: an attrs class of `param` fields.
    run:        returns an attrs value or a mapping; `replies.to_reply` gives its keys.
    render:     the value as text for people and models. The default is an outline of its keys.
    command:    its words on the command line, such as `memory add`. None for no command.
    tools:      the smallest MCP tool set that lists it. None for no tool.
    advice:     when an agent should use the tool, for the server's instructions.
    order:      its place among the tools. An agent tends to try the first ones first.
    paged:      the reply key of a list that an `offset` parameter pages through.
    local:      true keeps it from MCP and HTTP: only its command reaches it.
    forwardable: the project's running server may run its command, which is much quicker. It must
                not print, nor depend on the process's folder, environment or terminal.
    """

    name: str
    summary: str
    details: str = ""
    parameters: type[P]
    run: Callable[[Project, P], R]
    render: Callable[[R], str] | None = None
    exit_code: Callable[[R], int] | None = None
    command: str | None = None
    tools: ToolSet | None = None
    advice: str = ""
    order: int = 50
    effect: Literal["read", "write", "destructive"] = "read"
    paged: str | None = None
    local: bool = False
    works_with_broken_config: bool = False
    forwardable: bool = False


class Resource(Struct, frozen=True, kw_only=True, eq=False):
    """An MCP resource: an operation's reply under a URI.

    In a template such as `kundun://memory/{id}`, each variable is one more argument.
    Subscribers hear of a change when an event of a type in `updated_by` is stored.
    """

    uri: str
    name: str
    description: str
    operation: str
    arguments: Mapping[str, Any] = {}
    updated_by: tuple[str, ...] = ()


class Prompt(Struct, frozen=True, kw_only=True, eq=False):
    """An MCP prompt: text that a user sends by name."""

    name: str
    description: str
    text: str
