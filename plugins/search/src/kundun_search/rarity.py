"""How rare each term of a query is in the project, and so how much it counts."""

from array import array
from collections.abc import Sequence, Set
from heapq import nlargest
from math import log
from typing import NamedTuple

from kundun.api import Index
from kundun_search import weights
from kundun_search.postings import any_of, files_with
from kundun_search.query import Query

MOST_TERMS = 100
KEPT_IDS = 2_500_000
ENTRY_IDS = 40  # what an entry itself weighs


class _Postings(dict[tuple[str, str], Sequence[int]]):
    size = 0


def files_with_term(index: Index, table: str, term: str) -> Sequence[int]:
    """Return the ids of the files with a term or a phrase, which are kept until a file changes."""
    kept = index.derived(__name__, _Postings)
    found = kept.get((table, term))
    if found is None:
        if kept.size > KEPT_IDS:
            kept.clear()
            kept.size = 0
        found = kept[table, term] = array("q", files_with(index.db, table, any_of([term])))
        kept.size += len(found) + ENTRY_IDS
    return found


class Rarity(NamedTuple):
    """The most telling terms of a query, and their variants.

    shares: each term's share of the query. Those of the terms that the project has add up to 1.
    known:  the share that those terms have of all the query's terms.
    """

    shares: dict[str, float]
    known: float

    def within(self, wanted: Set[str]) -> dict[str, float]:
        """Return the shares as they would be if only some of the terms counted."""
        total = sum(share for term, share in self.shares.items() if term in wanted) or 1
        return {
            term: (share / total if term in wanted else 0) for term, share in self.shares.items()
        }


def rarity_of(index: Index, query: Query) -> Rarity:
    files, floor = index.file_count, weights.RARITY_FLOOR * (1 - query.length)
    counts = {
        term: len(files_with_term(index, "search_text", term))
        for term in (*query.terms, *query.variants)
    }

    def idf(term: str) -> float:
        return floor + log((files + 1) / (max(1, counts[term]) + 0.5))

    raw = {term: weight * idf(term) for term, weight in query.terms.items()}
    kept = nlargest(MOST_TERMS, raw, key=lambda t: (bool(counts[t]), t in query.title, raw[t]))
    # A term that no text has may still be in a path, but must not water down the others.
    total = sum(raw[term] for term in kept if counts[term]) or sum(raw.values())
    shares = {term: raw[term] / total for term in kept}
    for variant, term in query.variants.items():
        if counts[variant] and term in shares and (term in query.title or query.length < 1):
            shares[variant] = weights.VARIANT * min(shares[term], idf(variant) / total)
    known = sum(weight for term, weight in raw.items() if counts[term])
    return Rarity(shares, known / (sum(raw.values()) or 1))
