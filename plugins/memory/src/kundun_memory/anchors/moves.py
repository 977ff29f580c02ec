"""Finding code that has left the place where it was anchored.

The likeliest places come first: the same name in another file, then another name in the same
file, then any file indexed since. Last comes edited code: the most similar definition that
has appeared since, or else one of the same name.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from kundun.api import File, Location
from kundun_contracts.similarity import SIMILAR, CodeWords, best_matches
from kundun_memory.anchors.matching import Code, bare_name, has_traces_of, length_of, name_of
from kundun_memory.model import Anchor

MAX_PARSED = 40
MAX_TWINS = 20
MAX_NEIGHBOURS = 60
LOOKALIKE = SIMILAR - 0.1  # a small edit could make it pass for the anchored code
COMMON_NAME = "*"  # in place of the twins that are too many to list


class Search(NamedTuple):
    """Where the code is now, and whether unchanged. `ambiguous` means several equal matches."""

    location: Location | None = None
    same: bool = False
    ambiguous: bool = False


def twins_of(code: Code, anchor: Anchor, location: Location) -> tuple[str, ...]:
    """Return what a later search could mistake for this code: names in its file, and paths.

    Copies under another name are looked for in its folder, and where the same names are used.
    """
    own = location.file
    same_named = code.same_named(anchor)
    alike = [other for other in same_named if name_of(other) == anchor.symbol or other.file == own]
    files = dict.fromkeys([*_neighbours(code, own), *_files_using_same_names(code, anchor, own)])
    others = [*same_named, *_inside(code, anchor, files)]
    copies = _copies(code, anchor, [other for other in others if other.target != location.target])
    labels = (
        name_of(other) if other.file == own else other.file.path
        for other in copies + alike
        if other.target != location.target
    )
    twins = tuple(dict.fromkeys(filter(None, labels)))
    if len(twins) > MAX_TWINS:
        twins = (*twins[: min(len(copies), MAX_TWINS)], COMMON_NAME)
    similar = _similar_twins(code, attrs.evolve(anchor, twins=twins), location, files)
    return tuple(dict.fromkeys((*twins, *similar, *_users_in_file(code, location))))


def _users_in_file(code: Code, location: Location) -> list[str]:
    """Return the TARGETs of the definitions beside it that use it. Being inlined is not a move."""
    if location.symbol is None:
        return []
    name = re.compile(rf"\b{re.escape(location.symbol.name)}\b")
    holders = {symbol.parent for symbol in code.index.symbols(location.file)}
    return [
        other.target
        for other in code.definitions_in(location.file)
        if other.target != location.target and name_of(other) not in holders
        if name.search(code.source(other))
    ][:MAX_TWINS]


def _similar_twins(
    code: Code, anchor: Anchor, location: Location, files: Iterable[File]
) -> list[str]:
    """Return the code that is merely similar: by name in the anchor's file, else by TARGET."""
    nearby = (
        other
        for file in files
        if has_traces_of(anchor, code.index.text(file))
        for other in _parts(code, anchor, file)
        if other.target != location.target and code.could_be_similar(anchor, other)
    )
    words = code.words(location)
    scores = {
        (other.file == location.file and name_of(other)) or other.target: score
        for other in _without_twins(anchor, nearby)
        if (score := words.similarity(code.words(other))) >= LOOKALIKE
    }
    return sorted(scores, key=lambda twin: -scores[twin])[:MAX_TWINS]


def _neighbours(code: Code, own: File) -> list[File]:
    folder = posixpath.dirname(own.path)
    files = [
        file
        for file in code.index.files(below=folder, language=own.language)
        if posixpath.dirname(file.path) == folder and file != own
    ]
    return [own, *files[:MAX_NEIGHBOURS]]


def _files_using_same_names(code: Code, anchor: Anchor, own: File) -> list[File]:
    """Return the files that use the code's rarest name, as any copy of it must."""
    users = (code.index.files_mentioning(word) for word in anchor.landmarks)
    return min((files for files in users if own in files), key=len, default=[])[:MAX_NEIGHBOURS]


def find_moves(
    code: Code, searched_to: Mapping[Anchor, int], original: Callable[[Anchor], str | None]
) -> dict[Anchor, Search]:
    """Look for each anchor's code. No file up to its id in `searched_to` has a copy."""
    copies = {anchor: _obvious_copies(code, anchor) for anchor in searched_to}
    lost = {anchor: last for anchor, last in searched_to.items() if not copies[anchor]}
    candidates = _candidates(code, lost)
    searches = {}
    for anchor, found in copies.items():
        new = _without_twins(anchor, candidates.get(anchor, ()))
        same_named = _without_twins(anchor, code.same_named(anchor))
        if found := found or _copies(code, anchor, new):
            searches[anchor] = _only_best(found, same_named.__contains__, same=True)
        else:
            source = original(anchor) if new else None
            searches[anchor] = _edited_copy(code, anchor, source, new, same_named)
    return searches


def _obvious_copies(code: Code, anchor: Anchor) -> list[Location]:
    """Return unchanged copies of the same name or in the same file, however old they are."""
    same_named = [] if COMMON_NAME in anchor.twins else code.same_named(anchor)
    same_name = [other for other in same_named if name_of(other) == anchor.symbol]
    home = code.index.file(anchor.path)
    return _copies(code, anchor, _without_twins(anchor, same_name)) or _copies(
        code, anchor, _without_twins(anchor, _inside(code, anchor, [home] if home else []))
    )


def _candidates(code: Code, searched_to: Mapping[Anchor, int]) -> dict[Anchor, list[Location]]:
    """Return the definitions in the files that could hold each anchor's code."""
    candidates: dict[Anchor, list[Location]] = {anchor: [] for anchor in searched_to}
    by_family: dict[str, list[tuple[Anchor, int]]] = {}
    for anchor, last in searched_to.items():
        by_family.setdefault(_family(code, anchor.path), []).append((anchor, last))
    oldest = min(searched_to.values(), default=0)
    for file in code.index.files() if searched_to else ():
        seekers = by_family.get(_family(code, file.path), []) if file.id > oldest else []
        due = [anchor for anchor, last in seekers if file.id > last and _may_hold(anchor, file)]
        text = code.index.text(file) if due else ""
        for anchor in due:
            if has_traces_of(anchor, text):
                candidates[anchor] += _parts(code, anchor, file)
    return candidates


def _inside(code: Code, anchor: Anchor, files: Iterable[File]) -> Iterator[Location]:
    for file in files:
        if anchor.has_landmarks_in(code.index.text(file)):
            yield from _parts(code, anchor, file)


def _parts(code: Code, anchor: Anchor, file: File) -> list[Location]:
    return code.definitions_in(file) if anchor.symbol else [Location(file, None)]


def _family(code: Code, path: str) -> str:
    language = code.languages.detect(path, "")
    return language.family if language else posixpath.splitext(path)[1].lower()


def _may_hold(anchor: Anchor, file: File) -> bool:
    """Whether the code can have moved here: not if the file is older than the anchor."""
    return file.path == anchor.path or file.indexed_at >= (anchor.anchored_at or "")


def _without_twins(anchor: Anchor, locations: Iterable[Location]) -> list[Location]:
    twins = set(anchor.twins)
    return [other for other in locations if twins.isdisjoint((other.file.path, name_of(other)))]


def _copies(code: Code, anchor: Anchor, locations: Iterable[Location]) -> list[Location]:
    likely = list(dict.fromkeys(other for other in locations if code.could_be_same(anchor, other)))
    likely.sort(
        key=lambda other: (other.file.path != anchor.path, abs(length_of(other) - anchor.lines))
    )
    return [other for other in likely[:MAX_PARSED] if code.is_same(anchor, other)]


def _edited_copy(
    code: Code,
    anchor: Anchor,
    source: str | None,
    candidates: Sequence[Location],
    same_named: Sequence[Location],
) -> Search:
    """Find the code by its similarity to its original `source` or, failing that, by its name."""
    old = tuple(f"{twin}." for twin in anchor.twins)
    near = [
        other
        for other in (candidates if source else ())
        if not f"{other.target}.".startswith(old) and code.could_be_similar(anchor, other)
    ]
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
