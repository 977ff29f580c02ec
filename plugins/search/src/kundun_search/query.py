"""Take a query apart, whether it is three words or a whole bug report."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kundun.api import File, InvalidArgument, Role
from kundun_search import weights
from kundun_search.intent import describes_change, read_intent, scope_of, without_task_verbs
from kundun_search.terms import is_compound, parts_of, term_list, terms_of, tokens_in
from kundun_search.traces import Frame, frames_of, split_error, without_frames
from kundun_search.vocabulary import FILLER_WORDS, related_terms, vague_terms

MOST_LOOKUPS = 40  # of literals and of paths, each of which costs a query
TITLE_CHARACTERS = 300
NAME = re.compile(r"(?<![\w$])(?:([\w$]+)(?:\.|::|->|#))?([\w$]+)(\()?")
MEMBER = re.compile(r"(?<![\w$])([\w$]+)(?:\(\))?(?=(?:\.|::|->|#)([\w$]+))")
REQUEST = re.compile(
    r"""(?:\b(?:GET|POST|PUT|PATCH|DELETE)\ (?:https?://[\w.:-]+)?
         | \bhttps?://localhost[:\d]* | (?<![^\s"'`(]))
        /[a-zA-Z][\w/{}:<>%-]{0,200}+(?!\.\w)""",
    re.VERBOSE,
)
QUOTED = re.compile(r'"([^"\n]{1,200})"|`([^`\n]{1,200})`')
PLAIN_WORD = re.compile(r"\w+|[\w'’-]*[^\W\d]")
UNREADABLE = re.compile("[\0-\x08\x0e-\x1a\x7f-\x9f\ufffd]")
# What an issue template tells its user, and what a terminal adds.
NOISE = re.compile(r"<!--(?:(?!<!--).){0,3000}?-->|\x1b\[[0-9;]*m", re.DOTALL)


class Pair(NamedTuple):
    """Two terms, and how many places apart they stand."""

    first: str
    second: str
    distance: int


class Query(NamedTuple):
    """What a search looks for.

    terms:      each term with how much it counts before its rarity is known.
    title:      the terms of the first line or sentence, with their variants.
    scope:      the terms of an opening label, such as `fix(cart):`.
    prose:      the terms of the lines that read as sentences.
    variants:   other spellings, each with the term that it stands for.
    pairs:      the terms that follow one another.
    names:      the words that are written as code.
    members:    the pairs of `Cart.total`, in lower case.
    literals:   the pieces whose punctuation matters.
    file_names: in lower case, the pieces that may be the end of a path, each after a `/`.
    requests:   what reads as an HTTP request, such as `POST /users`.
    roles:      the weight of each role of file.
    length:     0 for a few words, rising to 1 for a report.
    """

    text: str
    terms: Mapping[str, float]
    title: Set[str]
    scope: Set[str]
    prose: Set[str]
    variants: Mapping[str, str]
    pairs: list[Pair]
    names: Set[str]
    members: Set[tuple[str, str]]
    literals: list[str]
    file_names: tuple[str, ...]
    requests: list[str]
    frames: list[Frame]
    roles: Mapping[Role, float]
    length: float

    @property
    def is_report(self) -> bool:
        return self.length > weights.CHANGE_LENGTH

    def names_file(self, file: File) -> bool:
        return f"/{file.path.lower()}".endswith(self.file_names)

    def weight_of(self, file: File) -> float:
        """Return the factor for a file's role. In a short query, a named file counts in full."""
        if self.length < weights.CHANGE_LENGTH and self.names_file(file):
            return 1.0
        return self.roles[file.role]

    def frame_lines(self, file: File) -> set[int]:
        name = file.path.rpartition("/")[2]
        return {line for path, line, _ in self.frames if line and path.rpartition("/")[2] == name}


@lru_cache(maxsize=16)
def parse(whole: str) -> Query:
    whole = whole.encode(errors="replace").decode().replace("\r\n", "\n").strip()
    text = NOISE.sub(" ", whole).strip() or whole
    frames = frames_of(text)
    if len(frames) > 1:  # one alone may as well be `db.local:5432`
        text = without_frames(text)
    error_class, text = split_error(text)
    roles, subject = read_intent(text)
    typed = _telling(subject) or _telling(text) or [word.decode() for word in tokens_in(text)]
    words = _telling(without_task_verbs(subject)) or typed
    terms = dict.fromkeys(term_list(error_class), weights.ERROR_CLASS) | _weighed(words)
    title = re.split(r"\n|(?<=\w\w[.?!]) ", text.strip()[:TITLE_CHARACTERS])[0]
    prose = "\n".join(filter(_is_prose, text.split("\n")))
    pieces = _pieces(text)
    variants = {other: term for other, term in _variants(typed, terms) if other not in terms}
    in_title = terms.keys() & term_list(title)
    length = _length(len(set(typed)) + len(frames))
    if describes_change(text):
        length = max(length, weights.CHANGE_LENGTH)
    return Query(
        text=whole,
        terms=terms,
        title=in_title | {other for other, term in variants.items() if term in in_title},
        scope=terms.keys() & parts_of(scope_of(text)),
        prose=terms.keys() & term_list(prose),
        variants=variants,
        pairs=list(dict.fromkeys(_pairs(text, terms))),
        names=set(_names(without_task_verbs(text), alone=len(pieces) == 1)),
        members={(holder.lower(), name.lower()) for holder, name in MEMBER.findall(text)},
        literals=list(dict.fromkeys(_literals(text, pieces)))[:MOST_LOOKUPS],
        file_names=tuple(dict.fromkeys(_file_names(pieces)))[:MOST_LOOKUPS],
        requests=list(dict.fromkeys(REQUEST.findall(text)))[:MOST_LOOKUPS],
        frames=frames,
        roles=roles,
        length=length,
    )


def refuse_binary(text: str) -> None:
    """Raise for a long text that is largely control or replacement characters."""
    if len(text) > TITLE_CHARACTERS and len(UNREADABLE.findall(text)) > len(text) / 10:
        raise InvalidArgument(
            "The query looks like binary data, not text.", "Give the message or the words to find."
        )


def _length(words: int) -> float:
    shortest, longest = weights.QUESTION_WORDS, weights.REPORT_WORDS
    return min(1, math.log(max(words, shortest) / shortest) / math.log(longest / shortest))


def _telling(text: str) -> list[str]:
    """Return the words that say something. "Where" opens a question, and later means SQL's."""
    words = (word.decode() for word in tokens_in(re.sub(r"(?i)^\s*where\b", "", text)))
    return [word for word in words if word.lower() not in FILLER_WORDS and terms_of(word)]


def _weighed(words: Iterable[str]) -> dict[str, float]:
    """Return each term's weight. Repeats add to it, less and less."""
    shares: dict[str, float] = {}
    counts: Counter[str] = Counter()
    for word, count in Counter(words).items():
        found = term_list(word)
        share = weights.VAGUE if vague_terms().issuperset(found) else 1.0
        counts.update(dict.fromkeys(found, count))
        if is_compound(found):
            shares[found.pop(0)], share = 1.0, weights.PART
        shares |= {term: max(share, shares.get(term, 0)) for term in found}
    k = weights.QUERY_REPEATS
    return {
        term: share * counts[term] * (k + 1) / (counts[term] + k) for term, share in shares.items()
    }


def _is_prose(line: str) -> bool:
    words = line.split()
    return sum(word.strip(".,").isalpha() for word in words) > max(2, len(words) / 2)


def _variants(words: list[str], terms: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    for term in terms:
        yield from ((related, term) for related in related_terms(term))
    for first, second in pairwise(words[:MOST_LOOKUPS]):  # "time zone" may be `timezone`
        if (first + second).isascii() and (first + second).isalpha():
            joined = term_list((first + second).lower())
            yield from zip(joined, term_list(second), strict=False)


def _pairs(text: str, terms: Mapping[str, float]) -> Iterator[Pair]:
    placed = [(place, term) for place, term in enumerate(term_list(text)) if term in terms]
    return (Pair(first, second, to - at) for (at, first), (to, second) in pairwise(placed))


def _pieces(text: str) -> list[str]:
    """Return what stands between spaces, without the punctuation of the sentence around it."""
    pieces = (piece.lstrip("\"'`(").rstrip("\"'`),.;:?!") for piece in text.split())
    return [piece for piece in pieces if 0 < len(piece) <= TITLE_CHARACTERS]


def _names(text: str, *, alone: bool) -> Iterator[str]:
    """Yield the words that are written as code is: `a_b`, `aB`, `a.b`, `a()`, or with a capital."""
    for found in NAME.finditer(text):
        holder, name, call = found.groups("")
        marked = text[max(0, found.start() - 1)] in ".`"
        capital = name != name.lower() and (found.start() > 0 or not name.istitle())
        if alone or holder or call or marked or capital or "_" in name:
            yield name
        if holder != holder.lower():
            yield holder


def _literals(text: str, pieces: list[str]) -> Iterator[str]:
    yield from ("".join(groups) for groups in QUOTED.findall(text))
    yield from (piece for piece in pieces if not PLAIN_WORD.fullmatch(piece))
    if len(pieces) > 1 and re.search(r"[=<>(){}\[\]|&+*]", text) and "\n" not in text.strip():
        yield text.strip()  # a pasted line of code


def _file_names(pieces: list[str]) -> Iterator[str]:
    for piece in pieces:
        path = piece.lower().replace("\\", "/").removeprefix("./").lstrip("/")
        if re.fullmatch(r"[\w./@+-]*\.[a-z]\w{0,9}", path) or len(pieces) == 1:
            yield f"/{path}"
