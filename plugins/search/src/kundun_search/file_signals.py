"""The signals of a file as a whole."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import log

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

        def bm25(shares: Iterable[float], half: float) -> float:
            """`half` is the count at which a term gives half of its share."""
            return sum(
                share * n / (n + half) for share, n in zip(shares, counts, strict=False) if n
            )

        stem, name_parts, folder_terms, path_terms = _path_terms(file.path)
        shares, rarity = self._shares, self._path_rarity
        return {
            "coverage": min(1, bm25(self._title, 0)),
            "fileProse": bm25(self._prose, 0.8 + length / 1_700),
            "fileDensity": bm25(self._title, 0.3 + length / 200),
            "fileSize": log(1 + length) / 10,
            "fileName": sum(map(self._match, name_parts)) / max(1, len(name_parts)),
            "folder": len(shares.keys() & folder_terms) / max(1, len(folder_terms)),
            "rarePath": sum(shares[term] * rarity[term] for term in shares.keys() & path_terms),
            "scope": len(self._scope & path_terms) / max(1, len(self._scope)),
            "namedModule": float(stem in self._names),
            "shallow": 1 / (1 + file.path.count("/")),
            "editable": float(not SELDOM_EDITED.search(file.path)),
            "template": float(self._is_change and bool(TEMPLATE.search(file.path))),
            "frontEnd": self._about_screen * bool(FRONT_END.search(file.path)),
            "pastCommits": self._past_commits.get(file.path, 0),
        }

    def _match(self, part: str) -> float:
        """Return 1 for a word of a file name that is a term, or half if one starts the other."""
        if part in self._shares:
            return 1
        return (part in self._prefixes or part.startswith(self._stems)) / 2


@lru_cache(maxsize=4096)
def _path_terms(path: str) -> tuple[str, list[str], set[str], set[str]]:
    """Return a file's name as an identifier, its parts, the folders' other terms, and all terms."""
    folder, _, name = path.rpartition("/")
    stem = name.rsplit(".", 1)[0] or name
    in_name, in_folder = set(term_list(stem)), set(term_list(folder))
    return (
        re.sub("[_-]", "", stem.lower()),
        parts_of(stem),
        in_folder - in_name,
        in_folder | in_name,
    )
