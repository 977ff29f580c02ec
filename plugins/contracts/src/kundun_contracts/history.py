"""What past commits say about files."""

from abc import ABC, abstractmethod
from collections.abc import Mapping


class History(ABC):
    """Both methods return scores by path, and nothing where there is no repository."""

    @abstractmethod
    def changed_with_words(self, text: str) -> Mapping[str, float]:
        """Score files by the commits that changed them and whose messages resemble a text."""

    @abstractmethod
    def activity(self) -> Mapping[str, float]:
        """Score files by how many commits changed them. A recent commit counts more."""
