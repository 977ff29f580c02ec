"""Search terms: the words of a text, stemmed. Files and queries go through the same steps."""

from collections.abc import Iterable, Set
from functools import cache

import apsw

from kundun.api import words_of

CACHED_WORDS = 200_000
LONGEST_TERM = 64
WORD_BYTES = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))
UNINDEXED = set(b"an and are as at be by for if in is it of on or self that the this to".split())


def tokens_in(text: str) -> list[bytes]:
    """Return runs of letters, digits and underscores. `words_of` cuts them further."""
    return text.encode(errors="replace").translate(WORD_BYTES).split()


def terms_of(text: str) -> bytes:
    """Return the terms of a text, each followed by a space: `getUsers` gives `getus get user `."""
    return b"".join(map(_TERMS.__getitem__, tokens_in(text)))


def term_list(text: str) -> list[str]:
    return terms_of(text).decode().split()


def terms_by_line(lines: Iterable[tuple[int, str]], wanted: Set[str]) -> dict[int, set[str]]:
    """Return the wanted terms that each of some numbered lines has, if it has any."""
    # Stemming is slow, so most lines are ruled out first. A stem is the start of its word, but
    # for some last letters: `applied` and `apply` give `appli`.
    roots = [term.rstrip("eil") for term in wanted]
    found = {}
    for number, line in lines:
        plain = line.lower().replace("_", "")
        is_possible = any(map(plain.__contains__, roots)) or not line.isascii()
        if is_possible and (held := {term for term in term_list(line) if term in wanted}):
            found[number] = held
    return found


def parts_of(text: str) -> list[str]:
    """Return the terms of a text, without those that stand for a whole identifier."""
    found = (_TERMS[word].decode().split() for word in tokens_in(text))
    return [part for terms in found for part in (terms[1:] if is_compound(terms) else terms)]


def is_compound(terms: list[str]) -> bool:
    """Return whether one word's terms are an identifier followed by its parts."""
    return len(terms) > 1 and len(terms[0]) > len(terms[1]) and terms[0].isascii()


class _Terms(dict[bytes, bytes]):
    """Each word's terms. A scan meets the same words millions of times."""

    def __missing__(self, word: bytes) -> bytes:
        if word.isdigit() or (word.isalpha() and word.islower()):  # its own only word
            terms = _stem(word)
        else:
            terms = b"".join(map(self._term, words_of(word.decode())))
        if len(self) > CACHED_WORDS:
            self.clear()
        if len(word) <= LONGEST_TERM:
            self[word] = terms
        return terms

    def _term(self, word: str) -> bytes:
        if not word.isascii():
            return f"{word[:LONGEST_TERM]} ".encode()
        return self[word.encode()] if word.isalpha() else _stem(word.encode())


_TERMS = _Terms()


def _stem(word: bytes) -> bytes:
    if not 1 < len(word) <= LONGEST_TERM or word in UNINDEXED:
        return b""
    (token,) = _stemmer()(word, apsw.FTS5_TOKENIZE_DOCUMENT, None)
    return f"{token[-1]} ".encode()


@cache
def _stemmer() -> apsw.FTS5Tokenizer:
    return apsw.Connection(":memory:").fts5_tokenizer("porter", ["ascii"])
