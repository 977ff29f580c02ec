"""The searches that this plugin declares. Every command loads this module."""

from collections.abc import Iterator

from kundun.api import Hit, Project, SearchProvider, SearchQuery
from kundun_search.rows import ROWS


def _search_words(project: Project, query: SearchQuery) -> Iterator[Hit]:
    from kundun_search.words import search

    return search(project, query)


def _search_text(project: Project, query: SearchQuery) -> Iterator[Hit]:
    from kundun_search.text import search

    return search(project, query)


PROVIDERS = (
    SearchProvider(name="words", search=_search_words, convincing=10.0, rows=ROWS),
    SearchProvider(name="exactText", search=_search_text, fallback_for="words"),
)
