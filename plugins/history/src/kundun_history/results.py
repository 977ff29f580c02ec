"""What `kundun why` returns."""

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import MemorySummary


class PastCommit(NamedTuple):
    """`change` is `added`, `changed`, `moved` or `removed`. `was` is the TARGET before a move."""

    sha: str
    subject: str
    date: str
    reverted: bool
    change: str
    was: str | None = None
    body: str = ""


class CoChangedFile(NamedTuple):
    """A file that changed with the code, in so many commits."""

    relative_path: str
    commits: int


class Explanation(NamedTuple):
    target: str
    commits: Sequence[PastCommit]
    changes_with: Sequence[CoChangedFile]
    related_memories: Sequence[MemorySummary]
