"""Reading and writing memories."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kundun.api import MemorySummary, Restore, Span

# No definition has this name, so it brings the memories about a file and not those about its parts.
OUTSIDE_DEFINITIONS = "<top level>"


class MemoryRule(NamedTuple):
    """A memory that forbids a pattern or records a failed approach.

    `anchors` are pairs of a path and a qualified name, as they were when it was written.
    `provenance` is that of a `MemorySummary`: show it wherever you show the rule's words.
    """

    id: int
    type: str
    title: str
    content: str
    outcome: str | None
    forbid: str | None
    forbid_paths: Sequence[str]
    author: str | None
    anchors: Sequence[tuple[str, str | None]]
    provenance: str | None = None


class CommitRecord(NamedTuple):
    """A commit to remember. It replaces one of the same `key`, and `about` holds TARGETs."""

    title: str
    content: str
    key: str
    about: Sequence[str]


class Memories(ABC):
    @abstractmethod
    def exists(self, memory_id: int) -> bool: ...

    @abstractmethod
    def about(self, spans: Sequence[Span], *, with_commits: bool = True) -> Sequence[MemorySummary]:
        """Return the live memories that are anchored in some code, warnings first."""

    @abstractmethod
    def content(self, memory_id: int) -> str:
        """Return a memory's whole content, of which a summary may hold only the start."""

    @abstractmethod
    def most_important(self, limit: int, at_least: int) -> list[MemorySummary]: ...

    @abstractmethod
    def standing_rules(self, limit: int) -> list[MemorySummary]:
        """Return what holds for any work: rules, general conventions, and high importance."""

    @abstractmethod
    def bearing_on(self, prompt: str, limit: int) -> list[MemorySummary]:
        """Return the memories that clearly concern a prompt, the clearest first. Usually none."""

    @abstractmethod
    def rules(self) -> list[MemoryRule]:
        """Return the live rules. It reads the index only to follow a folder that has moved."""

    @abstractmethod
    def texts(self) -> dict[int, str]:
        """Return each live memory's title and content by its id, as a search provider gets them."""

    @abstractmethod
    def record_commit(self, commit: CommitRecord) -> None: ...

    @abstractmethod
    def restore(self, request: Restore) -> Mapping[str, int]:
        """Restore a snapshot's memories, unless that is done. Return their new ids by the old."""


class SharedMemory(NamedTuple):
    """A team memory. `text` is equal in every clone, and `id` is 0 for one that is not stored."""

    uid: str
    id: int
    type: str
    title: str
    author: str | None
    text: str


class TeamMemories(ABC):
    """Team memories as Markdown, for a plugin that carries them between clones."""

    @abstractmethod
    def shared(self) -> list[SharedMemory]: ...

    @abstractmethod
    def private_uids(self) -> list[str]: ...

    @abstractmethod
    def read(self, text: str) -> SharedMemory:
        """Check a memory's text and return it in its standard form. Raises KundunError."""

    @abstractmethod
    def apply(self, text: str, *, as_copy: bool = False) -> SharedMemory:
        """Store a text in place of the memory of its uid or, `as_copy`, beside it."""

    @abstractmethod
    def withdraw(self, uid: str) -> None:
        """Delete, recoverably, a memory that the team has deleted."""

    @abstractmethod
    def settle_keys(self) -> None:
        """Leave each key to one memory. Call it after the last `apply`, in its transaction."""
