"""A quick way to find the files that hold a word."""

from abc import ABC, abstractmethod
from collections.abc import Set


class WordIndex(ABC):
    @abstractmethod
    def files_holding(self, word: str) -> Set[int] | None:
        """Return the ids of the files that may hold an identifier as a whole word.

        It may name too many files and never too few. None means that any file may hold it.
        """
