"""Accept commands from other processes, for as long as a project is served."""

import hmac
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Listener

from kundun.cli.forwarding.channel import CONNECTION_ERRORS, Channel, connect
from kundun.cli.forwarding.client import HANDSHAKE_SECONDS, SILENCE_SECONDS, handshake
from kundun.cli.forwarding.host import ForwardedHost
from kundun.cli.forwarding.registry import all_entries, new_entry
from kundun.project.project import Project
from kundun.runtime.host import Host

WORKERS = 4  # a further command gets no handshake, and runs in its own process
RETRY_SECONDS = 0.1
BACKLOG = 128  # macOS refuses those past it, as if the server were dead
Program = Callable[[Sequence[str], Host], int]


@contextmanager
def accepting_commands(program: Program, project: Project) -> Iterator[None]:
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
        workers = [self._work] * WORKERS
        for target in (*workers, self._remove_dead_entries):
            threading.Thread(name="kundun-commands", target=target, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._accepting:
                if self._is_closed:
                    return
                try:
                    connection = self._listener.accept()
                except OSError:  # a client that gave up, or no free descriptor: both pass
                    time.sleep(RETRY_SECONDS)
                    continue
            with connection, suppress(*CONNECTION_ERRORS):
                self._answer(Channel(connection))

    def _answer(self, channel: Channel) -> None:
        shown = channel.receive_bytes(SILENCE_SECONDS)
        if hmac.compare_digest(shown, self._expected) and not self._is_closed:
            channel.connection.send_bytes(self._token)
            arguments, folder, root = channel.receive(SILENCE_SECONDS)
            host = ForwardedHost(self._project, channel, folder, root)
            host.run(lambda: self._program(arguments, host))

    def _remove_dead_entries(self) -> None:
        with suppress(OSError):
            for entry in all_entries():
                if entry.path != self._entry.path and (channel := handshake(entry)):
                    channel.connection.close()

    def close(self) -> None:
        self._is_closed = True
        with suppress(*CONNECTION_ERRORS):  # wakes the worker that is accepting
            connect(self._entry.address, HANDSHAKE_SECONDS, SILENCE_SECONDS).connection.close()
        with suppress(OSError):
            self._listener.close()
        self._entry.remove()
