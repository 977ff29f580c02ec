"""Finding code that has left the place where it was anchored.

The likeliest places come first: the same name in another file, then another name in the same
file, then any file indexed since. Last comes edited code: the most similar definition that
has appeared since, or else one of the same name.
"""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from kundun.api import File, Location
from kundun_contracts.similarity import CodeWords, best_matches
from kundun_memory.anchors.matching import Code, TraceFinder, bare_name, is_near_in_length, name_of
from kundun_memory.anchors.twins import COMMON_NAME, without_twins
from kundun_memory.model import Anchor


class Search(NamedTuple):
    """Where the code is now, and whether unchanged. `ambiguous` means several equal matches."""

    location: Location | None = None
    same: bool = False
    ambiguous: bool = False


def find_moves(
    code: Code, searched_to: Mapping[Anchor, int], original: Callable[[Anchor], str | None]
) -> dict[Anchor, Search]:
    """Look for each anchor's code. No file up to its id in `searched_to` has a copy."""
    same_named = {anchor: without_twins(anchor, code.same_named(anchor)) for anchor in searched_to}
    copies = {anchor: _obvious_copies(code, anchor, same_named[anchor]) for anchor in searched_to}
    lost = {anchor: last for anchor, last in searched_to.items() if not copies[anchor]}
    candidates = _candidates(code, lost)
    searches = {}
    for anchor, named in same_named.items():
        new = without_twins(anchor, candidates.get(anchor, ()))
        if found := copies[anchor] or code.copies(anchor, new):
            searches[anchor] = _only_best(found, named.__contains__, same=True)
        else:
            searches[anchor] = _edited_copy(code, anchor, original(anchor), new, named)
    return searches


def _obvious_copies(code: Code, anchor: Anchor, same_named: Sequence[Location]) -> list[Location]:
    """Return unchanged copies of the same name or in the same file, however old they are."""
    namesakes = [other for other in same_named if name_of(other) == anchor.symbol]
    if COMMON_NAME not in anchor.twins and (copies := code.copies(anchor, namesakes)):
        return copies
    home = code.index.file(anchor.path)
    neighbours = code.parts_with_landmarks(anchor, [home] if home else [])
    return code.copies(anchor, without_twins(anchor, neighbours))


def _candidates(code: Code, searched_to: Mapping[Anchor, int]) -> dict[Anchor, list[Location]]:
    """Return the code that is worth comparing with each anchor's. Each part is read only once."""
    if not searched_to:
        return {}
    candidates: dict[Anchor, list[Location]] = {anchor: [] for anchor in searched_to}
    family_of = {anchor: _family(code, anchor.path) for anchor in searched_to}
    finder = TraceFinder(searched_to)
    for file in _files_since(code, searched_to):
        family = _family(code, file.path)
        due = {
            anchor
            for anchor in finder.anchors_in(code.index.text(file))
            if file.id > searched_to[anchor] and family_of[anchor] == family
            if _may_hold(anchor, file)
        }
        for part in (Location(file, None), *code.definitions_in(file)) if due else ():
            for anchor in due.intersection(finder.anchors_in(code.source(part))):
                if bool(anchor.symbol) == bool(part.symbol) and is_near_in_length(anchor, part):
                    candidates[anchor].append(part)
    return candidates


def _files_since(code: Code, searched_to: Mapping[Anchor, int]) -> list[File]:
    """Return the files that are new enough for any of some anchors, and of a fitting language."""
    homes = {anchor.path for anchor in searched_to}
    families = {_family(code, path) for path in homes}
    oldest_id = min(searched_to.values())
    earliest = min(anchor.anchored_at or "" for anchor in searched_to)
    return [
        file
        for file in code.index.files()
        if file.id > oldest_id and (file.path in homes or file.indexed_at >= earliest)
        if _family(code, file.path) in families
    ]


def _family(code: Code, path: str) -> str:
    language = code.languages.detect(path, "")
    return language.family if language else posixpath.splitext(path)[1].lower()


def _may_hold(anchor: Anchor, file: File) -> bool:
    """Whether the code can have moved here: not if the file is older than the anchor."""
    return file.path == anchor.path or file.indexed_at >= (anchor.anchored_at or "")


def _edited_copy(
    code: Code,
    anchor: Anchor,
    source: str | None,
    candidates: Sequence[Location],
    same_named: Sequence[Location],
) -> Search:
    """Find the code by its similarity to its original `source` or, failing that, by its name."""
    old = tuple(f"{twin}." for twin in anchor.twins)
    near = [other for other in candidates if source and not f"{other.target}.".startswith(old)]
    wanted = CodeWords.of(bare_name(anchor), source or "")
    edited = best_matches(wanted, ((other, code.words(other)) for other in near)) or [
        other for other in same_named if _could_be_edited_copy(code, anchor, other)
    ]
    return _only_best(edited, lambda other: name_of(other) == anchor.symbol, same=False)


def _could_be_edited_copy(code: Code, anchor: Anchor, location: Location) -> bool:
    """Whether a definition of the same name is the anchored code, moved and edited."""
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
    best = {other.target: other for other in [*filter(preferred, matches)] or matches}
    if len(best) != 1:
        return Search(ambiguous=bool(best))
    return Search(best.popitem()[1], same)
