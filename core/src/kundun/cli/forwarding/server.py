"""Take commands from other processes, for as long as a project is served."""

import hmac
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Listener

from kundun.cli.forwarding.channel import BROKEN, Channel, connect
from kundun.cli.forwarding.client import GREETING_SECONDS, SILENCE_SECONDS, greet
from kundun.cli.forwarding.registry import all_entries, new_entry
from kundun.cli.forwarding.session import Session
from kundun.project.project import Project
from kundun.runtime.host import Host

WORKERS = 4  # a further command gets no greeting, and runs in its own process
BACKLOG = 128  # macOS refuses those past it, as if the server were dead
Program = Callable[[Sequence[str], Host], int]


@contextmanager
def taking_commands(program: Program, project: Project) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(closing(CommandServer(program, project)))
        except OSError as error:
            project.report("commands", f"Commands cannot use this server. {error}", "warning")
        yield


class CommandServer:
    def __init__(self, program: Program, project: Project) -> None:
        self._program = program
        self._project = project
        self._accepting = threading.Lock()
        self._is_closed = False
        self._entry = new_entry(str(project.root))
        self._listener = Listener(self._entry.address, backlog=BACKLOG)
        self._expected, self._token = self._entry.publish()
        for target in (*[self._work] * WORKERS, self._remove_dead_entries):
            threading.Thread(name="kundun-commands", target=target, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._accepting:
                try:
                    connection = None if self._is_closed else self._listener.accept()
                except OSError:
                    connection = None
            if connection is None:
                return
            with connection, suppress(*BROKEN):
                self._answer(Channel(connection))

    def _answer(self, channel: Channel) -> None:
        shown = channel.receive_bytes(SILENCE_SECONDS)
        if hmac.compare_digest(shown, self._expected) and not self._is_closed:
            channel.connection.send_bytes(self._token)
            arguments, folder, root = channel.receive(SILENCE_SECONDS)
            session = Session(self._project, channel, folder, root)
            session.run(lambda: self._program(arguments, session))

    def _remove_dead_entries(self) -> None:
        with suppress(OSError):
            for entry in all_entries():
                if entry.path != self._entry.path and (channel := greet(entry)):
                    channel.connection.close()

    def close(self) -> None:
        self._is_closed = True
        with suppress(*BROKEN):  # wakes the worker that is accepting
            connect(self._entry.address, GREETING_SECONDS, SILENCE_SECONDS).connection.close()
        with suppress(OSError):
            self._listener.close()
        self._entry.remove()
