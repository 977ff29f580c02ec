"""Search as other plugins use it."""

import math
from functools import partial

from kundun.api import Project, SearchQuery
from kundun_contracts.code import CodeSearch, RankedPassage, Ranking
from kundun_search.confidence import JUDGED_PASSAGES, ceiling_for, confidence_of, evidence_of
from kundun_search.filters import allowed_files
from kundun_search.query import parse, refuse_binary
from kundun_search.ranking import rank
from kundun_search.rarity import rarity_of
from kundun_search.snippets import telling_lines

# A passage that scores this far below the best, as a share of it, is e times less likely.
SCORE_STEP = 1 / 13


class SearchService(CodeSearch):
    def __init__(self, project: Project) -> None:
        self._project = project

    def rank(self, query: str, limit: int, path: str | None = None) -> Ranking:
        refuse_binary(query)
        project, parsed = self._project, parse(query)
        file_ids = allowed_files(project, None, path)
        wanted = max(limit, JUDGED_PASSAGES)
        found = rank(project, SearchQuery(text=query, limit=wanted, file_ids=file_ids))
        index = project.index
        rarity = rarity_of(index, parsed)
        likelihoods = [math.exp((hit.score / found[0].score - 1) / SCORE_STEP) for hit in found]
        passages = [
            RankedPassage(
                ranked.file,
                ranked.passage.start_line,
                ranked.passage.end_line,
                ranked.passage.symbol,
                ranked.score,
                likelihood,
                partial(telling_lines, index, ranked, parsed, rarity.shares),
            )
            for ranked, likelihood in zip(found, likelihoods, strict=True)
        ]
        if not found:
            return Ranking([], 0, parsed.length)
        evidence = evidence_of(index, parsed, rarity, found)
        confidence = min(confidence_of(evidence), ceiling_for(parsed, evidence))
        return Ranking(passages[:limit], confidence, parsed.length)
