"""What a question asks for."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kundun_search.terms import is_compound, term_list, words_in
from kundun_search.weights import WEIGHTS

MOST_TERMS = 48
ROLE_WEIGHTS = {
    "source": 1.0,
    "config": 0.5,
    "test": 0.3,
    "doc": 0.3,
    "example": 0.3,
    "vendored": 0.3,
    "generated": 0.2,
    "data": 0.2,
}


class Question(NamedTuple):
    """A question, taken apart.

    terms:    each term with how much it counts before its rarity is known.
    pairs:    the terms that follow one another.
    literals: the pieces whose punctuation may matter.
    roles:    the weight of each role of file.
    """

    terms: Mapping[str, float]
    pairs: list[tuple[str, str]]
    literals: list[str]
    roles: Mapping[str, float]


@lru_cache(maxsize=16)
def parse(text: str) -> Question:
    terms: dict[str, float] = {}
    sequence = []
    for word in words_in(text):
        found = term_list(word.decode())
        if is_compound(found):
            terms[found.pop(0)] = 1.0
            terms = dict.fromkeys(found, WEIGHTS["part"]) | terms
        else:
            terms |= dict.fromkeys(found, 1.0)
        sequence += found
    pairs = [pair for pair in dict.fromkeys(pairwise(sequence)) if pair[0] != pair[1]]
    return Question(terms, pairs, list(_literals(text)), ROLE_WEIGHTS)


def _literals(text: str) -> Iterator[str]:
    yield from re.findall(r'"([^"\n]{3,})"', text)
