"""Text as the words by which code, memories and tasks are searched."""

import re
import unicodedata
from contextlib import suppress
from operator import add

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts that join words or their particles.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\U00020000-\U000323af"
)
INDIC = "\u0900-\u0963\u0966-\u0dff"  # whose vowel signs are not `\w`
RUNS = rf"([{UNSPACED}]+)|((?:[^\W{UNSPACED}]+|[{INDIC}])+)"
ASCII_RUNS = re.compile(r"()(\w+)")  # the same for ASCII, and far quicker to compile
IDENTIFIER_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Accents, Hebrew and Arabic vowel points, and variation selectors. Other marks are spelling.
OPTIONAL_MARKS = (range(0x300, 0x900), range(0x1AB0, 0x1E00), range(0xFE00, 0xFE30))
RESPELLED = {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "\N{ARABIC TATWEEL}": ""}
STOP_WORDS = frozenset(
    """
    a about an and are as at be been but by can could did do does for from had has have how i if in
    into is it its me my of on or our should so than that the their them then there these they this
    to us was we were what when where which who why will with would you your
    """.split()  # noqa: SIM905
)


def words_of(text: str, *, single_characters: bool = False) -> list[str]:
    """Return a text's words in order, without letter case or accents.

    An identifier comes whole and then in parts: `getUser` gives `getuser`, `get` and `user`. A
    script without spaces gives each pair of neighbours and, with `single_characters`, each one.
    """
    if text.isascii():
        runs = ASCII_RUNS.findall(text)
    else:
        runs = re.findall(RUNS, unicodedata.normalize("NFKC", text).translate(_UNACCENTED))
    words: list[str] = []
    for unspaced, word in runs:
        if unspaced:
            words += map(add, unspaced, unspaced[1:])
            if single_characters or len(unspaced) == 1:
                words += unspaced
        elif whole := word.replace("_", "").casefold():
            words.append(whole)
            if not (word.isalpha() and word[1:].islower()) and len(parts := _parts(word)) > 1:
                words += map(str.casefold, parts)
    return words


def keywords_of(text: str) -> list[str]:
    """Return the distinct words that are not stop words, or all of them if every one is."""
    words = list(dict.fromkeys(words_of(text)))
    return [word for word in words if word not in STOP_WORDS] or words


def _parts(identifier: str) -> list[str]:
    if identifier.isascii():
        return IDENTIFIER_PART.findall(identifier)
    shape = "".join(map(_ascii_stand_in, identifier))
    return [identifier[part.start() : part.end()] for part in IDENTIFIER_PART.finditer(shape)]


def _ascii_stand_in(character: str) -> str:
    if character.isascii():
        return character
    if character.isupper():
        return "A"
    return "0" if character.isdigit() else "a"


class _Unaccented(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        letters = "".join(map(_base_letter, unicodedata.normalize("NFD", chr(code))))
        return self.setdefault(code, unicodedata.normalize("NFC", letters))


def _base_letter(character: str) -> str:
    """Return a letter without its mark. A stroke, as in `ł`, shows only in the letter's name."""
    is_mark = unicodedata.category(character) == "Mn"
    if is_mark and any(ord(character) in marks for marks in OPTIONAL_MARKS):
        return ""
    if (respelled := RESPELLED.get(character.lower())) is not None:
        return respelled.upper() if character.isupper() else respelled
    name = unicodedata.name(character, "")
    if name.startswith(("LATIN", "CYRILLIC")):
        with suppress(KeyError):
            return unicodedata.lookup(name.partition(" WITH ")[0].replace("DOTLESS ", ""))
    return character


_UNACCENTED = _Unaccented()
