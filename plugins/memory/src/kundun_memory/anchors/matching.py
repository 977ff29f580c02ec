"""Comparing code with the code that an anchor was made on."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from posixpath import basename

from kundun.api import File, Index, Location, Project
from kundun_contracts.similarity import CodeWords
from kundun_memory.model import Anchor, digest

LANDMARKS = 5
MAX_PARSED = 40
MAX_NAMESAKES = 200
LANDMARK = r"(?<!\w)\w{2,40}(?!\w)"
# Comments and layout can stretch a definition this far, and it is still looked at.
STRETCH = 4
SLACK_LINES = 30
MAX_DEFINITIONS_ON_A_LINE = 50
KEPT_DEFINITIONS = 2_000
KEPT_FILES = 50


def fingerprint(tokens: Iterable[str], names: Collection[str]) -> str:
    return digest("\0".join("" if token in names else token for token in tokens))


def landmarks(tokens: Iterable[str], names: Collection[str], source: str) -> tuple[str, ...]:
    words = _words(" ".join(tokens)) & _words(source)
    return tuple(sorted(words - set(names), key=lambda word: (-len(word), word))[:LANDMARKS])


def _words(text: str) -> set[str]:
    return set(re.findall(LANDMARK, text))


def name_of(location: Location) -> str | None:
    return location.symbol.qualified_name if location.symbol else None


def bare_name(anchor: Anchor) -> str:
    return anchor.names[-1] if anchor.symbol else basename(anchor.path)


def length_of(location: Location) -> int:
    file, symbol = location
    return symbol.end_line - symbol.first_line + 1 if symbol else file.line_count


def is_near_in_length(anchor: Anchor, location: Location) -> bool:
    shorter, longer = sorted((anchor.lines, length_of(location)))
    return longer <= shorter * STRETCH + SLACK_LINES


def has_traces_of(anchor: Anchor, text: str) -> bool:
    """Whether a text has the anchor's name or a third of its landmarks."""
    shared = sum(word in text for word in anchor.landmarks)
    return 3 * shared >= len(anchor.landmarks) or bare_name(anchor) in text


class TraceFinder:
    """Answers `has_traces_of` for many anchors in one pass over a text."""

    def __init__(self, anchors: Iterable[Anchor]) -> None:
        from ahocorasick_rs import AhoCorasick

        self._anchors = list(anchors)
        # By word, the positions of the anchors that it speaks for. A name counts as all landmarks.
        self._votes: dict[str, list[int]] = {}
        for position, anchor in enumerate(self._anchors):
            for word in filter(None, (*anchor.landmarks, *[bare_name(anchor)] * LANDMARKS)):
                self._votes.setdefault(word, []).append(position)
        self._words = AhoCorasick(list(self._votes))
        self._without_landmarks = [anchor for anchor in self._anchors if not anchor.landmarks]

    def anchors_in(self, text: str) -> Iterator[Anchor]:
        yield from self._without_landmarks
        words = set(self._words.find_matches_as_strings(text, overlapping=True))
        for position, votes in Counter(chain(*map(self._votes.__getitem__, words))).items():
            if 3 * votes >= len(self._anchors[position].landmarks):
                yield self._anchors[position]


class Code:
    """Reads definitions from the index and compares them with anchors."""

    def __init__(self, project: Project) -> None:
        self.index: Index = project.index
        self.languages = project.languages
        self._words: dict[Location, CodeWords] = {}
        # Anchors that are made together are compared with the same neighbours.
        self.source = lru_cache(KEPT_DEFINITIONS)(self._source)
        self._by_name = lru_cache(KEPT_FILES)(self._group_by_name)
        self._minified_lines = lru_cache(KEPT_FILES)(self._find_minified_lines)
        self.tokens = lru_cache(KEPT_DEFINITIONS)(self._tokens)
        self.canonical_tokens = lru_cache(KEPT_DEFINITIONS)(self._canonical_tokens)

    def _source(self, location: Location) -> str:
        span = location.span
        return "\n".join(self.index.lines(location.file)[span.start_line - 1 : span.end_line])

    def _tokens(self, location: Location) -> list[str]:
        file = location.file
        return self.languages.tokens(file.path, self.index.text(file), location.symbol)

    def _canonical_tokens(self, location: Location) -> list[str]:
        file = location.file
        return self.languages.canonical_tokens(file.path, self.index.text(file), location.symbol)

    def words(self, location: Location) -> CodeWords:
        if location not in self._words:
            name = location.symbol.name if location.symbol else basename(location.file.path)
            self._words[location] = CodeWords.of(name, self.source(location))
        return self._words[location]

    def named(self, file: File, symbol: str | None) -> list[Location]:
        """Return the file itself, or its definitions of a qualified name, overloads included."""
        if symbol is None:
            return [Location(file, None)]
        return self._by_name(file).get(symbol, [])

    def _group_by_name(self, file: File) -> dict[str, list[Location]]:
        groups: dict[str, list[Location]] = {}
        for symbol in self.index.symbols(file):
            groups.setdefault(symbol.qualified_name, []).append(Location(file, symbol))
        return groups

    def definitions_in(self, file: File) -> list[Location]:
        """Return those that can be compared with other code."""
        definitions = (Location(file, symbol) for symbol in self.index.symbols(file))
        return [location for location in definitions if not self._is_minified(location)]

    def _is_minified(self, location: Location) -> bool:
        """Whether it shares a line with so many definitions that its text says nothing of it."""
        file, symbol = location
        return symbol is not None and symbol.start_line in self._minified_lines(file)

    def _find_minified_lines(self, file: File) -> set[int]:
        counts = Counter(symbol.start_line for symbol in self.index.symbols(file))
        return {line for line, count in counts.items() if count > MAX_DEFINITIONS_ON_A_LINE}

    def parts(self, anchor: Anchor, file: File) -> list[Location]:
        """Return what in a file is of an anchor's kind: the definitions, or the whole."""
        return self.definitions_in(file) if anchor.symbol else [Location(file, None)]

    def parts_with_landmarks(self, anchor: Anchor, files: Iterable[File]) -> Iterator[Location]:
        """Yield the parts of those files that have all of an anchor's landmarks."""
        for file in files:
            if anchor.has_landmarks_in(self.index.text(file)):
                yield from self.parts(anchor, file)

    def same_named(self, anchor: Anchor) -> list[Location]:
        """Return what has the anchor's bare name, or its file name.

        A name such as `__init__` says nothing by itself, so then its holder or file must match too.
        """
        name = bare_name(anchor)
        if not anchor.symbol:
            return [Location(file, None) for file in self.index.files_ending(name)]
        entries = [entry for entry in self.index.symbol_entries(name) if entry.name == name]
        if len(entries) > MAX_NAMESAKES:
            holder = anchor.symbol.rpartition(".")[0]
            near = (e for e in entries if e.path == anchor.path or e.parent == holder)
            entries = sorted(near, key=lambda entry: entry.path != anchor.path)[:MAX_NAMESAKES]
        return [found for entry in entries if (found := self.index.definition(entry.id))]

    def is_same(self, anchor: Anchor, location: Location) -> bool:
        """Whether it differs from the anchored code in comments, layout and names at most."""
        if digest(self.source(location)) == anchor.text_hash:
            return True
        kinds = ((anchor.fingerprint, self.tokens), (anchor.canonical, self.canonical_tokens))
        return any(
            stored in _fingerprints_under_old_names(tokens(location), anchor, location)
            for stored, tokens in kinds
            if stored
        )

    def copies(self, anchor: Anchor, locations: Iterable[Location]) -> list[Location]:
        """Return those that are the same as the anchored code. Only the likeliest are parsed."""
        likely = sorted(
            dict.fromkeys(other for other in locations if self._could_be_same(anchor, other)),
            key=lambda other: (
                other.file.path != anchor.path,
                abs(length_of(other) - anchor.lines),
            ),
        )
        return [other for other in likely[:MAX_PARSED] if self.is_same(anchor, other)]

    def could_be_similar(self, anchor: Anchor, location: Location) -> bool:
        """Whether it has the anchor's name or enough of its landmarks to be worth comparing."""
        return is_near_in_length(anchor, location) and has_traces_of(anchor, self.source(location))

    def _could_be_same(self, anchor: Anchor, location: Location) -> bool:
        """Whether its length and words allow `is_same`. This needs no parse."""
        if not is_near_in_length(anchor, location) or self._is_minified(location):
            return False
        source = self.source(location)
        return anchor.has_landmarks_in(source) and _words(source).issuperset(anchor.landmarks)

    def shared_landmarks(self, anchor: Anchor, location: Location) -> int:
        source = self.source(location)
        return sum(word in source for word in anchor.landmarks)

    def holds_text(self, anchor: Anchor, file: File) -> bool:
        """Whether the file has exactly the anchored lines. For languages with no parser."""
        lines = self.index.lines(file)
        starts = {
            start
            for number, line in enumerate(lines)
            if anchor.names[-1] in line
            for start in range(max(0, number - SLACK_LINES), number + 1)
        }
        windows = ("\n".join(lines[start : start + anchor.lines]) for start in starts)
        return any(digest(window) == anchor.text_hash for window in windows)


def _fingerprints_under_old_names(
    tokens: list[str], anchor: Anchor, location: Location
) -> Iterator[str]:
    """Yield the fingerprints that the tokens would have had before a rename."""
    old = set(anchor.names)
    new = set((name_of(location) or "").split(".")) - old - {""}
    yield fingerprint(tokens, old | new)
    # The new name may be a word that the body had all along, such as a local variable's.
    declared = list(tokens)
    for name in new.intersection(tokens):
        declared[tokens.index(name)] = ""
    yield fingerprint(declared, old)
    yield fingerprint(tokens, old)
