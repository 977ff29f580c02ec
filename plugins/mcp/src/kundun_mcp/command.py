"""`kundun mcp`. The SDK is imported only when it runs."""

from pathlib import Path

import attrs

from kundun.api import Command, Host, InvalidArgument, ToolSet, param
from kundun_mcp.replies import ReplyFormat


@attrs.frozen(kw_only=True)
class McpParameters:
    roots: tuple[str, ...] = param(
        (), help="With --projects, the folders to serve.", positional=True
    )
    tools: ToolSet = param("standard", help="Which tools to list. Each costs tokens on every turn.")
    replies: ReplyFormat = param("json", help="Text is shorter, and easier for a model to read.")
    dotted_names: bool = param(False, help="List tools as `kundun.NAME`. Some clients refuse dots.")
    projects: bool = param(
        False, help="Serve several projects: ROOTS, or else all that were used on this machine."
    )


def serve(host: Host, given: McpParameters) -> None:
    if given.roots and not given.projects:
        raise InvalidArgument(
            "Folders were given without --projects.", "For one, use --project-root."
        )
    from kundun_mcp.stdio import serve_stdio

    roots = [Path(root) for root in given.roots]
    if given.projects and not roots:
        roots = host.plugins.collect("kundun_known_projects", Path)
    serve_stdio(
        host, roots=roots, tools=given.tools, dotted_names=given.dotted_names, replies=given.replies
    )


MCP = Command(
    command="mcp",
    summary="Serve MCP on standard input and output. A client starts this; see `kundun install`.",
    parameters=McpParameters,
    run=serve,
)
