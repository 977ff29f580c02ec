"""Reading a source's files into notes and issues, and naming what cannot be read."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

import attrs

from kundun.api import Project, decode, read_regular
from kundun_contracts.sources import Issue, KnowledgeSource, Note, SourceFile, Unreadable
from kundun_memory.model import digest
from kundun_memory.sources.files import Paths
from kundun_memory.sources.ledger import Imported
from kundun_memory.sources.parts import parts_of

FILE_BYTES = 100_000_000
T = TypeVar("T", Note, Issue)


@attrs.frozen
class Found(Generic[T]):
    """A note or an issue, with its file. `path` is that file as it is shown."""

    item: T
    file: Path
    path: str
    written_at: float

    @property
    def key(self) -> str:
        """What the ledger knows it by: a hash, since a heading or a name may hold a secret."""
        return digest(ascii(self.item.key))

    @property
    def original(self) -> str:
        """A hash of what it says, wherever it stands."""
        return digest(ascii(self.item._replace(key="", line=0)))

    def as_imported(self, uid: str = "", stored: str = "") -> Imported:
        return Imported(self.key, self.path, self.written_at, self.original, uid, stored)

    def is_pending(self, imported: Mapping[str, Imported]) -> bool:
        row = imported.get(self.key)
        return row is None or row.original != self.original


class Reading:
    """All that some files of a source hold. Of two with one key, the later counts."""

    def __init__(
        self,
        project: Project,
        source: KnowledgeSource,
        files: Iterable[Path],
        imported: Mapping[str, Imported],
    ) -> None:
        self.notes: dict[str, Found[Note]] = {}
        self.issues: dict[str, Found[Issue]] = {}
        self.skipped: list[dict[str, Any]] = []
        paths = Paths(project)
        for file in files:
            self._read(source, file, paths.shown(file))
        self._settle_issues(imported)

    def skip(self, path: str, line: int | None, reason: str) -> None:
        self.skipped.append({"file": path, **({"line": line} if line else {}), "reason": reason})

    def _read(self, source: KnowledgeSource, file: Path, path: str) -> None:
        try:
            raw, status = read_regular(file, FILE_BYTES)
        except OSError as error:
            reason = "It is a link" if os.path.islink(file) else error.strerror
            self.skip(path, None, f"It cannot be read. {reason}.")
            return
        for item in source.read(SourceFile(path, decode(raw))):
            if isinstance(item, Unreadable):
                self.skip(path, *item)
            elif isinstance(item, Issue):
                issue = Found(item, file, path, status.st_mtime)
                self.issues[issue.key] = issue
            else:
                for part in parts_of(item, spans_lines=source.in_place):
                    note = Found(part, file, path, status.st_mtime)
                    self.notes[note.key] = note

    def _settle_issues(self, imported: Mapping[str, Imported]) -> None:
        """Leave out deleted issues that have no task, and the links that lead to none.

        An issue then counts as edited when one that it waits for arrives.
        """
        issues = {
            key: found
            for key, found in self.issues.items()
            if key in imported or not found.item.is_deleted
        }

        def exists(name: str | None) -> bool:
            key = digest(ascii(name))
            return key in issues or key in imported

        self.issues = {
            key: attrs.evolve(
                found,
                item=found.item._replace(
                    parent=found.item.parent if exists(found.item.parent) else None,
                    blocked_by=list(filter(exists, found.item.blocked_by)),
                ),
            )
            for key, found in issues.items()
        }
