"""Fit the weights of the signals by a softmax loss."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from ranking_cases import Case, Place, search_scores, wanted_places
from scipy.optimize import minimize

from kundun.api import SearchQuery
from kundun_search import weights
from kundun_search.passages import JOINED_RANKS
from kundun_search.ranking import NEIGHBOUR_LINES
from kundun_search.words import WordSearch

NAMES = list(weights.SIGNALS)
PENALTY = 1.5e-3
# A file scores as its best passage. This is how sharp the smooth stand-in for that maximum is.
SHARPNESS = 4
KIND_WEIGHTS = {"reports": 1.0, "commits": 1.0, "functions": 0.3}
QUESTIONS_WEIGHT = 1.2


class Example(NamedTuple):
    """A case with a row of `values` for each candidate passage. A file's rows lie together."""

    kind: str
    project: str
    case: Case
    length: float
    places: list
    values: np.ndarray


def example_of(project, group, case):
    search = WordSearch(project, SearchQuery(text=case.text, limit=30))
    places, rows, length = [], [], search.query.length
    for file, _, signals, columns in search.candidates():
        outline, factor = search.outline(file), search.query.weight_of(file)
        for n in sorted(set().union(*columns.values())) or [0]:
            start, end, symbol = outline.passage(n)
            places.append(Place(file.path, start, end, symbol.qualified_name if symbol else ""))
            values = signals | {
                name: column.get(n, 0) / search.peaks.get(name, 1)
                for name, column in columns.items()
            }
            rows.append([factor * values.get(name, 0) for name in NAMES])
    values = np.array(rows, "f4").reshape(-1, len(NAMES))
    both = np.hstack([values * (1 - length), values * length]).astype("f4")
    return Example(group.kind, group.project, case, length, places, both)


def current_weights():
    return np.array([w[end] for end in (0, 1) for w in weights.SIGNALS.values()], float)


def example_weights(examples):
    """Each kind of case counts as set above, and a project by the root of its number of cases."""
    sizes = Counter((example.kind, example.project) for example in examples)
    totals = Counter()
    for (kind, _), size in sizes.items():
        totals[kind] += size**0.5
    return np.array(
        [
            KIND_WEIGHTS.get(e.kind, QUESTIONS_WEIGHT)
            / sizes[e.kind, e.project] ** 0.5
            / totals[e.kind]
            for e in examples
        ]
    )


class Softmax:
    """The loss of choosing among each example's items, given groups of items that are right."""

    def __init__(self, sizes, answers):
        """`answers` holds an example's number, the positions of right items in it, and a weight."""
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._example_of = np.repeat(np.arange(len(sizes)), sizes)
        self._weights = np.array([weight for _, _, weight in answers])
        self._mass = np.bincount([n for n, _, _ in answers], self._weights, len(sizes))
        self._items = np.concatenate([self._starts[n] + np.array(at) for n, at, _ in answers])
        self._answer_of = np.repeat(np.arange(len(answers)), [len(at) for _, at, _ in answers])

    def __call__(self, scores):
        odds = np.exp(scores - np.maximum.reduceat(scores, self._starts)[self._example_of])
        totals = np.add.reduceat(odds, self._starts)
        right = np.bincount(self._answer_of, odds[self._items])
        gradient = (self._mass / totals)[self._example_of] * odds
        np.add.at(
            gradient, self._items, -(self._weights / right)[self._answer_of] * odds[self._items]
        )
        return self._mass @ np.log(totals) - self._weights @ np.log(right), gradient


def fit(examples, start, without=None):
    """Return the weights with the least loss over files and over passages, and that loss."""
    values = np.vstack([example.values for example in examples])
    files = [Counter(place.path for place in example.places) for example in examples]
    file_answers, passage_answers = [], []
    for n, (example, weight) in enumerate(zip(examples, example_weights(examples), strict=True)):
        wanted, tests = example.case.files, wanted_places(example.case)
        file_answers += [
            (n, [i], weight / len(wanted)) for i, f in enumerate(files[n]) if f in wanted
        ]
        right = ([i for i, place in enumerate(example.places) if test(place)] for test in tests)
        passage_answers += [(n, at, weight / len(tests)) for at in right if at]
    file_loss = Softmax(list(map(len, files)), file_answers)
    passage_loss = Softmax([len(example.places) for example in examples], passage_answers)
    sizes = [size for counts in files for size in counts.values()]
    starts, file_of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)

    def objective(w):
        scores = (values @ w.astype("f4")).astype(float)
        best = np.maximum.reduceat(scores, starts)
        odds = np.exp(SHARPNESS * (scores - best[file_of]))
        totals = np.add.reduceat(odds, starts)
        of_files, by_file = file_loss(best + np.log(totals) / SHARPNESS)
        of_passages, gradient = passage_loss(scores)
        gradient += (by_file / totals)[file_of] * odds
        return of_files + of_passages + PENALTY * w @ w, gradient.astype(
            "f4"
        ) @ values + 2 * PENALTY * w

    floors = [weights.FLOORS.get(name, (0, 0))[end] for end in (0, 1) for name in NAMES]
    bounds = [
        (0, 0) if name == without else (floor, None)
        for name, floor in zip(NAMES * 2, floors, strict=True)
    ]
    found = minimize(objective, start, jac=True, bounds=bounds, options={"ftol": 1e-6})
    return found.x, found.fun


def scores_with(example, w):
    """Score the hits that `kundun_search.ranking.rank` would choose with these weights."""
    hits = []
    for position, row in enumerate(np.argsort(-(example.values @ w), kind="stable")[:500]):
        place = example.places[row]
        own = [n for n, hit in enumerate(hits) if hit.path == place.path]
        gaps = {n: max(hits[n].start - place.end, place.start - hits[n].end) for n in own}
        near = next((n for n in own if gaps[n] <= NEIGHBOUR_LINES), None)
        if near is not None and example.length > weights.CHANGE_LENGTH and position < JOINED_RANKS:
            hit = hits[near]
            hits[near] = hit._replace(
                start=min(hit.start, place.start), end=max(hit.end, place.end)
            )
        elif len(own) < 2:
            hits.append(place)
    return search_scores(example.kind, example.case, hits[:30])


def left_out_scores(examples, start):
    """Yield each example with its scores under weights that were fitted without its project."""
    for project in sorted({example.project for example in examples}):
        w, _ = fit([example for example in examples if example.project != project], start)
        yield from ((e, scores_with(e, w)) for e in examples if e.project == project)
