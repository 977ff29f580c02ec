"""Which definitions differ between two versions of a file."""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from kundun.index.languages import Languages
from kundun.index.schema import MAX_ORDINALS
from kundun.values.errors import KundunError
from kundun.values.facts import Symbol

Status = Literal["added", "modified", "removed"]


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
        return self._languages.fingerprint(self._path, self._text, symbol)


def changed_definitions(old: Version, new: Version, deadline: float) -> list[SymbolChange]:
    """Return what was removed, added or modified. Raises TimeoutError past a monotonic deadline."""

    def differ(before: Symbol, after: Symbol) -> bool:
        if time.monotonic() > deadline:
            raise TimeoutError
        is_edited = old.source(before) != new.source(after)  # far quicker than a fingerprint
        return is_edited and old.fingerprint(before) != new.fingerprint(after)

    changes = [
        SymbolChange(symbols[0], "removed")
        for name, symbols in old.definitions.items()
        if name not in new.definitions
    ]
    for name, symbols in new.definitions.items():
        if not (before := old.definitions.get(name)):
            changes.append(SymbolChange(symbols[0], "added"))
        elif len(before) != len(symbols) or any(map(differ, before, symbols)):
            changes.append(SymbolChange(symbols[0], "modified"))
    # A type does not count as modified merely because one of its members changed.
    parents = {change.symbol.parent for change in changes}
    return [
        SymbolChange(symbol, status)
        for symbol, status in changes
        if status != "modified"
        or symbol.qualified_name not in parents
        or symbol.kind in ("function", "method")
        or symbol.signature != old.definitions[symbol.qualified_name][0].signature
    ]
