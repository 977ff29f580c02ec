"""One file's part in a change, as the names and lines that may lead to other files."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cached_property
from typing import NamedTuple

from kundun.api import FileChange, Symbol
from kundun_changes.omissions.names import (
    NAME,
    Names,
    is_compound,
    key_of,
    names_in,
    parts_of,
    stem_of,
    topics_of,
    words_in,
)
from kundun_changes.omissions.rewrites import Rewrite, rewrites_of

MOST_LINES = 150  # of those added, and of those removed
MOST_NEW_NAMES = 20
LINE_CHARACTERS = 300
AROUND = 3
SIBLING_LINES = 8
SIBLING_DEFINITIONS = 6
SHORTEST_LINE = 12
SHORTEST_PHRASE = 8
MOST_PHRASES = 20
PHRASE = re.compile(r"\b(?=(\w{3,}[^\w\s][^\w\n]{0,2}\w{3,}))")


class Addition(NamedTuple):
    """A name that is new to a file, and the older names of the same sort beside it."""

    name: str
    siblings: Names
    is_definition: bool


class Edit:
    """Lines count from 0 here."""

    def __init__(self, change: FileChange) -> None:
        self.change = change
        self.path = change.path
        self._old = _trimmed_lines(change.old_text)
        self._new = _trimmed_lines(change.text)
        before, after = Counter(self._old), Counter(self._new)
        gained = after - before  # a line that only moved is not new
        added = (number - 1 for number, _ in change.added_lines if self._new[number - 1] in gained)
        self.added_at = [n for n in added if NAME.search(self._new[n])][:MOST_LINES]
        self._removed_at = [
            n for n, line in enumerate(self._old) if line not in after and NAME.search(line)
        ][:MOST_LINES]
        self.added = names_in(self._new[n] for n in self.added_at)
        self.removed = names_in(self._old[n] for n in self._removed_at)
        # Most lines are in both versions, and are read once.
        self._counts = Counter(NAME.findall("\n".join((before & after).elements())))
        shared = set(map(key_of, self._counts))
        self._old_keys = shared.union(names_in(before - after))
        self.keys = shared.union(names_in(gained))
        self._counts.update(NAME.findall("\n".join(gained.elements())))

    @property
    def is_empty(self) -> bool:
        """Whether only the layout or the order of lines changed."""
        return not (self.added or self.removed) and self.change.status == "modified"

    def is_alone(self, name: str) -> bool:
        return self._counts[name] <= 1

    @cached_property
    def introduced(self) -> Names:
        """The names that the file did not have before."""
        return _without(self.added, self._old_keys)

    @cached_property
    def reused(self) -> Names:
        """The names that only the added lines have, and that the file had elsewhere."""
        return _without(self.added, self.introduced | self.removed)

    @cached_property
    def rewritten(self) -> Names:
        """The names that stand in a changed line, other than an import, before and after."""
        lines = (self._old[n] for n in self._removed_at)
        before = names_in(line for line in lines if line not in self.old_imports)
        return {key: name for key, name in self.added.items() if key in before}

    @cached_property
    def dropped(self) -> Names:
        """The names that the changed lines had and no longer have."""
        return _without(self.removed, self.added)

    @cached_property
    def gone(self) -> Names:
        """The names that the whole file no longer has."""
        return _without(self.removed, self.keys)

    @cached_property
    def around(self) -> Names:
        """The names that only the unchanged lines beside the changed ones have."""
        unchanged = (set(self._old) & set(self._new)) - self.old_imports
        beside = (
            line
            for lines, changed in ((self._new, self.added_at), (self._old, self._removed_at))
            for n in changed
            for line in _window(lines, n, AROUND)
            if line in unchanged
        )
        return _without(names_in(beside), self.added | self.removed)

    @cached_property
    def old_imports(self) -> set[str]:
        """The lines that imported something. Files share those without needing the same edit."""
        imports = self.change.old_facts.imports if self.change.is_parsed else ()
        return {line for taken in imports for line in self._old[taken.line - 1 : taken.line]}

    def is_in_import(self, text: str) -> bool:
        return any(text in line for line in self.old_imports)

    @cached_property
    def changed_definitions(self) -> Names:
        return self._definitions("modified")

    @cached_property
    def new_definitions(self) -> Names:
        return self._definitions("added")

    @cached_property
    def removed_definitions(self) -> Names:
        if self.change.status == "removed":
            return self.own_name | self._definitions("removed")
        return _without(self._definitions("removed"), self.keys)

    def _definitions(self, wanted: str) -> Names:
        return names_in(symbol.name for symbol, status in self.change.symbols if status == wanted)

    @cached_property
    def changed_signatures(self) -> Names:
        added = set(self.added_at)
        return names_in(
            symbol.parent if symbol.kind == "constructor" else symbol.name
            for symbol, status in self.change.symbols
            if status == "modified" and not added.isdisjoint(self._header(symbol))
        )

    def _header(self, symbol: Symbol) -> range:
        """Return the lines from a definition's name to the end of its parameters."""
        first, depth = symbol.start_line - 1, 0
        for last, line in enumerate(self._new[first : symbol.end_line], first):
            depth += line.count("(") - line.count(")")
            if depth <= 0:
                return range(first, last + 1)
        return range(first, first + 1)

    @cached_property
    def name_parts(self) -> set[str]:
        return set(parts_of(stem_of(self.path)))

    @cached_property
    def own_name(self) -> Names:
        return names_in([stem_of(self.change.old_path)])

    @cached_property
    def removed_lines(self) -> list[str]:
        lines = dict.fromkeys(self._old[n] for n in self._removed_at)
        return [line for line in lines if len(line) >= SHORTEST_LINE]

    @cached_property
    def removed_phrases(self) -> list[str]:
        """Pairs of names, such as `math.Min`, that only the removed lines have."""
        removed = "\n".join(self._old[n] for n in self._removed_at)
        added = "\n".join(self._new[n] for n in self.added_at)
        phrases = dict.fromkeys(PHRASE.findall(removed))
        return [phrase for phrase in phrases if phrase not in added][:MOST_PHRASES]

    @cached_property
    def _rewrites(self) -> list[Rewrite]:
        removed, added = (
            [self._old[n] for n in self._removed_at],
            [self._new[n] for n in self.added_at],
        )
        return list(dict.fromkeys(rewrites_of(removed, added)))

    @cached_property
    def renames(self) -> dict[str, str]:
        """The names that a line lost, each with the one that took its place."""
        return {rewrite.old: rewrite.new for rewrite in self._rewrites if rewrite.is_rename}

    @cached_property
    def rewritten_phrases(self) -> list[str]:
        """The few tokens around each place at which a line was changed, as they were."""
        added = "\n".join(self._new[n] for n in self.added_at)
        phrases = dict.fromkeys(rewrite.phrase for rewrite in self._rewrites)
        telling = (p for p in phrases if len(p) >= SHORTEST_PHRASE and NAME.search(p))
        return [phrase for phrase in telling if phrase not in added][:MOST_PHRASES]

    @cached_property
    def topics(self) -> set[str]:
        """The words that the added names and the file's own name are made of."""
        return words_in(self.added.values()) | topics_of(self.path)

    @cached_property
    def additions(self) -> list[Addition]:
        if self.change.status == "added":
            return []
        found: dict[str, Addition] = {}
        for symbol, status in self.change.symbols:
            if status == "added" and len(found) < MOST_NEW_NAMES:
                siblings = {} if _is_private(symbol) else self._definitions_beside(symbol)
                found[key_of(symbol.name)] = Addition(symbol.name, siblings, True)
        for n in self.added_at:
            for key, name in names_in([self._new[n]]).items():
                is_next = key in self.introduced and key not in found
                has_room = len(found) < MOST_NEW_NAMES
                if is_next and has_room and (siblings := self._names_like(name, n)):
                    siblings = {} if self._is_variable(name, n) else siblings
                    found[key] = Addition(name, siblings, False)
        return list(found.values())

    def _is_variable(self, name: str, n: int) -> bool:
        """Return whether an indented line first assigns a name, and no member or key has it."""
        word = re.escape(name)
        is_assigned = re.match(rf"(?:[\w$]+,? )*\$?{word}(?:, \w+)* :?= ", self._new[n])
        if not is_assigned or self.is_alone(name):
            return False
        is_indented = self.change.text.split("\n", n + 1)[n][:1].isspace()
        return is_indented and not re.search(rf"""[.>"']{word}\b""", self.change.text)

    @cached_property
    def _symbols(self) -> Sequence[Symbol]:
        return self.change.new_symbols

    def _definitions_beside(self, new: Symbol) -> Names:
        peers = [
            symbol
            for symbol in self._symbols
            if (symbol.parent, symbol.kind) == (new.parent, new.kind)
            and key_of(symbol.name) in self._old_keys
        ]
        peers.sort(key=lambda symbol: abs(symbol.start_line - new.start_line))
        return names_in(symbol.name for symbol in peers[:SIBLING_DEFINITIONS])

    def _names_like(self, name: str, n: int) -> Names:
        """Return the older names nearby that stand like a new one, or share an end with it."""
        own = self._new[n]
        found: Names = {}
        place, parts, beside = _place_in(own, name), parts_of(name), names_in([own])
        for line in _window(self._new, n, SIBLING_LINES):
            for key, other in names_in([line]).items():
                if key not in self._old_keys or key in beside or key in found:
                    continue
                are_compound = len(parts) > 1 and is_compound(other)
                shares_end = are_compound and (key.startswith(parts[0]) or key.endswith(parts[-1]))
                if shares_end or _place_in(line, other) == place:
                    found[key] = other
        return found


def _is_private(symbol: Symbol) -> bool:
    """Return whether a function is for its own file alone, so that no other can lack it."""
    is_marked = symbol.name.startswith("_") or "private" in symbol.signature.split()
    return symbol.is_file_local or (is_marked and symbol.kind in ("function", "method"))


def _trimmed_lines(text: str) -> list[str]:
    return [line.strip()[:LINE_CHARACTERS] for line in text.split("\n")]


def _place_in(line: str, name: str) -> tuple[str, str]:
    """Return the shape of a line up to a name, and the mark after it."""
    before, _, after = line.partition(name)
    return NAME.sub("x", before).replace(" ", ""), NAME.sub("x", after).lstrip()[:1]


def _window(lines: Sequence[str], n: int, reach: int) -> Sequence[str]:
    return lines[max(0, n - reach) : n + reach + 1]


def _without(names: Names, keys: Container[str]) -> Names:
    return {key: name for key, name in names.items() if key not in keys}
