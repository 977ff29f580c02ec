"""How likely it is that the leading files answer a query."""

import math
from collections.abc import Mapping, Sequence

from kundun.api import Index
from kundun_contracts.code import LEADING_FILES
from kundun_search import weights
from kundun_search.intent import describes_addition
from kundun_search.query import Query
from kundun_search.ranking import Ranked
from kundun_search.rarity import Rarity
from kundun_search.terms import term_list

JUDGED_PASSAGES = 40  # however many are asked for, so that a budget does not move the verdict
LEADING_PASSAGES = 3
USUAL_SCORE, HIGHEST_SCORE = 15, 25
# With less of it in the best passages or in the project, a query is about something else, however
# far a file leads. Such queries are too few in the benchmark for a fit to learn that.
LEAST_COVERED, LEAST_KNOWN = 0.15, 0.6
# The words of a new feature match the code around it, and not the code that it needs. Unless three
# files lead clearly, they are right no more often than this, however well they match.
CLEAR_LEAD, ADDITION_WITHOUT_LEAD = 0.9, 0.75


def evidence_of(
    index: Index, query: Query, rarity: Rarity, found: Sequence[Ranked]
) -> dict[str, float]:
    """Return the measures that `weights.CONFIDENCE` weighs, each about 1 at its best."""
    title = rarity.within(query.title)
    leading = found[:LEADING_PASSAGES]
    covered = max(_coverage(index, title, hit) for hit in leading) * rarity.known if title else 1
    by_file: dict[int, float] = {}
    for ranked in found[:JUDGED_PASSAGES]:
        by_file.setdefault(ranked.file.id, _score_by_words(ranked))
    best = max(by_file.values())
    odds = [math.exp(score - best) for score in by_file.values()]
    return {
        "always": 1,
        "lead": sum(odds[:LEADING_FILES]) / sum(odds),
        "score": min(best, HIGHEST_SCORE) / USUAL_SCORE,
        "known": rarity.known if title else 1,
        "covered": covered,
        "questionCovered": covered * max(0, 1 - query.length / weights.CHANGE_LENGTH),
    }


def confidence_of(
    evidence: Mapping[str, float], model: Mapping[str, float] = weights.CONFIDENCE
) -> float:
    odds = math.exp(sum(model[name] * value for name, value in evidence.items()))
    on_subject = min(1, evidence["covered"] / LEAST_COVERED, (evidence["known"] / LEAST_KNOWN) ** 2)
    return on_subject * odds / (1 + odds)


def ceiling_for(query: Query, evidence: Mapping[str, float]) -> float:
    """Return the most that the confidence may be, whatever the model says."""
    is_doubtful = describes_addition(query.text) and evidence["lead"] < CLEAR_LEAD
    return ADDITION_WITHOUT_LEAD if is_doubtful else 1


def _coverage(index: Index, shares: Mapping[str, float], ranked: Ranked) -> float:
    symbol, lines = ranked.passage.symbol, ranked.passage.lines_in(index.lines(ranked.file))
    terms = term_list("\n".join([ranked.file.path, symbol.parent if symbol else "", *lines]))
    return min(1, sum(shares[term] for term in shares.keys() & terms))


def _score_by_words(ranked: Ranked) -> float:
    """Return the score on the scale on which it was fitted, where it is the logarithm of odds."""
    return ranked.role_factor * sum(hit.score for name, hit, _ in ranked.hits if name == "words")
