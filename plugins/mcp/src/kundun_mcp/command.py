"""`kundun mcp`. The SDK is imported only when it runs."""

import os
from contextlib import suppress
from pathlib import Path

import attrs

from kundun.api import Command, Host, InvalidArgument, NoProject, ToolSet, param
from kundun_mcp.replies import ReplyFormat


@attrs.frozen(kw_only=True)
class McpParameters:
    roots: tuple[str, ...] = param(
        (), help="With --projects, the folders to serve.", positional=True
    )
    tools: ToolSet = param("standard", help="Which tools to list. Each costs tokens on every turn.")
    replies: ReplyFormat = param("json", help="Text is shorter, and easier for a model to read.")
    dotted_names: bool = param(False, help="List tools as `kundun.NAME`. Some clients refuse dots.")
    folder: str | None = param(
        None,
        help="Look for the project from this folder upwards. "
        "Default: $CLAUDE_PROJECT_DIR, else the working folder.",
    )
    projects: bool = param(
        False, help="Serve several projects: ROOTS, or else all that were used on this machine."
    )


def serve(host: Host, given: McpParameters) -> None:
    if given.roots and not given.projects:
        raise InvalidArgument(
            "Folders were given without --projects.", "For one, use --project-root."
        )
    from kundun_mcp.stdio import serve_stdio

    if folder := given.folder or os.environ.get("CLAUDE_PROJECT_DIR"):
        with suppress(NoProject):
            host.named_root = host.project(start=Path(folder)).root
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
