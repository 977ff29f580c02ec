"""Read the lines of a client within a size limit, and answer those that the SDK would drop."""

import json
import os
import re
from collections.abc import AsyncIterator

import anyio.to_thread
from mcp import types
from mcp.os.win32.utilities import rebind_std_handle_to_fd
from mcp.shared.message import SessionMessage

from kundun_mcp.batches import BATCHING_VERSION, MOST_MEMBERS, Batches

LINE_BYTES = 16_000_000
EDGE_BYTES = 500
# Clients write the id before the parameters or after them, so it is near one end of a line.
FIELD = rb'"\w+"\s*:\s*"[^"\\]*"'
ID = rb'"id"\s*:\s*(-?[1-9]\d*|0|"[ !#-\[\]-~]*")'
LEADING_ID = re.compile(rb"\s*\{\s*(?:%s\s*,\s*)*%s" % (FIELD, ID))
TRAILING_ID = re.compile(rb"[^\\]%s(?:\s*,\s*%s)*\s*\}\s*\Z" % (ID, FIELD))


class Refusal(Exception):
    def __init__(self, code: int, message: str, request_id: int | str | None = None) -> None:
        error = types.ErrorData(code=code, message=message)
        self.reply = SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=request_id, error=error))


class Requests:
    """The lines of standard input that are JSON-RPC messages. Refusals go to `output`."""

    output: Batches
    _takes_batches = False

    def __init__(self) -> None:
        # From here on a child process finds an empty input, and cannot take the client's lines.
        self._input = os.fdopen(os.dup(0), "rb", closefd=False)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        rebind_std_handle_to_fd(0)

    async def __aiter__(self) -> AsyncIterator[str]:
        while True:
            try:
                if not (line := await anyio.to_thread.run_sync(self._read)):
                    return
                messages = [] if line.isspace() else await self._messages_in(line)
            except Refusal as refusal:
                await self.output.send(refusal.reply)
                continue
            for message in messages:
                yield message

    async def _messages_in(self, line: str) -> list[str]:
        try:
            value = json.loads(line)
        except json.JSONDecodeError as error:
            raise Refusal(types.PARSE_ERROR, f"The line is not JSON: {error}.") from None
        except (ValueError, RecursionError):  # the SDK answers these itself
            return [line]
        if isinstance(value, list) and value and self._takes_batches:
            if len(value) > MOST_MEMBERS:
                raise Refusal(types.INVALID_REQUEST, f"A batch may have {MOST_MEMBERS:,} messages.")
            lines = await self.output.begin(value)
            for member in value:
                await self._notice(member)
            return lines
        if not isinstance(value, dict) or value.keys().isdisjoint(("method", "result", "error")):
            raise Refusal(types.INVALID_REQUEST, "Send one JSON-RPC message on each line.")
        await self._notice(value)
        return [line]

    async def _notice(self, message: object) -> None:
        match message:
            case {"method": "initialize", "params": {"protocolVersion": version}}:
                self._takes_batches = version == BATCHING_VERSION
            case {"method": "notifications/cancelled", "params": {"requestId": request_id}}:
                await self.output.cancel(request_id)

    def _read(self) -> str:
        raw = self._input.readline(LINE_BYTES + 1)
        if len(raw) > LINE_BYTES:
            message = f"A message may have {LINE_BYTES:,} bytes. Send less text in one call."
            raise Refusal(types.INVALID_REQUEST, message, self._skip_line(raw))
        return raw.decode("utf-8-sig", "replace")

    def _skip_line(self, start: bytes) -> int | str | None:
        """Read to the end of a line without keeping it, and return its request id if that shows."""
        end = start[-EDGE_BYTES:]
        while not end.endswith(b"\n") and (more := self._input.readline(LINE_BYTES // 16)):
            end = (end + more)[-EDGE_BYTES:]
        found = LEADING_ID.match(start[:EDGE_BYTES]) or TRAILING_ID.search(end)
        request_id: int | str | None = json.loads(found[1]) if found else None
        return request_id
