"""The knowledge that other tools keep: how a plugin reads it, and what others may ask about it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from kundun.api import Project


class Note(NamedTuple):
    """What becomes a memory. `key` is unique in its source, and stays when the note is edited.

    `line` is where it starts in its file. A long note is divided at its Markdown headings.
    """

    key: str
    title: str
    text: str
    type: str = "user_note"
    tags: Sequence[str] = ()
    line: int = 1


class Comment(NamedTuple):
    at: str
    text: str
    by: str | None = None


class Issue(NamedTuple):
    """What becomes a task. It names other issues by their `key`, and its times are ISO 8601.

    One that `is_deleted` archives its task, and makes none.
    """

    key: str
    title: str
    description: str = ""
    status: str = "pending"
    priority: str = "medium"
    parent: str | None = None
    blocked_by: Sequence[str] = ()
    related_files: Sequence[str] = ()
    comments: Sequence[Comment] = ()
    created_at: str = ""
    updated_at: str = ""
    completed_at: str = ""
    is_deleted: bool = False
    line: int = 1


class Unreadable(NamedTuple):
    """A line that a reader has to leave out. The reason must not quote it."""

    line: int
    reason: str


class SourceFile(NamedTuple):
    """`path` is for people: from the project's root, or from `~`. `text` has LF line ends."""

    path: str
    text: str


class KnowledgeSource(NamedTuple):
    """Another tool's notes or issues, as `kundun import --from NAME` takes them.

    places:   the files or folders where the tool would keep them for a project. They may be absent.
    files:    a glob that picks the files in a folder, in any letter case.
    read:     yields what one file holds. It need not mask secrets, or keep to any size.
    in_place: its files are Markdown, and also count as documents with no import.
    advice:   what to do when there is nothing in its places.
    """

    name: str
    title: str
    places: Callable[[Project], Iterable[Path]]
    files: str
    read: Callable[[SourceFile], Iterable[Note | Issue | Unreadable]]
    in_place: bool = False
    advice: str = "Name the file or folder after the source."


class Importable(NamedTuple):
    """How much a source holds. `pending` counts what is new or edited since the last import."""

    name: str
    title: str
    notes: int
    issues: int
    pending: int
    command: str


class NoteText(NamedTuple):
    """The masked Markdown of a note, and its file's time in seconds since the epoch.

    `line` is set where the text is only a part of its file, and `is_imported` where memories
    say the same.
    """

    path: str
    text: str
    written_at: float
    line: int | None = None
    is_imported: bool = False


class OtherTools(ABC):
    @abstractmethod
    def suggest_imports(self) -> list[str]:
        """Return a sentence for each source that has something to import. It creates nothing."""

    @abstractmethod
    def in_place(self) -> list[NoteText]:
        """Return the files of notes that count as documents, as they are on disk now."""
