"""What this plugin's questions about code return."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kundun.api import Finding, MemorySummary, Result, TaskSummary
from kundun_briefing.excerpts import Excerpt


class Neighbour(NamedTuple):
    target: str
    signature: str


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
