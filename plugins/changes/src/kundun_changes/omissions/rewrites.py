"""What an edit replaced within its lines, which other files may need replaced too."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from kundun_changes.omissions.names import NAME

TOKEN = re.compile(r"\w+|\S")
MOST_LINES = 40
LEAST_LIKENESS = 0.45  # the share of tokens that a line keeps when it is rewritten
TOKENS_BEFORE = 2
MOST_TOKENS = 4


class Rewrite(NamedTuple):
    """Some replaced tokens and what replaced them. `phrase` has their neighbours too."""

    old: str
    new: str
    phrase: str

    @property
    def is_rename(self) -> bool:
        return bool(NAME.fullmatch(self.old) and NAME.fullmatch(self.new))


def rewrites_of(removed: Sequence[str], added: Sequence[str]) -> Iterator[Rewrite]:
    """Compare each removed line with the added one that is most like it."""
    successors = {frozenset(TOKEN.findall(line)): line for line in added[:MOST_LINES]}
    for line in removed[:MOST_LINES] if successors else ():
        own = frozenset(TOKEN.findall(line))
        likeness = {other: len(own & other) / len(own | other) for other in successors}
        nearest = max(likeness, key=likeness.__getitem__)
        if likeness[nearest] >= LEAST_LIKENESS:
            yield from _differences(line, successors[nearest])


def _differences(before: str, after: str) -> Iterator[Rewrite]:
    places = list(TOKEN.finditer(before))
    old, new = [place[0] for place in places], TOKEN.findall(after)
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for step, start, end, new_start, new_end in steps:
        if step != "equal":
            around = places[max(0, start - TOKENS_BEFORE) : min(end, start + MOST_TOKENS) + 1]
            phrase = before[around[0].start() : around[-1].end()]
            yield Rewrite(" ".join(old[start:end]), " ".join(new[new_start:new_end]), phrase)
