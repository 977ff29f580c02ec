"""JSON-RPC batches, which one version of the protocol has and the SDK does not."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple, Self, cast

from mcp import types
from mcp.shared.message import SessionMessage

BATCHING_VERSION = "2025-03-26"
MOST_MEMBERS = 1_000
Response = types.JSONRPCResponse | types.JSONRPCError


class Batch(NamedTuple):
    awaited: list[types.RequestId]
    responses: list[Response]

    def model_dump_json(self, **options: Any) -> str:
        """Return it as JSON. The SDK asks nothing else of a message that it writes."""
        return f"[{','.join(response.model_dump_json(**options) for response in self.responses)}]"


class Batches:
    """The stream to a client. It holds back the responses to a batch until it has them all."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._open: list[Batch] = []

    async def begin(self, members: Sequence[object]) -> list[str]:
        """Return the members that are messages, a line each. The others get an error."""
        batch, lines = Batch([], []), []
        for member in members:
            line = json.dumps(member)
            if (message := _message(member, line)) is None:
                error = types.ErrorData(code=types.INVALID_REQUEST, message="This is no message.")
                batch.responses.append(types.JSONRPCError(jsonrpc="2.0", id=None, error=error))
                continue
            lines.append(line)
            if isinstance(message, types.JSONRPCRequest):
                batch.awaited.append(message.id)
        self._open.append(batch)
        await self._send_complete()
        return lines

    async def cancel(self, request_id: object) -> None:
        """Stop waiting for a request, since one that is cancelled gets no response."""
        self._settle(request_id)
        await self._send_complete()

    async def send(self, sent: SessionMessage) -> None:
        message = sent.message
        if isinstance(message, Response) and (batch := self._settle(message.id)):
            batch.responses.append(message)
            await self._send_complete()
        else:
            await self._stream.send(sent)

    def _settle(self, request_id: Any) -> Batch | None:
        batch = next((batch for batch in self._open if request_id in batch.awaited), None)
        if batch:
            batch.awaited.remove(request_id)
        return batch

    async def _send_complete(self) -> None:
        complete = [batch for batch in self._open if batch.responses and not batch.awaited]
        self._open = [batch for batch in self._open if batch.awaited]
        for batch in complete:
            await self._stream.send(SessionMessage(cast(Any, batch)))

    async def aclose(self) -> None:
        await self._stream.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _message(member: Any, line: str) -> types.JSONRPCMessage | None:
    try:
        message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
    except ValueError:
        return None
    has_unusable_id = isinstance(message, types.JSONRPCNotification) and "id" in member
    return None if has_unusable_id else message
