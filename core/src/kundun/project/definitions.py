"""Which definitions differ between two versions of a file."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from kundun.index.languages import Languages
from kundun.index.schema import MAX_ORDINALS
from kundun.values.errors import KundunError
from kundun.values.facts import Symbol

Status = Literal["added", "modified", "removed"]
REMEMBERED_DEFINITIONS = 128


class SymbolChange(NamedTuple):
    """A definition as it is now or, if it was removed, as it was."""

    symbol: Symbol
    status: Status


class Version:
    """One version of a file. `definitions` are by qualified name, which overloads share."""

    def __init__(
        self, languages: Languages, path: str, text: str, symbols: Sequence[Symbol]
    ) -> None:
        if len(symbols) > MAX_ORDINALS:
            raise KundunError(f"It has more than {MAX_ORDINALS:,} definitions.")
        self._languages = languages
        self._path = path
        self._text = text
        self._lines = text.split("\n")
        self.definitions: dict[str, list[Symbol]] = {}
        for symbol in symbols:
            self.definitions.setdefault(symbol.qualified_name, []).append(symbol)

    def source(self, symbol: Symbol) -> list[str]:
        return self._lines[symbol.first_line - 1 : symbol.end_line]

    def fingerprint(self, symbol: Symbol) -> str:
        return _fingerprint(self._languages, self._path, self._text, symbol)


@lru_cache(REMEMBERED_DEFINITIONS)
def _fingerprint(languages: Languages, path: str, text: str, symbol: Symbol) -> str:
    # Cached: it takes a parse of the whole file, and most files stay the same between two checks.
    return languages.fingerprint(path, text, symbol)


def changed_definitions(old: Version, new: Version, deadline: float) -> list[SymbolChange]:
    """Return what was removed, added or modified. Raises TimeoutError past a monotonic deadline."""

    def differ(before: Symbol, after: Symbol) -> bool:
        if time.monotonic() > deadline:
            raise TimeoutError
        if old.source(before) == new.source(after):  # far quicker than a fingerprint
            return False
        return is_holder(after) or old.fingerprint(before) != new.fingerprint(after)

    def is_holder(symbol: Symbol) -> bool:
        return symbol.qualified_name in parents and symbol.kind not in ("function", "method")

    removed = [
        SymbolChange(symbols[0], "removed")
        for name, symbols in old.definitions.items()
        if name not in new.definitions
    ]
    parents, changes = {change.symbol.parent for change in removed}, []
    for name, symbols in reversed(new.definitions.items()):  # members before what holds them
        before = old.definitions.get(name, ())
        if len(before) != len(symbols) or any(map(differ, before, symbols)):
            changes.append(SymbolChange(symbols[0], "modified" if before else "added"))
            parents.add(symbols[0].parent)
    # A type does not count as modified merely because one of its members changed.
    return removed + [
        SymbolChange(symbol, status)
        for symbol, status in reversed(changes)
        if status != "modified"
        or not is_holder(symbol)
        or symbol.signature != old.definitions[symbol.qualified_name][0].signature
    ]
