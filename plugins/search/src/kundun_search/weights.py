"""Every number that ranking depends on. `tests/benchmarks/ranking.py --fit` fits `SIGNALS`."""

from typing import NamedTuple

from kundun.api import Role


class Weight(NamedTuple):
    """A signal's weight for a short question and for a long report. Other queries lie between."""

    question: float
    report: float


SIGNALS = {
    # Of a passage
    "text": Weight(2.5, 0.0),
    "distinctive": Weight(0.0, 2.3),
    "bestInFile": Weight(1.7, 1.4),
    "phrase": Weight(1.0, 1.4),
    "name": Weight(0.8, 0.8),
    "nameCovered": Weight(0.2, 1.1),
    "className": Weight(0.0, 2.0),
    "definition": Weight(1.5, 1.3),
    "member": Weight(4.0, 1.7),
    "literal": Weight(3.0, 2.0),
    "message": Weight(12.0, 12.0),
    "route": Weight(10.0, 4.0),
    "stackFrame": Weight(8.0, 1.9),
    "otherChunks": Weight(1.2, 0.0),
    "nearby": Weight(0.0, 0.8),
    "called": Weight(0.0, 1.3),
    "branches": Weight(0.2, 0.7),
    "function": Weight(0.0, 1.6),
    # Of its file
    "coverage": Weight(0.6, 0.8),
    "fileProse": Weight(0.0, 2.1),
    "fileDensity": Weight(0.0, 1.7),
    "fileSize": Weight(2.1, 0.0),
    "fileName": Weight(2.1, 0.4),
    "folder": Weight(1.3, 2.6),
    "rarePath": Weight(0.6, 1.1),
    "scope": Weight(1.0, 1.0),
    "namedModule": Weight(0.6, 1.0),
    "namedFile": Weight(6.0, 0.2),
    "frameFile": Weight(0.0, 1.4),
    "shallow": Weight(0.9, 0.0),
    "editable": Weight(1.8, 0.9),
    "template": Weight(1.3, 1.0),
    "frontEnd": Weight(0.8, 1.0),
    "pastCommits": Weight(1.6, 0.8),
}
# The least that a fit may give. Each keeps a promise of `docs/search.md` that few of the
# benchmarks' queries need.
FLOORS = {
    "phrase": Weight(1, 1),
    "definition": Weight(1.5, 1),
    "member": Weight(4, 1),
    "literal": Weight(3, 2),
    "message": Weight(12, 12),
    "route": Weight(10, 4),
    "stackFrame": Weight(8, 0),
    "namedFile": Weight(6, 0),
}
# These have no natural scale, so each is divided by its largest value among the candidates.
RELATIVE = frozenset(
    {"text", "distinctive", "phrase", "name", "className", "nearby", "otherChunks"}
    | {"fileProse", "fileDensity", "rarePath"}
)

# A score is multiplied by the factor for its file's role, so that nothing crowds out source.
ROLES: dict[Role, float] = {
    "source": 1.0,
    "config": 0.5,
    "test": 0.3,
    "doc": 0.3,
    "example": 0.3,
    "vendored": 0.3,
    "generated": 0.2,
    "data": 0.2,
    "translation": 0.2,
}
ROLE_MENTIONED = 0.5  # "test client" may be a test or the code behind one
ROLE_PASSED_OVER = 0.3  # source, when the query asks for something else
CONFIG_MENTIONED = 0.8

# A query of up to this many words is a question, and one of this many a report.
QUESTION_WORDS, REPORT_WORDS = 5, 40
CHANGE_LENGTH = 0.5  # "Add a limit" is half a report, however short

# A term of the query, before its rarity
PART = 0.5  # of an identifier that is also a term as a whole
VAGUE = 0.4
VARIANT = 0.7
ERROR_CLASS = 0.3
QUERY_REPEATS = 2.0  # BM25's k3
RARITY_FLOOR = 1.2  # in a small project, even the subject of a question is in every file

# The estimate that chooses candidates, beside 1 for a term in the text
ESTIMATE_NAME = 0.7
ESTIMATE_PATH = 4.0
ESTIMATE_POINTER = 2.0
ESTIMATE_HISTORY = 0.3
ESTIMATE_LENGTH = 0.15  # how much a long file is discounted for having many of a report's terms
ESTIMATE_SCORE = 5.0  # what the best estimate adds to a file's score, until its passages are read


# A logistic model of whether a leading file is the answer. `ranking.py --calibrate` fits it.
CONFIDENCE = {
    "always": -6.1,
    "lead": 4.0,
    "score": 3.0,
    "known": 0.9,
    "covered": 1.0,
    "questionCovered": 0.7,
}


def for_length(length: float) -> dict[str, float]:
    """Return each signal's weight for a query of this `Query.length`."""
    return {name: w.question * (1 - length) + w.report * length for name, w in SIGNALS.items()}
