"""A command's standard streams."""

import io
import os
import sys

# The exit codes that do not come from a `KundunError`
INTERRUPTED = 130
PIPE_CLOSED = 141


class Console:
    """Those of this process. A command that a server runs has those of its client instead."""

    def echo(self, text: str, *, err: bool = False, end: str = "\n") -> None:
        if stream := sys.stderr if err else sys.stdout:  # a windowed program has neither
            stream.write(text + end)
            stream.flush()

    def read(self, limit: int) -> bytes:
        """Return standard input, up to its end or to `limit` bytes."""
        return sys.stdin.buffer.read(limit)


def write_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def discard_output() -> None:
    """Keep Python from complaining at its exit that nobody reads standard output any more."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
