"""How likely it is that the best passages answer a query."""

import math
from collections.abc import Mapping, Sequence

from kundun.api import Index
from kundun_contracts.code import RankedPassage
from kundun_search import weights
from kundun_search.query import Query
from kundun_search.rarity import Rarity
from kundun_search.terms import term_list

LEADING_PASSAGES = 3


def evidence_of(
    index: Index, query: Query, rarity: Rarity, passages: Sequence[RankedPassage]
) -> dict[str, float]:
    """Return the measures that `weights.CONFIDENCE` weighs, each from 0 to 1."""
    title = rarity.within(query.title)
    covered = [0.0]
    for passage in passages[:LEADING_PASSAGES]:
        lines = index.lines(passage.file)[passage.start_line - 1 : passage.end_line]
        holder = passage.symbol.parent if passage.symbol else ""
        terms = term_list("\n".join([passage.file.path, holder, *lines]))
        covered.append(min(1, sum(title[term] for term in title.keys() & terms)))
    by_file: dict[int, float] = {}
    for passage in passages:
        by_file.setdefault(passage.file.id, passage.likelihood)
    return {
        "always": 1,
        "known": rarity.known,
        "covered": max(covered) * rarity.known if title else 1,
        "lead": (rarity.known if title else 1) / (sum(by_file.values()) or 1),
        "length": query.length,
    }


def confidence_of(evidence: Mapping[str, float]) -> float:
    odds = math.exp(sum(weights.CONFIDENCE[name] * value for name, value in evidence.items()))
    return odds / (1 + odds)
