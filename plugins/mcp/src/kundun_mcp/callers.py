"""Who is behind an MCP request."""

import asyncio
import uuid
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any

import anyio.from_thread
from mcp.server import ServerRequestContext

from kundun.api import Caller, limits

NAME_CHARACTERS = 100
SEND_SECONDS = 0.2
PROCESS_SESSION = str(uuid.uuid4())


def caller_of(context: ServerRequestContext[Any]) -> Caller:
    client = context.session.client_params and context.session.client_params.client_info
    name = client.name[:NAME_CHARACTERS] if client else None
    session_id = PROCESS_SESSION
    if context.request is not None:
        # The stateless protocol has no session, so over HTTP a client's name stands for one.
        known_as = context.request.headers.get("mcp-session-id") or name or ""
        session_id = str(uuid.uuid5(uuid.UUID(PROCESS_SESSION), known_as))
    return Caller(
        transport="stdio" if context.request is None else "mcp-http",
        session_id=session_id,
        client_name=name,
        client_version=client.version[:NAME_CHARACTERS] if client else None,
        wait_limit=limits.FIRST_INDEX_WAIT_SECONDS,
        progress=_progress_sender(context),
        is_cancelled=_is_cancelled,
    )


def _is_cancelled() -> bool:
    """Return whether the request that this thread works for was cancelled."""
    try:
        anyio.from_thread.check_cancelled()
    except asyncio.CancelledError:
        return True
    except RuntimeError:  # this thread works for no request
        pass
    return False


def _progress_sender(context: ServerRequestContext[Any]) -> Callable[[int, int, str], None]:
    loop, highest = asyncio.get_running_loop(), -1

    def send(done: int, total: int, message: str) -> None:
        nonlocal highest
        if done > highest and not loop.is_closed():  # the protocol wants it to rise
            highest = done
            report = context.session.report_progress(done, total, message)
            # Waiting keeps it ahead of the reply. A client that has left costs only the wait.
            wait([asyncio.run_coroutine_threadsafe(report, loop)], SEND_SECONDS)

    return send
