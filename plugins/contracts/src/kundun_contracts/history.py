"""What past commits say about files."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple


class CoChange(NamedTuple):
    """The file `path` was in `together` of the latest `commits` of the file `changed`.

    closeness: that share from 0 to 1, where later and smaller commits count for more.
    """

    path: str
    changed: str
    together: int
    commits: int
    closeness: float


class Activity(NamedTuple):
    """How many commits changed a file. `age` counts the project's commits since the last one."""

    commits: int
    age: int


class History(ABC):
    @abstractmethod
    def changed_with_words(self, text: str) -> Mapping[str, float]:
        """Score paths by the commits that changed them and whose messages resemble a text."""

    @abstractmethod
    def co_changes(self, paths: Collection[str]) -> Sequence[CoChange]:
        """Pair each of some files with every other that was in its latest commits.

        The most frequent pairs come first. The other file may be gone by now.
        """

    @abstractmethod
    def activity(self, paths: Collection[str]) -> Mapping[str, Activity]:
        """Return the activity of those of some files that any commit changed."""
