"""Choose the files that are worth a closer look."""

from collections.abc import Iterable, Mapping
from heapq import heappush, heappushpop
from math import log
from typing import NamedTuple

from kundun.api import Index, Project, Role, SearchQuery
from kundun_search import weights
from kundun_search.query import Query
from kundun_search.rarity import files_with_term

ENOUGH_FILES = 1_000


class Catalog(NamedTuple):
    """The role and the number of terms of each file, by its id, up to the `newest` id."""

    identity: str
    newest: int
    roles: dict[int, Role]
    lengths: dict[int, int]


class KeptCatalog:
    """An id is never used again, so only the new ones are read."""

    def __init__(self, _: Project) -> None:
        self._known = Catalog("", 0, {}, {})

    def of(self, index: Index) -> Catalog:
        known = self._known
        if known.identity != index.identity:
            known = Catalog(index.identity, 0, {}, {})
        query = "SELECT file_id, term_count FROM search_lengths WHERE file_id > ?"
        added = index.roles(after=known.newest)
        known.lengths.update(index.db.execute(query, (known.newest,)))
        known.roles.update(added)
        self._known = known = known._replace(newest=max(added, default=known.newest))
        return known


class Shortlist:
    """Estimates each file from which terms it has and not how often, which takes no reading.

    path_rarity: for each term, from near 0 if every path has it to 1 if a single one does.
    """

    def __init__(
        self, project: Project, query: Query, shares: Mapping[str, float], request: SearchQuery
    ) -> None:
        index = project.index
        catalog = project.state(KeptCatalog).of(index)
        self._roles, self.lengths = catalog.roles, catalog.lengths
        self.has_translations = index.derived(
            __name__, lambda: "translation" in self._roles.values()
        )
        self._role_factors = query.roles
        self._allowed = request.file_ids
        self._estimates: dict[int, float] = {}
        gains = {
            term: share * (1 + query.length) if term in query.title else share
            for term, share in shares.items()
        }
        holders = {term: files_with_term(index, "search_text", term) for term in shares}
        for term in sorted(shares, key=lambda term: len(holders[term])):
            # Once rarer terms have brought enough files, a common one only tells those apart.
            is_full = len(self._estimates) > max(ENOUGH_FILES, request.limit)
            self.favour(
                self._estimates.keys() & holders[term] if is_full else holders[term], gains[term]
            )
        if discount := query.length * weights.ESTIMATE_LENGTH:
            for file_id in self._estimates:
                thousands = self.lengths.get(file_id, 0) / 1_000
                self._estimates[file_id] /= 1 + discount * log(1 + thousands)
        files = index.file_count or 1
        self.path_rarity: dict[str, float] = {}
        for term, gain in gains.items():
            in_paths = files_with_term(index, "search_paths", term)
            self.path_rarity[term] = log(1 + files / max(1, len(in_paths))) / log(1 + files)
            self.favour(in_paths, weights.ESTIMATE_PATH * gain * self.path_rarity[term])
            self.favour(files_with_term(index, "search_names", term), weights.ESTIMATE_NAME * gain)

    def favour(self, file_ids: Iterable[int], gain: float) -> None:
        estimates, so_far = self._estimates, self._estimates.get
        for file_id in file_ids if self._allowed is None else self._allowed & set(file_ids):
            estimates[file_id] = so_far(file_id, 0.0) + gain

    def estimate(self, file_id: int) -> float:
        return self._estimates.get(file_id, 0.0)

    def best(self, count: int, among: Iterable[int] | None = None) -> list[int]:
        """Return the files with the highest estimate for their role, best first."""
        estimates = self._estimates
        kept: list[tuple[float, int]] = []
        candidates = estimates if among is None else estimates.keys() & among
        for file_id in sorted(candidates, key=estimates.__getitem__, reverse=True):
            if len(kept) == count and estimates[file_id] < kept[0][0]:
                break  # no role's factor is above 1
            entry = estimates[file_id] * self._role_factors[self._roles[file_id]], -file_id
            if len(kept) < count:
                heappush(kept, entry)
            else:
                heappushpop(kept, entry)
        return [-negated for _, negated in sorted(kept, reverse=True)]

    def having_role(self, role: Role, file_ids: Iterable[int]) -> list[int]:
        return [file_id for file_id in file_ids if self._roles[file_id] == role]
