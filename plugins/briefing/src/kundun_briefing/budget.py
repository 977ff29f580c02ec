"""Count the characters of a reply while it is put together."""

import json
from collections.abc import Iterable, Sequence
from typing import TypeVar

from kundun.api import Project, Reply, fit, limits, to_json, to_reply

T = TypeVar("T")
SEPARATOR = len(", ")
SMALLEST_HANDOFF = 280
HANDOFF_TEXTS = ("summary", "nextSteps")


def characters_for(project: Project, tokens: int) -> int:
    characters = tokens * limits.CHARACTERS_PER_TOKEN
    return min(characters, limits.REPLY_CHARACTERS) if project.caller.is_mcp else characters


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

    def take_key(self, key: str, fraction: float) -> bool:
        """Pay for the key of a list, and return whether it fits."""
        return bool(self.take([{key: ()}], fraction))


def handoffs_within(handoffs: Sequence[Reply], room: int) -> list[Reply]:
    """Return as many as can be told in `room` characters. Short ones leave theirs to the long."""
    told = list(handoffs)
    while len(told) > 1 and sum(map(_smallest_size, told)) > room:
        told.pop()
    shortest_first = sorted(range(len(told)), key=lambda rank: len(to_json(told[rank])))
    for done, rank in enumerate(shortest_first):
        told[rank] = _cut(told[rank], room // (len(told) - done))
        room -= len(to_json(told[rank]))
    return told


def _smallest_size(handoff: Reply) -> int:
    return min(len(to_json(handoff)), SMALLEST_HANDOFF)


def _cut(handoff: Reply, room: int) -> Reply:
    """Shorten a hand-off's texts, and never what says whose it is."""
    texts = {key: handoff[key] for key in HANDOFF_TEXTS if key in handoff}
    labels = len(to_json(handoff)) - len(to_json(texts))
    cut = fit(texts, max(room - labels, SMALLEST_HANDOFF))
    return handoff | {key: cut[key] for key in texts}
