"""Turn text into search terms. Files and questions go through the same steps."""

import re
import unicodedata
from functools import cache
from operator import add

import apsw

CACHED_WORDS = 200_000
LONGEST_TERM = 64
WORD_BYTES = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts that join words or their particles.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
FIRST_COMPLEX_SCRIPT = "\u0900"
STOP_WORDS = set(b"an and are as at be by for if in is it of on or self that the this to".split())

find_parts = re.compile(rb"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+").findall


def words_in(text: str) -> list[bytes]:
    """Runs of letters, digits and underscores. `terms_of` cuts them further beyond ASCII."""
    return text.encode(errors="replace").translate(WORD_BYTES).split()


def terms_of(text: str) -> bytes:
    """The terms of a text, each followed by a space: `getUsers` gives `getus get user `."""
    return b"".join(map(_TERMS.__getitem__, words_in(text)))


def term_list(text: str) -> list[str]:
    return terms_of(text).decode().split()


def parts_of(text: str) -> list[str]:
    """The terms of a text, without those that stand for a whole identifier."""
    found = (_TERMS[word].decode().split() for word in words_in(text))
    return [part for terms in found for part in (terms[1:] if is_compound(terms) else terms)]


def is_compound(terms: list[str]) -> bool:
    """Whether one word's terms are an identifier followed by its parts."""
    return len(terms) > 1 and len(terms[0]) > len(terms[1]) and terms[0].isascii()


class _Terms(dict[bytes, bytes]):
    """Each word's terms. A scan meets the same words millions of times."""

    def __missing__(self, word: bytes) -> bytes:
        if word.isdigit() or (word.isalpha() and word[1:].islower()):
            terms = _stem(word.lower())
        elif word.isascii():
            terms = _identifier_terms(word)
        else:
            terms = _unicode_terms(word.decode())
        if len(self) > CACHED_WORDS:
            self.clear()
        if len(word) <= LONGEST_TERM:
            self[word] = terms
        return terms


_TERMS = _Terms()


def _stem(word: bytes) -> bytes:
    if not 1 < len(word) <= LONGEST_TERM or word in STOP_WORDS:
        return b""
    (token,) = _stemmer()(word, apsw.FTS5_TOKENIZE_DOCUMENT, None)
    return f"{token[-1]} ".encode()


def _identifier_terms(word: bytes) -> bytes:
    whole = _stem(word.replace(b"_", b"").lower())
    parts = find_parts(word)
    if len(parts) < 2:
        return whole
    return whole + b"".join([_TERMS[part.lower()] for part in parts])


def _unicode_terms(word: str) -> bytes:
    accents, pieces = _unicode_patterns()
    if (
        word.isalpha()
        and max(word) < FIRST_COMPLEX_SCRIPT
        and unicodedata.is_normalized("NFKD", word)
    ):
        folded = word.casefold()  # the usual word of an alphabet, with no accent to strip
        if not folded.isascii():
            return f"{folded[:LONGEST_TERM]} ".encode() if len(folded) > 1 else b""
    plain = unicodedata.normalize("NFC", accents.sub("", unicodedata.normalize("NFKD", word)))
    if plain.isascii():
        return terms_of(plain)
    terms = []
    for run, other in pieces.findall(plain):
        if run:  # With no spaces to go by, every two neighbours are a term.
            terms.append(f"{' '.join(map(add, run, run[1:])) or run} ".encode())
        elif (folded := other.casefold()).isascii():
            terms.append(terms_of(other if other.isascii() else folded))
        elif "_" in folded:
            terms.append(terms_of(folded.replace("_", " ")))
        elif len(folded) > 1:
            terms.append(f"{folded[:LONGEST_TERM]} ".encode())
    return b"".join(terms)


@cache
def _unicode_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Compiled on first need, because wide character ranges cost milliseconds."""
    indic_marks = "\u0900-\u0963\u0966-\u0dff"
    pieces = rf"([{UNSPACED}]+)|((?:[^\W{UNSPACED}]+|[{indic_marks}])+)"
    return re.compile("[\u0300-\u036f]"), re.compile(pieces)


@cache
def _stemmer() -> apsw.FTS5Tokenizer:
    return apsw.Connection(":memory:").fts5_tokenizer("porter", ["ascii"])
