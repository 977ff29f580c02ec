"""The lookalikes that exist when an anchor is made, and so cannot be where its code has moved."""

import posixpath
import re
from collections.abc import Iterable

import attrs

from kundun.api import File, Location
from kundun_contracts.similarity import SIMILAR
from kundun_memory.anchors.matching import Code, has_traces_of, name_of
from kundun_memory.model import Anchor

MAX_TWINS = 20
MAX_NEIGHBOURS = 60
LOOKALIKE = SIMILAR - 0.1  # a small edit could make it pass for the anchored code
COMMON_NAME = "*"  # in place of the twins that are too many to list


def without_twins(anchor: Anchor, locations: Iterable[Location]) -> list[Location]:
    twins = set(anchor.twins)
    return [other for other in locations if twins.isdisjoint((other.file.path, name_of(other)))]


def twins_of(code: Code, anchor: Anchor, location: Location) -> tuple[str, ...]:
    """Return what a later search could mistake for this code: names in its file, and paths.

    Copies under another name are looked for in its folder, and where the same names are used.
    """
    own = location.file
    same_named = code.same_named(anchor)
    alike = [other for other in same_named if name_of(other) == anchor.symbol or other.file == own]
    files = dict.fromkeys([*_neighbours(code, own), *_files_using_same_names(code, anchor, own)])
    others = [*same_named, *code.parts_with_landmarks(anchor, files)]
    copies = code.copies(anchor, [other for other in others if other.target != location.target])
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
        for other in code.parts(anchor, file)
        if other.target != location.target and code.could_be_similar(anchor, other)
    )
    words = code.words(location)
    scores = {
        (other.file == location.file and name_of(other)) or other.target: score
        for other in without_twins(anchor, nearby)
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
