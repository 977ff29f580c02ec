"""What past commits say about files."""

from abc import ABC, abstractmethod
from collections.abc import Mapping


class History(ABC):
    @abstractmethod
    def changed_with_words(self, text: str) -> Mapping[str, float]:
        """Score paths by the commits that changed them and whose messages resemble a text."""
