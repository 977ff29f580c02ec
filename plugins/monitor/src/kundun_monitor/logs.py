"""`kundun logs`."""

import time
import typing
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

import attrs

from kundun.api import (
    Command,
    Host,
    Operation,
    Project,
    limit_param,
    offset_param,
    param,
    printable,
    to_json,
)
from kundun_monitor.logfiles import Entry, Level, LogFiles, Position

LEVELS = typing.get_args(Level)
FOLLOW_SECONDS = 0.3


def _folded(text: str) -> str:
    """Return text in which `search_code` is found as pages write it too: "Search code"."""
    return text.casefold().replace("_", " ")


@attrs.frozen(kw_only=True)
class LogParameters:
    level: Level = param("info", help="The least severe level to show.")
    query: str = param("", help="Only lines that hold this text, in any case.", max_length=500)
    limit: int = limit_param(100)
    offset: int = offset_param()

    def matches(self, entry: Entry) -> bool:
        is_severe_enough = entry.level in LEVELS[LEVELS.index(self.level) :]
        text = f"{entry.source} {entry.message}"
        return is_severe_enough and _folded(self.query) in _folded(text)


@attrs.frozen(kw_only=True)
class CommandParameters(LogParameters):
    follow: bool = param(False, help="Keep printing new lines. With --json, one object a line.")


class Logs(NamedTuple):
    """A page of log entries, newest first."""

    logs: list[Entry]
    next_offset: int | None = None


def _latest(files: LogFiles, before: Position, given: LogParameters) -> Logs:
    matching = filter(given.matches, files.newest_first(before))
    entries = list(islice(islice(matching, given.offset, None), given.limit))
    return Logs(entries, given.offset + len(entries) if next(matching, None) else None)


def get_logs(project: Project, given: LogParameters) -> Logs:
    files = LogFiles(project)
    return _latest(files, files.end(), given)


def show_logs(host: Host, given: CommandParameters) -> Logs:
    if not given.follow:
        return get_logs(host.project(), given)
    files = LogFiles(host.project())
    position = files.end()
    entries: Iterable[Entry] = reversed(_latest(files, position, given).logs)
    while True:
        for entry in filter(given.matches, entries):
            line = to_json(entry._asdict()) if host.wants_json else _line(entry)
            print(printable(line), flush=True)
        time.sleep(FOLLOW_SECONDS)
        entries, position = files.after(position)


def _line(entry: Entry) -> str:
    message = entry.message.replace("\n", "\n    ")
    return f"{entry.at} {entry.level.upper():8} {entry.source}: {message}"


def render(result: Logs) -> str:
    return "\n".join(map(_line, reversed(result.logs))) or "The log has no such line."


OPERATIONS: list[Operation[Any, Any] | Command[Any, Any]] = [
    Operation(
        name="get_logs",
        summary="Read the log of every process on this project, newest line first.",
        parameters=LogParameters,
        run=get_logs,
        paged="logs",
        works_with_broken_config=True,
    ),
    Command(
        command="logs",
        summary="Show the log of every process on this project.",
        parameters=CommandParameters,
        run=show_logs,
        render=render,
    ),
]
