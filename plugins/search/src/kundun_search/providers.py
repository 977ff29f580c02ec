"""The searches that this plugin declares. Every command loads this, so they import late."""

from collections.abc import Callable, Iterable
from importlib import import_module

from kundun.api import Hit, Project, SearchProvider, SearchQuery
from kundun_search.rows import ROWS


def _search_in(module: str) -> Callable[[Project, SearchQuery], Iterable[Hit]]:
    return lambda project, query: import_module(f"kundun_search.{module}").search(project, query)


PROVIDERS = (
    SearchProvider(name="words", search=_search_in("words"), rows=ROWS),
    SearchProvider(name="exactText", search=_search_in("text"), fallback_for="words"),
)
