"""The signals of a file as a whole."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import log
from typing import NamedTuple

from kundun.api import File
from kundun_search import weights
from kundun_search.postings import Positions
from kundun_search.query import Query
from kundun_search.rarity import Rarity
from kundun_search.terms import parts_of, term_list
from kundun_search.vocabulary import screen_terms

SHORTEST_PREFIX = 3
# A numbered migration is a record of the past, and a declaration file only describes other code.
SELDOM_EDITED = re.compile(r"(?i)migrat\w*/(?:v?\d{3}|v\d)|\.d\.[cm]?ts$")
TEMPLATE = re.compile(r"\.(?:blade\.php|cshtml|erb|[jt]sx|p?html|razor|svelte|twig|vue)$")
FRONT_END = re.compile(rf"{TEMPLATE.pattern}|\.js$")
SCREEN_WORDS_NEEDED = 2


class FileSignals:
    """`past_commits` holds, by path, a score from 0 to 1 for commits that resemble the query."""

    def __init__(
        self,
        query: Query,
        rarity: Rarity,
        path_rarity: Mapping[str, float],
        past_commits: Mapping[str, float],
    ) -> None:
        self._shares = rarity.shares
        self._title = list(rarity.within(query.title).values())
        self._prose = list(rarity.within(query.prose).values())
        self._path_rarity = path_rarity
        self._past_commits = past_commits
        self._names = {name.lower().replace("_", "") for name in query.names}
        self._scope = query.scope
        self._is_long = query.length > 0
        # A template defines nothing, so it lacks the signals of names, yet changes often touch one.
        self._is_change = query.length >= weights.CHANGE_LENGTH
        on_screen = len(query.title & screen_terms()) if self._is_change else 0
        self._about_screen = min(1, on_screen / SCREEN_WORDS_NEEDED)
        self._stems = tuple(term for term in query.title if len(term) >= SHORTEST_PREFIX)
        self._prefixes = {
            term[:length] for term in self._stems for length in range(SHORTEST_PREFIX, len(term))
        }

    def of(self, file: File, length: int, positions: Positions) -> dict[str, float]:
        counts = list(map(len, positions))
        path, shares, rarity = _read_path(file.path), self._shares, self._path_rarity
        signals = {
            "coverage": min(1, _bm25(self._title, counts, 0)),
            "fileSize": log(1 + length) / 10,
            "fileName": sum(map(self._match, path.name_parts)) / (len(path.name_parts) or 1),
            "folder": len(shares.keys() & path.folder_terms) / (len(path.folder_terms) or 1),
            "rarePath": sum([shares[term] * rarity[term] for term in shares.keys() & path.terms]),
            "namedModule": float(path.module in self._names),
            "shallow": 1 / (1 + file.path.count("/")),
            "editable": float(path.is_editable),
            "pastCommits": self._past_commits.get(file.path, 0),
        }
        if self._scope:
            signals["scope"] = len(self._scope & path.terms) / len(self._scope)
        if self._is_long:  # these have no weight for a few words
            signals["fileProse"] = _bm25(self._prose, counts, 0.8 + length / 1_700)
            signals["fileDensity"] = _bm25(self._title, counts, 0.3 + length / 200)
        if self._is_change and TEMPLATE.search(file.path):
            signals["template"] = 1
        if self._about_screen and FRONT_END.search(file.path):
            signals["frontEnd"] = self._about_screen
        return signals

    def _match(self, part: str) -> float:
        """Return 1 for a word of a file name that is a term, or half if one starts the other."""
        if part in self._shares:
            return 1
        return 0.5 if part in self._prefixes or part.startswith(self._stems) else 0


def _bm25(shares: Iterable[float], counts: Iterable[int], half: float) -> float:
    """`half` is the count at which a term gives half of its share."""
    return sum([share * n / (n + half) for share, n in zip(shares, counts, strict=False) if n])


class PathWords(NamedTuple):
    """`module` is the file's name as an identifier. `folder_terms` lack those of that name."""

    module: str
    name_parts: list[str]
    folder_terms: set[str]
    terms: set[str]
    is_editable: bool


@lru_cache(maxsize=4096)
def _read_path(path: str) -> PathWords:
    folder, _, name = path.rpartition("/")
    stem = name.rsplit(".", 1)[0] or name
    in_name, in_folder = set(term_list(stem)), set(term_list(folder))
    return PathWords(
        module=stem.lower().replace("_", "").replace("-", ""),
        name_parts=parts_of(stem),
        folder_terms=in_folder - in_name,
        terms=in_folder | in_name,
        is_editable=not SELDOM_EDITED.search(path),
    )
