"""Serve one client on standard input and output, and end with it."""

import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NoReturn, cast

import anyio
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from kundun.api import Host, ToolSet
from kundun_mcp.batches import Batches
from kundun_mcp.projects import ServedProjects
from kundun_mcp.replies import ReplyFormat
from kundun_mcp.requests import Requests
from kundun_mcp.server import build_server

GOODBYE_SECONDS = 5
PARALLEL_CALLS = 12  # each has a thread, with connections of its own: this bounds the open files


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
    slots = anyio.Semaphore(PARALLEL_CALLS)

    async def wait_for_a_slot(ctx: ServerRequestContext[Any], call_next: Any) -> Any:
        async with slots if ctx.method in ("tools/call", "resources/read") else nullcontext():
            return await call_next(ctx)

    server.middleware.append(wait_for_a_slot)
    requests = Requests()
    async with stdio_server(cast(anyio.AsyncFile[str], requests)) as (reader, writer):
        requests.output = Batches(writer)
        sys.stdout = sys.stderr
        await server.run(reader, requests.output, server.create_initialization_options())
