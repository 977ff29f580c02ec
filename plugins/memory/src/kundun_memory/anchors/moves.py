"""Finding code that has left the place where it was anchored."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from kundun.api import File, Location
from kundun_memory.anchors.likeness import Code, length_of, name_of
from kundun_memory.model import Anchor

MAX_PARSED = 100
MAX_TWINS = 20
COMMON_NAME = "*"  # in place of the twins that are too many to list


class Search(NamedTuple):
    """Where the code is now, and whether unchanged. `contested` means several equal matches."""

    location: Location | None = None
    same: bool = False
    contested: bool = False


def twins_of(code: Code, anchor: Anchor, location: Location) -> tuple[str, ...]:
    """What a later search could mistake for this code: by name in its own file, else by target."""
    own = location.file
    namesakes = [one for one in code.namesakes(anchor) if one.target != location.target]
    neighbours = code.definitions_in(own) if anchor.symbol else []
    others = [one for one in neighbours if one.target != location.target] + namesakes
    copies = _copies(code, anchor, others)
    alike = [one for one in namesakes if name_of(one) == anchor.symbol or one.file == own]
    named = [name_of(one) if one.file == own else one.target for one in copies + alike]
    twins = tuple(dict.fromkeys(filter(None, named)))
    return (
        twins if len(twins) <= MAX_TWINS else (*twins[: min(len(copies), MAX_TWINS)], COMMON_NAME)
    )


def find_moves(code: Code, searched_to: Mapping[Anchor, int]) -> dict[Anchor, Search]:
    """Look for each anchor's code, in one pass over the files above the id it was searched to."""
    if not searched_to:
        return {}
    candidates: dict[Anchor, list[Location]] = {anchor: [] for anchor in searched_to}
    families = {anchor: _family(code, anchor.path) for anchor in searched_to}
    oldest = min(searched_to.values())
    for file in (file for file in code.index.files() if file.id > oldest):
        family = _family(code, file.path)
        seekers = [
            anchor
            for anchor, last in searched_to.items()
            if file.id > last and families[anchor] == family and _may_hold(anchor, file)
        ]
        text = code.index.text(file) if seekers else ""
        for anchor in seekers:
            if all(word in text for word in anchor.landmarks):
                inside = code.definitions_in(file) if anchor.symbol else [Location(file, None)]
                candidates[anchor] += inside
    return {anchor: _choose(code, anchor, found) for anchor, found in candidates.items()}


def _family(code: Code, path: str) -> str:
    language = code.languages.detect(path, "")
    return language.family if language else posixpath.splitext(path)[1].lower()


def _may_hold(anchor: Anchor, file: File) -> bool:
    """Code cannot have moved into a file that is as it was when the anchor was made."""
    return file.path == anchor.path or file.indexed_at >= (anchor.anchored_at or "")


def _choose(code: Code, anchor: Anchor, candidates: Sequence[Location]) -> Search:
    def is_new(location: Location) -> bool:
        return location.target not in anchor.twins and name_of(location) not in anchor.twins

    namesakes = [one for one in code.namesakes(anchor) if is_new(one)]
    # The very same name and body is the same code, however long it has been indexed.
    exact = [one for one in namesakes if name_of(one) == anchor.symbol]
    if COMMON_NAME in anchor.twins:
        exact = [one for one in exact if _may_hold(anchor, one.file)]
    copies = _copies(code, anchor, exact) or _copies(code, anchor, [*filter(is_new, candidates)])
    if copies:
        return _only_best(copies, lambda one: one in namesakes, same=True)
    heirs = [one for one in namesakes if _could_be_heir(code, anchor, one)]
    return _only_best(heirs, lambda one: name_of(one) == anchor.symbol, same=False)


def _copies(code: Code, anchor: Anchor, locations: Sequence[Location]) -> list[Location]:
    likely = [one for one in dict.fromkeys(locations) if code.could_be_same(anchor, one)]
    likely.sort(key=lambda one: (one.file.path != anchor.path, abs(length_of(one) - anchor.lines)))
    return [one for one in likely[:MAX_PARSED] if code.is_same(anchor, one)]


def _could_be_heir(code: Code, anchor: Anchor, location: Location) -> bool:
    """Whether a namesake with another body is the anchored code, moved and edited."""
    if COMMON_NAME in anchor.twins or not _may_hold(anchor, location.file):
        return False
    if _family(code, location.file.path) != _family(code, anchor.path):
        return False
    stayed_in_file = location.file.path == anchor.path
    resembles = code.shared_landmarks(anchor, location) * 3 >= len(anchor.landmarks)
    return resembles and (stayed_in_file or name_of(location) == anchor.symbol)


def _only_best(
    matches: Sequence[Location], preferred: Callable[[Location], bool], *, same: bool
) -> Search:
    best = {one.target: one for one in [*filter(preferred, matches)] or matches}
    if len(best) != 1:
        return Search(contested=bool(best))
    return Search(best.popitem()[1], same)
