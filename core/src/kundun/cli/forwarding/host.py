"""The host of one command that a server runs for another process."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from kundun.cli.forwarding import DECLINED, FINISHED, READ, WORKING, WRITING
from kundun.cli.forwarding.channel import CONNECTION_ERRORS, Channel
from kundun.declarations.operations import Operation
from kundun.project.project import Project
from kundun.runtime.host import Command, Host
from kundun.system.console import Console
from kundun.system.paths import NoProject, checked_root
from kundun.values.caller import Caller

HEARTBEAT_SECONDS = 0.2


class Declined(BaseException):
    """The client must run the command itself. No handler of ordinary errors catches this."""


class ClientConsole(Console):
    """Collects what a command prints, and fetches its input from the client."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._sending = threading.Lock()
        self.output: list[tuple[str, bool]] = []

    def echo(self, text: str, *, err: bool = False, end: str = "\n") -> None:
        self.output.append((text + end, err))

    def read(self, limit: int) -> bytes:
        (data,) = self.request(READ, limit)
        return bytes(data)

    def request(self, *message: object) -> tuple[Any, ...]:
        """Send a message, and wait for the answer for as long as a person may take to type it."""
        with self._sending:
            try:
                self._channel.send(*message)
                return self._channel.receive()
            except CONNECTION_ERRORS:
                raise Declined from None

    def send(self, *message: object) -> None:
        with self._sending, suppress(*CONNECTION_ERRORS):
            self._channel.send(*message)


class ForwardedHost(Host):
    """A host with the server's project, and with the client's folder and streams."""

    def __init__(self, served: Project, channel: Channel, folder: str, root: str | None) -> None:
        super().__init__(served.host.plugins, clock=served.host.clock)
        self._served = served
        self._folder = folder
        self._root_variable = root
        self._has_begun = self._writes = False
        self.console = self._client = ClientConsole(channel)
        self.caller = Caller(
            transport="cli",
            progress=lambda *state: self._client.send(WORKING, *state),
            is_cancelled=lambda: channel.is_abandoned,
        )

    def project(self, root: str | Path | None = None, *, start: Path | None = None) -> Project:
        named = root or self.named_root or self._root_variable
        with suppress(NoProject):
            if checked_root(named, start, Path(self._folder)) == self._served.root:
                return self._served
        raise Declined

    def user_project(self) -> Project | None:
        # A client finds only servers that share its data folder, and so this project.
        return self._served.host.user_project()

    def admit(self, declared: Operation[Any, Any] | Command[Any, Any]) -> None:
        if not declared.forwardable:
            raise Declined
        if isinstance(declared, Operation) and declared.effect != "read":
            self.project()  # it is too late to decline once the client expects a write
            self._client.request(WRITING)
            self._writes = True
        self._has_begun = True

    def run(self, program: Callable[[], int]) -> None:
        """Run the command, and send its result."""
        finished = threading.Event()

        def send_heartbeats() -> None:
            while not finished.wait(HEARTBEAT_SECONDS):
                self._client.send(WORKING)

        threading.Thread(name="kundun-commands", target=send_heartbeats, daemon=True).start()
        result: tuple[object, ...] = (DECLINED,)
        try:
            with suppress(Declined):
                code = program()
                if self._writes:  # as a process of its own does when it ends
                    self._served.stores.snapshots.take_due()
                if self._has_begun:  # or it printed help, which is fitted to the client's terminal
                    result = (FINISHED, code, self._client.output)
        finally:
            finished.set()
            self._client.send(*result)
