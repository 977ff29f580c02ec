"""Fit the weights by a softmax over each case's candidates and "nothing is missing"."""

from collections import Counter

import numpy as np
from ranking_fit import Softmax
from scipy.optimize import minimize

from kundun_changes.omissions.ranking import LISTED
from kundun_changes.omissions.weights import Model

HISTORY = (
    "closeness",
    "loose_closeness",
    "co_change",
    "commits",
    "recency",
    "mean_closeness",
    "second_closeness",
    "edits_recency",
)
# No clue may count against a file, so that every reason given is a reason for it.
SIGNED = (
    "base",
    "edit_count",
    "removed_count",
    "edits_recency",
    "commits",
    "is_source",
    "is_test",
    "is_doc",
)
PENALTY = 1e-3
HINTS_PER_WHOLE_COMMIT = 1.4


def values_of(case, names):
    """Return a row for each candidate, after one of zeros for the answer that none is missing."""
    rows = [[signals.get(name, 0) for name in names] for signals in ({}, *case.signals.values())]
    return np.array(rows, "f4")


def signal_names(cases, with_history):
    names = {name for case in cases for signals in case.signals.values() for name in signals}
    return sorted(names if with_history else names.difference(HISTORY))


def case_weights(cases):
    """A commit's left-out sources together count twice, and its one other file a fifth."""
    sources = Counter(case.sha for case in cases if case.is_source)
    for case in cases:
        if case.left_out is None:
            yield 2 if case.is_small else 1  # only some of the small commits are drawn
        else:
            yield 2 / sources[case.sha] if case.is_source else 0.2


def fit(cases, names):
    """Return the weights by name, and the least chance at which a file is named."""
    blocks = [values_of(case, names) for case in cases]
    weights = np.array(list(case_weights(cases)))
    places = ({path: n for n, path in enumerate(case.signals, 1)} for case in cases)
    right = [[place.get(case.left_out, 0)] for case, place in zip(cases, places, strict=True)]
    answers = list(zip(range(len(cases)), right, weights / weights.sum(), strict=True))
    values, loss_of = np.vstack(blocks), Softmax(list(map(len, blocks)), answers)
    penalties = np.array([0 if name == "base" else PENALTY for name in names])

    def objective(w):
        loss, gradient = loss_of((values @ w.astype("f4")).astype(float))
        return loss + penalties @ w**2, gradient.astype("f4") @ values + 2 * penalties * w

    bounds = [(None if name in SIGNED else 0, None) for name in names]
    start = [-6 if name == "base" else 0.5 for name in names]
    best = minimize(objective, start, jac=True, bounds=bounds, options={"ftol": 1e-7}).x
    fitted = {name: w for name, w in zip(names, best.round(2).tolist(), strict=True) if w}
    return Model(fitted, round(float(least_chance(cases, fitted)), 3))


def ranked(case, weights):
    odds = np.exp(values_of(case, weights) @ list(weights.values()))
    return sorted(zip(odds[1:] / odds.sum(), case.signals, strict=True), reverse=True)[:LISTED]


def least_chance(cases, weights):
    """Return the threshold that gives whole commits their share of hints."""
    whole = [case for case in cases if case.left_out is None and not case.is_small]
    chances = sorted(
        (chance for case in whole for chance, _ in ranked(case, weights)), reverse=True
    )
    return chances[min(len(chances) - 1, int(HINTS_PER_WHOLE_COMMIT * len(whole)))]


def left_out_hints(applications, names):
    """Yield each application's cases with the hints of weights that were fitted without it."""
    for name, own in applications.items():
        others = [case for other, cases in applications.items() if other != name for case in cases]
        w, least = fit(others, names)
        hints = ([path for chance, path in ranked(case, w) if chance >= least] for case in own)
        yield name, [case._replace(hints=paths) for case, paths in zip(own, hints, strict=True)]
