"""The items that sections contribute. Their fields are reply keys."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from kundun.declarations.rules import Severity


class Record(Struct, frozen=True, kw_only=True, rename="camel", omit_defaults=True):
    """The base of an item. A field that holds its default is left out of replies."""


class AnchorSummary(Record, frozen=True):
    """The code that a memory is about. `was` is its former TARGET, once it has moved."""

    relative_path: str
    symbol: str | None
    status: str
    relation: str | None = None
    was: str | None = None


class MemorySummary(Record, frozen=True, kw_only=True):
    """A memory in brief. Show its `provenance` wherever you show its words.

    That is set if they came with the repository, and is one line: `from the team, by Ana`.
    """

    id: int
    type: str
    title: str
    content: str = ""
    importance: int | None = None
    outcome: str | None = None
    stale: bool = False
    author: str | None = None
    provenance: str | None = None
    anchors: Sequence[AnchorSummary] = ()

    @property
    def is_warning(self) -> bool:
        return self.type == "risk" or self.outcome == "failed"


class TaskSummary(Record, frozen=True):
    """A task in brief."""

    id: int
    title: str
    status: str
    priority: str
    open_blockers: Sequence[int] = ()
    last_note: str = ""


class Finding(Record, frozen=True, kw_only=True):
    """A diagnostics finding. `source` is its line, and `symbol` the definition it is in."""

    relative_path: str
    line: int
    column: int | None = None
    severity: Severity
    code: str
    message: str
    source: str | None = None
    symbol: str | None = None
    id: int | None = None
    resolved_at: str | None = None


class Violation(Record, frozen=True, kw_only=True):
    """A line that fails `kundun check`. Our own `kind`s are `rule` and `failed_approach`."""

    memory_id: int | None = None
    title: str
    kind: str
    relative_path: str
    line: int
    source: str
    reason: str
    provenance: str | None = None  # of the title and the reason, as in `MemorySummary`


class DanglingReference(Record, frozen=True):
    """A use of a definition that a change removes. `target` is that one, as `path::name`."""

    relative_path: str
    line: int
    symbol: str | None
    kind: str
    certainty: str
    target: str
    source: str = ""  # its line, which the verdict fills in


class Mention(Record, frozen=True):
    """A line that still holds the name of `target`, a definition that a change removes."""

    relative_path: str
    line: int
    target: str
    text: str


class BrokenCall(Record, frozen=True):
    """A call that does not fit the signature of `target`. `symbol` holds the call.

    It is no proof if its `certainty` is `likely`: it may mean another function.
    """

    relative_path: str
    line: int
    symbol: str | None
    target: str
    reason: str
    source: str = ""  # its line, which the verdict fills in
    certainty: str = "exact"


class Breakage(Record, frozen=True, kw_only=True):
    """Something that a change provably broke, other than a dangling reference or a broken call."""

    kind: str
    relative_path: str
    line: int
    message: str
    source: str = ""  # its line, which the verdict fills in


class Omission(Record, frozen=True, kw_only=True):
    """A file that a change probably should have touched. It is a guess, with its reason."""

    relative_path: str
    line: int | None = None
    reason: str


class Unjudged(Record, frozen=True):
    """A changed file of which a verdict cannot say that it breaks nothing."""

    relative_path: str
    reason: str


class Drift(Record, frozen=True):
    """A document's line that names something which is gone. `now` is its new TARGET, if known."""

    relative_path: str
    line: int
    name: str
    now: str | None = None


class CodeMatch(Record, frozen=True):
    """A search result. `signals` names the parts of the score, on request."""

    relative_path: str
    start_line: int
    end_line: int
    symbol: str | None = None
    score: float | None = None
    snippet: str = ""
    signals: Mapping[str, float] | None = None


class Component(Record, frozen=True):
    """The measured state of one part of Kundun."""

    status: Literal["ok", "warning", "error"]
    detail: str


class Problem(Record, frozen=True):
    """A fault that `kundun doctor` reports. `mend` is the reply key for its fix."""

    area: str
    problem: str
    mend: str
    fixed: bool = False
