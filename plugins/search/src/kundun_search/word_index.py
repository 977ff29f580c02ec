"""The search tables as a filter for other plugins."""

from kundun.api import Project
from kundun_contracts.words import WordIndex
from kundun_search.postings import all_of, files_with, numbers, phrase_of
from kundun_search.terms import term_list


class WordIndexService(WordIndex):
    def __init__(self, project: Project) -> None:
        self._project = project

    def files_holding(self, word: str) -> set[int] | None:
        terms = term_list(word)
        db = self._project.index.db
        return set(files_with(db, "search_text", all_of(terms))) if terms else None

    def files_naming(self, name: str, most: int) -> set[int] | None:
        whole = term_list(name.replace("-", "_"))[:1]
        if not whole:
            return None
        match = phrase_of(whole)
        if "-" in name:  # the index has such a name only as its parts
            match += f" OR {phrase_of(term_list(name))}"
        query = "SELECT json_group_array(rowid) FROM (SELECT rowid FROM search_text(?) LIMIT ?)"
        ids = numbers(self._project.index.db, query, match, most + 1)
        return set(ids) if len(ids) <= most else None
