"""The search tables as a filter for other plugins."""

from kundun.api import Project
from kundun_contracts.words import WordIndex
from kundun_search.postings import all_of, files_with
from kundun_search.terms import term_list


class WordIndexService(WordIndex):
    def __init__(self, project: Project) -> None:
        self._project = project

    def files_holding(self, word: str) -> set[int] | None:
        terms = term_list(word)
        db = self._project.index.db
        return set(files_with(db, "search_text", all_of(terms))) if terms else None
