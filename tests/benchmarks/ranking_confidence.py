"""Fit the model of confidence on whether a leading file was the answer."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from kundun.api import SearchQuery
from kundun_contracts.code import LEADING_FILES
from kundun_search.confidence import JUDGED_PASSAGES, confidence_of, evidence_of
from kundun_search.query import parse
from kundun_search.ranking import rank
from kundun_search.rarity import rarity_of
from kundun_search.weights import CONFIDENCE

PENALTY = 3e-4
FOREIGN = "another project's"
FOREIGN_WEIGHT = 0.3  # users ask fewer such queries than the benchmark does


class Outcome(NamedTuple):
    kind: str
    project: str
    evidence: dict
    is_right: bool


def outcome_of(project, group, case):
    found = rank(project, SearchQuery(text=case.text, limit=JUDGED_PASSAGES))
    if not found:
        return None
    query, index = parse(case.text), project.index
    evidence = evidence_of(index, query, rarity_of(index, query), found)
    if case not in group.cases:
        return Outcome(FOREIGN, group.project, evidence, False)
    files = list(dict.fromkeys(ranked.file.path for ranked in found))[:LEADING_FILES]
    return Outcome(group.kind, group.project, evidence, not case.files.isdisjoint(files))


def fit(outcomes):
    """Return the weights of a logistic regression. The first, a constant, has no penalty."""
    values = np.array([[one.evidence[name] for name in CONFIDENCE] for one in outcomes])
    signs = np.array([1 if one.is_right else -1 for one in outcomes])
    shares = [FOREIGN_WEIGHT if one.kind == FOREIGN else 1 for one in outcomes]

    def loss(w):
        losses = np.logaddexp(0, -signs * (values @ w))
        return np.average(losses, weights=shares) + PENALTY * w[1:] @ w[1:]

    found = minimize(loss, np.zeros(len(CONFIDENCE)))
    return dict(zip(CONFIDENCE, found.x.round(1).tolist(), strict=True))


def left_out_chances(outcomes):
    """Yield each outcome with its chance by a model that was fitted without its project."""
    for project in sorted({one.project for one in outcomes}):
        model = fit([one for one in outcomes if one.project != project])
        own = (one for one in outcomes if one.project == project)
        yield from ((one, confidence_of(one.evidence, model)) for one in own)
