"""What `check` and the git hook return."""

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import Violation
from kundun_contracts.formats import Format
from kundun_contracts.guard import Verdict


class Presentation(NamedTuple):
    """How a verdict is printed. `notes` go before its last line, and `room` is in characters."""

    format: Format = "text"
    is_strict: bool = False
    notes: Sequence[str] = ()
    room: int | None = None


class Report(Verdict, frozen=True):
    _presentation: Presentation = Presentation()

    @property
    def presentation(self) -> Presentation:
        return self._presentation

    def exit_code(self) -> int:
        if self._presentation.is_strict and self.failed_plugins:
            return 1
        failing = ("violation", "broken") if self._presentation.is_strict else ("violation",)
        return int(any(remark.tier in failing for remark in self.remarks()))


class CommitVerdict(NamedTuple):
    violations: Sequence[Violation]
    notes: Sequence[str] = ()
