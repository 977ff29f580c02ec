"""A progress bar on a terminal."""

import time

import click

WIDTH = 30
QUIET_SECONDS = 0.3  # quick work shows no bar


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
            click.echo(f"\r{line.ljust(self._shown)}\r", nl=False, err=True)
        self._shown = len(line)
