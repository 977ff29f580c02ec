"""Spelling correction for a search, from the words that memories hold."""

from bisect import bisect_left

from kundun.api import Project
from kundun_memory import fulltext

MAX_TYPOS = 8
GUESSES_PER_TYPO = 3
SHORTEST_TYPO = 4
MEDIUM_WORD = 6  # from here on, the first letter may be the wrong one
LONG_WORD = 8  # and from here on, two typos are forgiven


class _Vocabulary:
    """A cache of all words until a memory is written: reading them is slower than a search."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._kept: tuple[object, list[str]] = (None, [])

    def words(self) -> list[str]:
        db = self._project.knowledge.db
        version = db.execute(
            """
            SELECT (SELECT max(id) FROM memories), id, at FROM (SELECT 1)
              LEFT JOIN memory_history ON id = (SELECT max(id) FROM memory_history)
            """
        ).get
        if self._kept[0] != version:
            self._kept = (version, fulltext.vocabulary(db))
        return self._kept[1]


def guesses(project: Project, words: list[str]) -> list[str]:
    """Return completions and corrections for the words that no memory has."""
    db = project.knowledge.db
    spelt = [word for word in words if len(word) >= SHORTEST_TYPO and word.isalpha()]
    unknown = [word for word in spelt[: fulltext.MAX_WORDS] if not fulltext.knows(db, word)]
    vocabulary = project.state(_Vocabulary).words() if unknown else []
    found = (
        guess
        for word in unknown[:MAX_TYPOS]
        for guess in _near(word, vocabulary) + _completions(word, vocabulary)
    )
    return list(dict.fromkeys(found))


def _starting_with(start: str, vocabulary: list[str]) -> list[str]:
    return vocabulary[
        bisect_left(vocabulary, start) : bisect_left(vocabulary, f"{start}\U0010ffff")
    ]


def _completions(word: str, vocabulary: list[str]) -> list[str]:
    return sorted(_starting_with(word, vocabulary), key=len)[:GUESSES_PER_TYPO]


def _near(word: str, vocabulary: list[str]) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    known = vocabulary if len(word) >= MEDIUM_WORD else _starting_with(word[0], vocabulary)
    other_number = word.removesuffix("s") if word.endswith("s") else f"{word}s"
    for spelling, typos in ((word, 2 if len(word) >= LONG_WORD else 1), (other_number, 1)):
        near = process.extract(
            spelling, known, scorer=OSA.distance, score_cutoff=typos, limit=GUESSES_PER_TYPO
        )
        if near:
            return [match for match, distance, _ in near if distance == near[0][1]]
    return []
