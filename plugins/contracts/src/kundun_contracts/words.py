"""A quick way to find the files that hold a word."""

from abc import ABC, abstractmethod
from collections.abc import Set


class WordIndex(ABC):
    @abstractmethod
    def files_holding(self, word: str) -> Set[int] | None:
        """Return the ids of the files that may hold an identifier as a whole word.

        It may name too many files and never too few. None means that any file may hold it.
        """

    @abstractmethod
    def files_naming(self, name: str, most: int) -> Set[int] | None:
        """Return the ids of the files that hold a name in any style, as `a_b` and `aB` are one.

        A plain word also counts as a part of a longer name, and with another ending. None means
        that the name is too common: more than `most` files hold it, or it is not indexed.
        """
