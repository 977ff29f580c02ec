"""A daemon's life: claim the project, listen, serve, and clean up."""

import math
import os
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn

from kundun.api import Host, KundunError, Project
from kundun_daemon.access import Access
from kundun_daemon.app import BODY_BYTES, build_app
from kundun_daemon.listener import listen, loopback_address
from kundun_daemon.runtime import Record, Runtime
from kundun_daemon.settings import DaemonSettings

GRACE_SECONDS = 3
ANNOUNCE_SECONDS = 0.5  # for open pages to hear of the next address
TICKS_PER_CHECK = 10  # uvicorn ticks ten times a second


class Server(uvicorn.Server):
    """The HTTP server. After a request to restart, `successor` is where it will listen next."""

    def __init__(
        self, host: Host, project: Project, runtime: Runtime, listener: socket.socket
    ) -> None:
        address, port = listener.getsockname()[:2]
        self.record = Record(address, port, os.getpid(), project.timestamp())
        self.successor: Record | None = None
        self._configured_port = project.settings(DaemonSettings).desktop.local_api_port
        self._project = project
        self._runtime = runtime
        self._listener = listener
        self._restart_at = math.inf
        access = Access(runtime.token(), f"kundun-{runtime.key}", project.now)
        config = uvicorn.Config(
            build_app(host, project, access, self.stop, self.restart),
            http="h11",
            loop="asyncio",
            ws="websockets-sansio",
            ws_max_size=BODY_BYTES,
            lifespan="on",
            log_config=None,
            log_level="critical",
            access_log=False,  # it would hold sign-in codes
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)

    def serve_until_stopped(self) -> None:
        self.run([self._listener])

    def stop(self) -> None:
        self.successor, self.should_exit = None, True

    def restart(self) -> str:
        """Stop for a restart, and return the next address. If none is usable, raise and go on."""
        settings, current = self._project.settings(DaemonSettings).desktop, self.record
        successor = current._replace(host=loopback_address(settings))
        if settings.local_api_port not in (self._configured_port, current.port):
            with listen(settings) as probe:
                successor = successor._replace(port=probe.getsockname()[1])
        self.successor = successor
        self._project.emit("daemon.restarting", url=successor.url)
        self._restart_at = time.monotonic() + ANNOUNCE_SECONDS
        return successor.url

    def stop_on_signals(self) -> None:
        """Stop on a signal. uvicorn's own handler raises it again, which skips our clean-up."""
        for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: self.stop())

    async def on_tick(self, counter: int) -> bool:
        if time.monotonic() > self._restart_at:
            return True
        if counter % TICKS_PER_CHECK == 0:
            if not self._project.root.is_dir():
                return True
            with suppress(OSError, KundunError):
                self._runtime.restore_copies(self.record)
        return await super().on_tick(counter)


@contextmanager
def open_server(host: Host, project: Project, port: int | None = None) -> Iterator[Server]:
    """Open a daemon that listens and can be found. Requests wait until it is told to serve."""
    settings, runtime = project.settings(DaemonSettings).desktop, Runtime(project)
    picks_port = settings.local_api_port == 0
    if picks_port:
        port = port or runtime.picked_port()  # where open pages look for it
    with runtime.claim(), listen(settings, port) as listener, project.serving("daemon"):
        server = Server(host, project, runtime, listener)
        if picks_port:
            runtime.keep_picked_port(server.record.port)
        runtime.publish(server.record)
        project.emit("daemon.started", url=server.record.url, pid=server.record.pid)
        try:
            yield server
        finally:
            with project.scope():
                project.emit("daemon.stopped", restarting=bool(server.successor))
