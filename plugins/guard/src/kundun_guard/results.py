"""What a check returns."""

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import CheckResult, Violation


class Verdict(CheckResult, frozen=True):
    files_checked: int = 0


class CommitVerdict(NamedTuple):
    violations: Sequence[Violation]
    notes: Sequence[str] = ()
