"""What the git hook returns."""

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import Violation


class CommitVerdict(NamedTuple):
    violations: Sequence[Violation]
    notes: Sequence[str] = ()
