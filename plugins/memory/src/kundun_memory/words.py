"""Text as the words that memories are searched and compared by."""

import re
import unicodedata
from collections.abc import Iterator

# Thai, kana, Han and Hangul, whose words no spaces mark off.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
INDIC = "\u0900-\u0dff"  # whose vowel signs are no `\w`
RUN = rf"([{UNSPACED}]+)|((?:[^\W{UNSPACED}]|[{INDIC}])+)"
ASCII_RUN = r"()(\w+)"  # the same for ASCII, and much quicker to compile
IDENTIFIER_PART = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
FILLERS = frozenset(
    """
    a about an and are as at be been but by can could did do does for from had has have how i if in
    into is it its me my of on or our should so than that the their them then there these they this
    to us was we were what when where which who why will with would you your
    """.split()  # noqa: SIM905
)


def words_of(text: str, *, single_characters: bool = False) -> Iterator[str]:
    """Folded words. An identifier comes whole and in parts, and unspaced scripts in pairs."""
    runs = re.findall(ASCII_RUN, text) if text.isascii() else re.findall(RUN, _unaccented(text))
    for unspaced, word in runs:
        if unspaced:
            yield from (unspaced[at : at + 2] for at in range(len(unspaced) - 1))
            if single_characters or len(unspaced) == 1:
                yield from unspaced
        elif whole := word.replace("_", "").casefold():
            yield whole
            if word.isascii() and not (word.isalpha() and word[1:].islower()):
                parts = re.findall(IDENTIFIER_PART, word)
                yield from (part.lower() for part in parts if len(parts) > 1)


def keywords_of(text: str) -> list[str]:
    """The distinct words that carry meaning, or all of them where none does."""
    words = list(dict.fromkeys(words_of(text)))
    return [word for word in words if word not in FILLERS] or words


def _unaccented(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare)
