"""What this plugin's questions about code return."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kundun.api import Finding, MemorySummary, Result, TaskSummary, count_of
from kundun_briefing.excerpts import Excerpt


class Neighbour(NamedTuple):
    target: str
    signature: str


class Calls(NamedTuple):
    """The names of what calls a function, and of what it calls. Neither list need be whole."""

    symbol: str
    relative_path: str
    callers: Sequence[str]
    callees: Sequence[str]

    def rendered(self) -> str:
        callers = f"; called by {', '.join(self.callers)}" if self.callers else ""
        callees = f"; calls {', '.join(self.callees)}" if self.callees else ""
        return f"{self.symbol} in {self.relative_path.rpartition('/')[2]}{callers}{callees}"


class Folder(NamedTuple):
    """`holds` are its largest subfolders."""

    path: str
    files: int
    kind: str
    holds: Sequence[str] = ()

    def rendered(self) -> str:
        size = f"{self.path} ({count_of(self.files, 'file')}, {self.kind})"
        return f"{size}: {', '.join(self.holds)}" if self.holds else size


class Context(Result, frozen=True, kw_only=True):
    confidence: Literal["high", "low"]
    code: Sequence[Excerpt] = ()
    neighbours: Sequence[Neighbour] = ()
    memories: Sequence[MemorySummary] = ()
    tasks: Sequence[TaskSummary] = ()
    read_next: Sequence[str] = ()


class FileFacts(NamedTuple):
    relative_path: str
    language: str | None
    role: str
    size_bytes: int
    line_count: int
    importance_score: float
    last_modified_at: str


class OutlineEntry(NamedTuple):
    name: str
    kind: str
    start_line: int
    end_line: int
    signature: str = ""
    parent_symbol: str = ""


class ShownChunk(NamedTuple):
    start_line: int
    end_line: int
    content: str
    symbol: str | None = None


class FileContext(Result, frozen=True, kw_only=True, omit_defaults=True):
    file: FileFacts
    symbols: Sequence[OutlineEntry]
    chunks: Sequence[ShownChunk]
    related_memories: Sequence[MemorySummary]
    related_tasks: Sequence[TaskSummary]
    diagnostics: Sequence[Finding]
    total: int | None = None
    next_offset: int | None = None
