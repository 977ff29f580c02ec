"""Offer a command line to the project's running server, and play back what it printed."""

from __future__ import annotations

import io
import os
import sys
import time

from kundun.cli.forwarding import DECLINED, FINISHED, READ, WRITING
from kundun.cli.forwarding.registry import ROOT_VARIABLE, Entry, entries_around
from kundun.cli.progress import progress_bar
from kundun.system.console import INTERRUPTED, PIPE_CLOSED, Console, discard_output, write_utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kundun.cli.forwarding.channel import Channel

HANDSHAKE_SECONDS = 0.2
ALL_HANDSHAKES_SECONDS = 0.5
SILENCE_SECONDS = 1.5  # a working server sends several heartbeats in this time
LOCAL_VARIABLES = ("KUNDUN_NO_SERVER", "KUNDUN_DEBUG", "_KUNDUN_COMPLETE")
PRINTED_BY_CLICK = ("-h", "--help", "--version")
ROOT_OPTION = "--project-root"
LOST_CAUSE = "The project's server stopped answering, so this may or may not have been saved."
LOST_FIX = "Look for it before you repeat the command."


def forward(arguments: list[str]) -> int | None:
    """Return the command's exit code, or None if this process must run it."""
    wants_help = any(argument.startswith(PRINTED_BY_CLICK) for argument in arguments)
    if wants_help or any(map(os.environ.get, LOCAL_VARIABLES)):
        return None
    try:
        channel = _first_to_answer(likely_root(arguments))
        return None if channel is None else _Exchange(channel, arguments).run()
    except KeyboardInterrupt:
        Console().echo("", err=True)  # as click does
        return INTERRUPTED
    except BrokenPipeError:
        discard_output()
        return PIPE_CLOSED


def likely_root(arguments: list[str]) -> str:
    """Return a folder in the project, as far as that can be told before anything is loaded."""
    named = os.environ.get(ROOT_VARIABLE)
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if before == ROOT_OPTION or argument.startswith(f"{ROOT_OPTION}="):
            named = argument.removeprefix(f"{ROOT_OPTION}=")
    return os.path.expanduser(named or os.curdir)


def _first_to_answer(start: str) -> Channel | None:
    try:
        entries = entries_around(start)
    except (OSError, ValueError):
        return None
    deadline = time.monotonic() + ALL_HANDSHAKES_SECONDS
    for entry in entries:
        if time.monotonic() < deadline and (channel := handshake(entry)):
            return channel
    return None


def handshake(entry: Entry) -> Channel | None:
    """Return a channel to a server that is ready. The entry of one that is dead is removed."""
    from kundun.cli.forwarding.channel import CONNECTION_ERRORS, connect

    channel = None
    try:
        own, expected = entry.tokens()
        channel = connect(entry.address, HANDSHAKE_SECONDS, SILENCE_SECONDS)
        channel.connection.send_bytes(own)
        if channel.receive_bytes(HANDSHAKE_SECONDS) == expected:
            return channel
    except (ConnectionRefusedError, FileNotFoundError):
        entry.remove()
    except CONNECTION_ERRORS:
        pass
    if channel:
        channel.connection.close()
    return None


class _Exchange:
    """One command in a server. Nothing is printed before it ends, so it can be given up."""

    def __init__(self, channel: Channel, arguments: list[str]) -> None:
        self._channel = channel
        self._arguments = arguments
        self._console = Console()
        self._input: bytes | None = None
        self._may_have_written = False

    def run(self) -> int | None:
        from kundun.cli.forwarding.channel import CONNECTION_ERRORS

        write_utf8()
        try:
            result = self._await_result()
        except CONNECTION_ERRORS:
            result = self._lost_write() if self._may_have_written else None
        finally:
            self._channel.connection.close()
        if result is None:
            if self._input is not None:
                sys.stdin = io.TextIOWrapper(io.BytesIO(self._input))
            return None
        code, output = result
        for text, err in output:
            self._console.echo(text, err=err, end="")
        return code

    def _await_result(self) -> tuple[int, list[tuple[str, bool]]] | None:
        channel, show_progress = self._channel, progress_bar()
        channel.send(self._arguments, os.getcwd(), os.environ.get(ROOT_VARIABLE))
        while True:
            kind, *details = channel.receive(SILENCE_SECONDS)
            if kind == FINISHED:
                code, output = details
                return code, output
            if kind == DECLINED:
                return None
            if kind == READ:
                data = self._console.read(*details)
                self._input = (self._input or b"") + data
                channel.send(data)
            elif kind == WRITING:
                self._may_have_written = True
                channel.send()
            elif details and show_progress:
                show_progress(*details)

    def _lost_write(self) -> tuple[int, list[tuple[str, bool]]]:
        """Return the exit code and the output for a write whose outcome is not known."""
        import json

        from kundun.values.errors import KundunError

        failure = KundunError(LOST_CAUSE, LOST_FIX, code="server_lost")
        output = [(f"kundun: {failure}\n", True)]
        if "--json" in self._arguments:
            output.append((f"{json.dumps(failure.reply())}\n", False))
        return failure.exit_code, output
