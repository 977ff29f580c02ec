"""Serve one client on standard input and output, and end with it."""

import os
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server

from kundun.api import Host, ToolSet
from kundun_mcp.projects import ServedProjects
from kundun_mcp.replies import ReplyFormat
from kundun_mcp.server import build_server

GOODBYE_SECONDS = 5


def serve_stdio(
    host: Host, *, roots: Sequence[Path], tools: ToolSet, dotted_names: bool, replies: ReplyFormat
) -> NoReturn:
    projects = ServedProjects(host, roots)

    def leave(*_: object) -> NoReturn:
        """Close the projects and exit, without waiting for a thread that is blocked."""
        closing = threading.Thread(target=projects.close, daemon=True)
        closing.start()
        closing.join(GOODBYE_SECONDS)
        os._exit(0)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave)
    server = build_server(
        host, tools=tools, dotted_names=dotted_names, replies=replies, projects=projects
    )
    anyio.run(_run, server)
    leave()


async def _run(server: Server[Any]) -> None:
    async with stdio_server() as (reader, writer):
        sys.stdout = sys.stderr
        await server.run(reader, writer, server.create_initialization_options())
