"""Every number that ranking depends on. `tests/benchmarks/ranking.py --fit` fits `SIGNALS`."""

from typing import NamedTuple

from kundun.api import Role


class Weight(NamedTuple):
    """A signal's weight for a short question and for a long report. Other queries lie between."""

    question: float
    report: float


SIGNALS = {
    # Of a passage
    "text": Weight(2.5, 0.0),  # BM25 of the query's words
    "distinctive": Weight(0.0, 2.3),  # the same, by their rarity within its file
    "bestInFile": Weight(1.7, 1.4),  # the title's words, against the file's best passage
    "phrase": Weight(1.0, 1.4),  # words that stand together in both
    "name": Weight(0.8, 0.8),  # its name has the query's words
    "nameCovered": Weight(0.2, 1.1),  # the query has all of its name
    "className": Weight(0.0, 2.0),  # its class's name has them
    "definition": Weight(1.5, 1.3),  # the query spells its name
    "member": Weight(4.0, 1.7),  # the query spells `Class.member`
    "literal": Weight(3.0, 2.0),  # it holds a text that the query quotes
    "message": Weight(12.0, 12.0),  # it emits a message that the query shows
    "route": Weight(10.0, 4.0),  # it handles a URL in the query
    "stackFrame": Weight(8.0, 1.9),  # it is a frame of a trace, inner ones first
    "otherChunks": Weight(1.2, 0.0),  # other passages of its file match
    "nearby": Weight(0.0, 0.8),  # its neighbours match
    "called": Weight(0.0, 1.3),  # a matching passage calls it
    "branches": Weight(0.2, 0.7),  # it has conditions and loops
    "function": Weight(0.0, 1.6),
    # Of its file
    "coverage": Weight(0.6, 0.8),  # it has most of the query's subject
    "fileProse": Weight(0.0, 2.1),  # it has the words of the query's prose
    "fileDensity": Weight(0.0, 1.7),  # it has the title's words, for its length
    "fileSize": Weight(2.1, 0.0),  # it is long
    "fileName": Weight(2.1, 0.4),  # its name is in the query
    "folder": Weight(1.3, 2.6),  # its folders are
    "rarePath": Weight(0.6, 1.1),  # the rare parts of its path are
    "scope": Weight(1.0, 1.0),  # its path has the query's label, as in `fix(cart):`
    "namedModule": Weight(0.6, 1.0),  # the query names its module
    "namedFile": Weight(6.0, 0.2),  # the query gives its path
    "frameFile": Weight(0.0, 1.4),  # a trace has a frame in it
    "shallow": Weight(0.9, 0.0),  # it is near the root
    "editable": Weight(1.8, 0.9),  # it is not of a kind that is seldom edited
    "template": Weight(1.3, 1.0),  # it is a template, and the query a change or a report
    "frontEnd": Weight(0.8, 1.0),  # a template or script, for a title about the screen
    "pastCommits": Weight(1.6, 0.8),  # commits with words like the query's changed it
}
# The least that a fit may give. Each keeps a promise of `docs/asking.md` that few of the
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
