"""Take a question apart."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from kundun.api import File
from kundun_search import weights
from kundun_search.intent import read_intent
from kundun_search.terms import is_compound, term_list, tokens_in
from kundun_search.traces import Frame, split_error, split_trace
from kundun_search.vocabulary import FILLER_WORDS, related_terms, vague_terms

MOST_TERMS = 48
MOST_PIECES = 8  # of names, literals and file names, each of which costs a look-up

NAME = re.compile(r"(?<![\w$])(?:([\w$]+)(?:\.|::|->|#))?([\w$]+)(?![\w$]|(?:\.|::|->|#)\w)(\()?")
QUOTED = re.compile(r'"([^"\n]+)"|`([^`\n]+)`')
PLAIN_WORD = re.compile(r"\w+|[\w'’-]*[^\W\d]")


class Name(NamedTuple):
    """What may be the name of a definition, and what holds it in `Cart.total`."""

    name: str
    holder: str


class Pair(NamedTuple):
    """Two terms, and how many places apart they stand."""

    first: str
    second: str
    distance: int


class Question(NamedTuple):
    """What a search looks for.

    terms:      each term with how much it counts before its rarity is known.
    variants:   other spellings, each with the term that it stands for.
    pairs:      the terms that follow one another.
    literals:   the pieces whose punctuation matters.
    file_names: in lower case, the pieces that may be the end of a path, each after a `/`.
    roles:      the weight of each role of file.
    """

    text: str
    terms: Mapping[str, float]
    variants: Mapping[str, str]
    pairs: list[Pair]
    names: list[Name]
    literals: list[str]
    file_names: tuple[str, ...]
    frames: list[Frame]
    roles: Mapping[str, float]

    def names_file(self, file: File) -> bool:
        return f"/{file.path.lower()}".endswith(self.file_names)

    def weight_of(self, file: File) -> float:
        """A file that is asked for by name counts in full, whatever its role."""
        return 1.0 if self.names_file(file) else self.roles[file.role]

    def frame_lines(self, file: File) -> set[int]:
        name = file.path.rpartition("/")[2]
        return {line for path, line in self.frames if path.rpartition("/")[2] == name}


@lru_cache(maxsize=16)
def parse(text: str) -> Question:
    frames, text = split_trace(text.encode(errors="replace").decode())
    error_class, text = split_error(text)
    roles, subject = read_intent(text)
    words = _telling(subject) or _telling(text) or [word.decode() for word in tokens_in(text)]
    terms = dict.fromkeys(term_list(error_class), weights.ERROR_CLASS)
    for found in map(term_list, words):
        share = weights.VAGUE if vague_terms().issuperset(found) else 1.0
        if is_compound(found):
            terms[found.pop(0)], share = 1.0, weights.PART
        terms |= {term: max(share, terms.get(term, 0)) for term in found}
    pieces = _pieces(text)
    return Question(
        text.strip(),
        terms,
        {variant: term for variant, term in _variants(words, terms) if variant not in terms},
        list(islice(_pairs(text, terms), MOST_TERMS)),
        list(dict.fromkeys(_names(text, alone=len(pieces) == 1)))[:MOST_PIECES],
        list(dict.fromkeys(_literals(text, pieces)))[:MOST_PIECES],
        tuple(islice(_file_names(pieces), MOST_PIECES)),
        frames,
        roles,
    )


def _telling(text: str) -> list[str]:
    """The words that say something. "Where" opens a question, and later on means SQL's."""
    words = (word.decode() for word in tokens_in(re.sub(r"(?i)^\s*where\b", "", text)))
    return [word for word in words if word.lower() not in FILLER_WORDS and term_list(word)]


def _variants(words: list[str], terms: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    for term in terms:
        yield from ((related, term) for related in related_terms(term))
    for first, second in pairwise(words[:MOST_TERMS]):  # "time zone" may be `timezone`
        if (first + second).isascii() and (first + second).isalpha():
            joined = term_list((first + second).lower())
            yield from zip(joined, term_list(second), strict=False)


def _pairs(text: str, terms: Mapping[str, float]) -> Iterator[Pair]:
    placed = [(place, term) for place, term in enumerate(term_list(text)) if term in terms]
    return (Pair(first, second, to - at) for (at, first), (to, second) in pairwise(placed))


def _pieces(text: str) -> list[str]:
    """What stands between spaces, without the punctuation of the sentence around it."""
    pieces = (piece.lstrip("\"'`(").rstrip("\"'`),.;:?!") for piece in text.split())
    return [piece for piece in pieces if piece]


def _names(text: str, *, alone: bool) -> Iterator[Name]:
    """Words that are written as code is: `a_b`, `aB`, `a.b`, `a()`, or with a capital."""
    for found in NAME.finditer(text):
        holder, name, call = found.groups("")
        marked = text[max(0, found.start() - 1)] in ".`"
        capital = name != name.lower() and (found.start() > 0 or not name.istitle())
        if alone or holder or call or marked or capital or "_" in name:
            yield Name(name, holder)


def _literals(text: str, pieces: list[str]) -> Iterator[str]:
    yield from ("".join(groups) for groups in QUOTED.findall(text))
    for piece in pieces:
        if not PLAIN_WORD.fullmatch(piece):
            yield piece
    if len(pieces) > 1 and re.search(r"[=<>(){}\[\]|&+*]", text) and "\n" not in text.strip():
        yield text.strip()  # a pasted line of code


def _file_names(pieces: list[str]) -> Iterator[str]:
    for piece in pieces:
        path = piece.lower().replace("\\", "/").removeprefix("./").lstrip("/")
        if "." in path or "/" in path or len(pieces) == 1:
            yield f"/{path}"
