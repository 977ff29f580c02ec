"""Which added definition took the place of one that a change removes."""

from collections.abc import Iterator, Sequence
from functools import cache

from kundun.api import FileChange, Symbol
from kundun_contracts.similarity import CodeWords, best_matches

MOST_PARSED_FILES = 4
LONGEST_WORDS = 20
CALLABLE_KINDS = ("function", "method")


class Successors:
    def __init__(self, changes: Sequence[FileChange]) -> None:
        self._changes = changes
        self._added_in = cache(_added_definitions)

    def of(self, change: FileChange, removed: Symbol) -> str | None:
        """Return the TARGET that a definition was renamed or moved to, if just one fits."""
        wanted = _words(removed, change.old_text)
        found = best_matches(wanted, self._candidates([change], removed))
        found = found or best_matches(wanted, self._candidates(self._likeliest(wanted), removed))
        return found[0] if len(found) == 1 else None

    def _candidates(
        self, changes: Sequence[FileChange], like: Symbol
    ) -> Iterator[tuple[str, CodeWords]]:
        kinds = CALLABLE_KINDS if like.kind in CALLABLE_KINDS else (like.kind,)
        for change in changes:
            for symbol, words in self._added_in(change):
                if symbol.kind in kinds:
                    yield f"{change.path}::{symbol.qualified_name}", words

    def _likeliest(self, wanted: CodeWords) -> list[FileChange]:
        """Return the changed files that have most of a definition's words."""
        words = sorted(set(wanted.words), key=len)[-LONGEST_WORDS:]
        ranked = sorted(
            self._changes, key=lambda change: -sum(word in change.text for word in words)
        )
        return ranked[:MOST_PARSED_FILES]


def _added_definitions(change: FileChange) -> list[tuple[Symbol, CodeWords]]:
    added = (symbol for symbol, status in change.symbols if status == "added")
    return [(symbol, _words(symbol, change.text)) for symbol in added]


def _words(symbol: Symbol, text: str) -> CodeWords:
    lines = text.split("\n", symbol.end_line)[symbol.first_line - 1 : symbol.end_line]
    return CodeWords.of(symbol.name, "\n".join(lines))
