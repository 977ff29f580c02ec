"""Count the characters of a reply while it is put together."""

import json
from collections.abc import Iterable
from typing import TypeVar

from kundun.api import to_reply

T = TypeVar("T")
SEPARATOR = len(", ")


def cost(item: object) -> int:
    """Return what an item adds to a reply in its longest form, which is that of `--json`."""
    return len(json.dumps(to_reply(item), ensure_ascii=False)) + SEPARATOR


class Budget:
    def __init__(self, characters: int) -> None:
        self.whole = self.left = characters

    def share(self, fraction: float) -> int:
        """Return a fraction of the whole, or what is left if that is less."""
        return min(self.left, int(self.whole * fraction))

    def take(self, items: Iterable[T], fraction: float) -> list[T]:
        """Pay for those items that fit in a part of the whole, earlier ones first."""
        floor, taken = self.left - self.share(fraction), []
        for item in items:
            if (left := self.left - cost(item)) >= floor:
                self.left = left
                taken.append(item)
        return taken
