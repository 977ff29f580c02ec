"""The WebSocket at `/events`: the stored events of every process, as they happen."""

from contextlib import suppress

import anyio
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from kundun.api import Event, Project, to_json, to_reply
from kundun_daemon.web import in_thread

POLL_SECONDS = 0.2
SLOW_READER_SECONDS = 5.0
ID_DIGITS = 18


def event_stream(project: Project) -> WebSocketRoute:
    """Return the route. Each reader polls the store at its own pace, so nothing queues up."""

    def last_id() -> int:
        with project.scope():
            return project.events.last_id()

    def events_after(event_id: int) -> list[Event]:
        with project.scope():
            return project.events.after(event_id)

    async def forward(socket: WebSocket, last: int) -> None:
        while True:
            for event in await in_thread(events_after, last):
                with anyio.move_on_after(SLOW_READER_SECONDS) as sending:
                    await socket.send_text(to_json(to_reply(event)))
                if sending.cancelled_caught:
                    project.log("daemon", "A reader of the event stream was too slow: dropped.")
                    return
                last = event.id or last
            await anyio.sleep(POLL_SECONDS)

    async def serve(socket: WebSocket) -> None:
        after = socket.query_params.get("after", "")[:ID_DIGITS]
        last = int(after) if after.isdecimal() else await in_thread(last_id)
        await socket.accept()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_cancel_on_close, socket, tasks.cancel_scope)
            with suppress(WebSocketDisconnect):
                await forward(socket, last)
            tasks.cancel_scope.cancel()

    return WebSocketRoute("/events", serve)


async def _cancel_on_close(socket: WebSocket, scope: anyio.CancelScope) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
    scope.cancel()
