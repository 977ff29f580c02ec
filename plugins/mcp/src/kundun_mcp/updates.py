"""Tell subscribers when a resource has changed, in whichever process that happened."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import anyio
from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourceUpdated

from kundun.api import Host, Resource

POLL_SECONDS = 0.5
MAX_SUBSCRIPTIONS = 1_000


class Updates:
    """Follows the event log, once some client has subscribed in either protocol generation."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._bus = InMemorySubscriptionBus()
        self._listen = ListenHandler(self._bus)
        self._legacy: dict[tuple[str | None, str], ServerSession] = {}
        self._last_event: int | None = None

    async def listen(
        self, context: ServerRequestContext[Any], params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        await anyio.to_thread.run_sync(self._start)
        return await self._listen(context, params)

    async def subscribe(self, session_id: str | None, uri: str, session: ServerSession) -> None:
        await anyio.to_thread.run_sync(self._start)
        if len(self._legacy) >= MAX_SUBSCRIPTIONS:
            del self._legacy[next(iter(self._legacy))]
        self._legacy[session_id, uri] = session

    def unsubscribe(self, session_id: str | None, uri: str) -> None:
        self._legacy.pop((session_id, uri), None)

    def _start(self) -> None:
        if self._last_event is None:
            self._last_event = 0
            with suppress(Exception):
                self._last_event = self._host.project().events.last_id()

    async def follow(self) -> None:
        while True:
            await anyio.sleep(POLL_SECONDS)
            if self._last_event is not None:
                # An update is a courtesy: a busy store or a client that left must not end this.
                with suppress(Exception):
                    for uri in await anyio.to_thread.run_sync(self._changed_resources):
                        await self._publish(uri)

    def _changed_resources(self) -> Sequence[str]:
        project = self._host.project()
        with project.scope():
            events = project.events.after(self._last_event or 0)
        if events:
            self._last_event = events[-1].id
        happened = {event.type for event in events}
        resources = self._host.plugins.collect("kundun_resources", Resource)
        return [found.uri for found in resources if not happened.isdisjoint(found.updated_by)]

    async def _publish(self, uri: str) -> None:
        await self._bus.publish(ResourceUpdated(uri=uri))
        for (_, subscribed), session in list(self._legacy.items()):
            if subscribed == uri:
                with suppress(Exception):
                    await session.send_resource_updated(uri)
