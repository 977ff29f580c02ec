"""The log: JSON lines in `.kundun/logs/`, which every process appends to.

A file is never renamed. Writers move on to a new name each day and each megabyte, so rotation
needs no lock and works while a reader holds a file open.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from kundun.api import KundunError, Project, mask_secrets, read_regular, to_json

Level = Literal["info", "warning", "error", "critical"]
FILE_BYTES = 1_000_000
KEPT_FILES = 30
MESSAGE_CHARACTERS = 8_000
UNNAMED_CLIENT = "Unnamed client"
NAME_PATTERN = "kundun-????-??-??-[0-9][0-9][0-9][0-9].log"


class Entry(NamedTuple):
    at: str
    level: Level
    source: str
    message: str

    def as_kept(self) -> "Entry":
        """Return it masked and then cut, since half of a secret is no longer recognised."""
        message = mask_secrets(self.message)[:MESSAGE_CHARACTERS]
        return self._replace(source=mask_secrets(self.source), message=message)


class Position(NamedTuple):
    """How far a reader has come."""

    file: str
    offset: int


class LogFiles:
    def __init__(self, project: Project) -> None:
        self._project = project

    def files(self) -> list[Path]:
        """Return the log files, oldest first."""
        return sorted(self._project.data_path("logs").glob(NAME_PATTERN))

    def append(self, entries: Sequence[Entry]) -> None:
        """Add entries in one write, so that no other process's line lands inside one."""
        lines = (to_json(entry.as_kept()._asdict()) + "\n" for entry in entries)
        with suppress(OSError, KundunError), open(self._current_file(), "ab", buffering=0) as file:
            file.write("".join(lines).encode(errors="replace"))

    def _current_file(self) -> Path:
        prefix = f"kundun-{self._project.timestamp()[:10]}-"
        files = self.files()
        today = [file for file in files if file.name.startswith(prefix)]
        number = int(today[-1].stem.removeprefix(prefix)) if today else 0
        if not today or today[-1].lstat().st_size >= FILE_BYTES:
            number += 1
            for old in files[: 1 - KEPT_FILES]:
                with suppress(OSError):
                    old.unlink()
        return self._project.data_path("logs", f"{prefix}{number:04}.log")

    def newest_first(self, before: Position) -> Iterator[Entry]:
        for file in reversed(self.files()):
            if file.name <= before.file:
                end = before.offset if file.name == before.file else None
                yield from _entries(reversed(_whole_lines(file)[:end].splitlines()))

    def end(self) -> Position:
        files = self.files()
        return Position(files[-1].name, len(_whole_lines(files[-1]))) if files else Position("", 0)

    def after(self, position: Position) -> tuple[list[Entry], Position]:
        """Return what was written since a position, oldest first, and the position behind it."""
        entries: list[Entry] = []
        for file in self.files():
            if file.name >= position.file:
                content = _whole_lines(file)
                start = position.offset if file.name == position.file else 0
                entries += _entries(content[start:].splitlines())
                position = Position(file.name, len(content))
        return entries, position


def day_of(file: Path) -> str:
    return file.name.removeprefix("kundun-")[:10]


def _whole_lines(file: Path) -> bytes:
    try:
        content, _ = read_regular(file, 4 * FILE_BYTES)
    except OSError:  # another process rotated it away, or it is no file of ours
        return b""
    return content[: content.rfind(b"\n") + 1]


def _entries(lines: Iterable[bytes]) -> Iterator[Entry]:
    for line in lines:
        with suppress(ValueError, TypeError, RecursionError):  # torn by a full disk, or edited
            entry = Entry(**json.loads(line))
            if all(isinstance(field, str) for field in entry):
                yield entry
