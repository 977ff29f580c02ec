"""A daemon's life: claim the project, listen, serve, and clean up."""

import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn

from kundun.api import KundunError, Project
from kundun_daemon.access import Access
from kundun_daemon.app import BODY_BYTES, build_app
from kundun_daemon.listener import listen
from kundun_daemon.runtime import Record, Runtime
from kundun_daemon.settings import DaemonSettings

GRACE_SECONDS = 3
TICKS_PER_CHECK = 10  # uvicorn ticks ten times a second


class Server(uvicorn.Server):
    def __init__(self, project: Project, runtime: Runtime, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        self.record = Record(host, port, os.getpid(), project.timestamp())
        self.wants_restart = False
        self._project = project
        self._runtime = runtime
        self._listener = listener
        access = Access(runtime.token(), f"kundun-{runtime.key}", project.now)
        config = uvicorn.Config(
            build_app(project, access, self.stop),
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

    def stop(self, restart: bool = False) -> None:
        self.wants_restart, self.should_exit = restart, True

    def stop_on_signals(self) -> None:
        """Stop on a signal. uvicorn's own handler raises it again, which skips our clean-up."""
        for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: self.stop())

    async def on_tick(self, counter: int) -> bool:
        if counter % TICKS_PER_CHECK == 0:
            if not self._project.root.is_dir():
                return True
            with suppress(OSError, KundunError):
                self._runtime.restore_copies(self.record)
        return await super().on_tick(counter)


@contextmanager
def open_server(project: Project) -> Iterator[Server]:
    """Open a daemon that listens and can be found. Requests wait until it is told to serve."""
    settings, runtime = project.settings(DaemonSettings).desktop, Runtime(project)
    with runtime.claim(), listen(settings) as listener, project.serving("daemon"):
        server = Server(project, runtime, listener)
        runtime.publish(server.record)
        project.emit("daemon.started", url=server.record.url, pid=server.record.pid)
        try:
            yield server
        finally:
            with project.scope():
                project.emit("daemon.stopped", restarting=server.wants_restart)
