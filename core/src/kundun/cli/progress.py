"""A progress bar on a terminal."""

import sys
import time

from kundun.system.console import Console

WIDTH = 30
QUIET_SECONDS = 0.3  # quick work shows no bar


def progress_bar() -> "ProgressBar | None":
    """Return a bar, if a person sees standard error."""
    return ProgressBar() if sys.stderr and sys.stderr.isatty() else None


class ProgressBar:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._shown = 0

    def __call__(self, done: int, total: int, message: str) -> None:
        line = ""
        if done < total and time.monotonic() - self._started > QUIET_SECONDS:
            filled = WIDTH * done // total
            line = f"{message} [{'#' * filled}{'-' * (WIDTH - filled)}] {done:,} of {total:,}"
        if line or self._shown:
            Console().echo(f"\r{line.ljust(self._shown)}\r", err=True, end="")
        self._shown = len(line)
