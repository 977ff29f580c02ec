"""Recognising a definition that was renamed or moved, and perhaps edited too.

Memories, documents and history all follow code, and must agree on where it went.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

T = TypeVar("T")
# The words outside what most languages take for a comment or a doc string.
WORD = re.compile(
    r"""\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|/\*.*?(?:\*/|\Z)|(?<!\S)(?://|#\s|--\s)[^\n]*|(\w+)""",
    re.DOTALL,
)
MAX_WORDS = 4_000
FEWEST_WORDS = 8  # shorter definitions resemble each other by chance
SIMILAR = 0.62
SAME_NAME_BONUS = 0.2
LEAD = 0.08  # by which the best match must beat the next


class CodeWords(NamedTuple):
    """A definition's bare name, and the words of its code in order: all, and all but that name."""

    name: str
    words: list[str]
    other_words: list[str]

    @classmethod
    def of(cls, name: str, source: str) -> "CodeWords":
        words = [word for word in WORD.findall(source) if word][:MAX_WORDS]
        return cls(name, words, [word for word in words if word != name])

    def similarity(self, other: "CodeWords") -> float:
        """Return the share of words that both have in the same order, more for an equal name."""
        from rapidfuzz.distance import Indel

        if self.name == other.name:
            return Indel.normalized_similarity(self.words, other.words) + SAME_NAME_BONUS
        ours, theirs = self.other_words, other.other_words
        if min(len(ours), len(theirs)) < FEWEST_WORDS:
            return 1.0 if ours == theirs and len(ours) >= FEWEST_WORDS // 2 else 0.0
        return Indel.normalized_similarity(ours, theirs)


def best_matches(wanted: CodeWords, candidates: Iterable[tuple[T, CodeWords]]) -> list[T]:
    """Return the most similar candidate, several if they are about equal, or none."""
    scores = [(wanted.similarity(words), candidate, words) for candidate, words in candidates]
    best = max((score for score, _, _ in scores), default=0)
    tied = [(found, words) for score, found, words in scores if score > best - LEAD]
    if best < SIMILAR:
        return []
    if len(tied) == 2:
        (inner, inner_code), (outer, outer_code) = sorted(tied, key=_length)
        # A definition and the one around it are the same code. Match the old nesting.
        if " ".join(inner_code.words) in " ".join(outer_code.words[1:]):
            was_outer = inner_code.name != wanted.name and inner_code.name in wanted.words
            return [outer if was_outer else inner]
    return [found for found, _ in tied]


def _length(candidate: tuple[T, CodeWords]) -> int:
    _, code = candidate
    return len(code.words)
