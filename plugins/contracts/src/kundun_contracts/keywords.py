"""A language's keywords: lists of them, and those that a definition begins with."""

import re

from kundun.api import Symbol

LEADING_WORDS = re.compile(r"(?:[\w-]++\s++)*+")


def word_set(*texts: str) -> frozenset[str]:
    """Return the words of some texts, which white space separates."""
    return frozenset(word for text in texts for word in text.split())


def modifiers_of(symbol: Symbol) -> frozenset[str]:
    """Return the words before a signature's first mark, such as `private` and `static`."""
    leading = LEADING_WORDS.match(symbol.signature)
    return word_set(leading[0] if leading else "")
