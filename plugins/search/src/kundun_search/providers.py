"""The searches that this plugin declares. Every command loads this module."""

from kundun.api import SearchProvider, lazy
from kundun_search.rows import ROWS

PROVIDERS = (
    SearchProvider(
        name="words", search=lazy("kundun_search.words:search"), convincing=10.0, rows=ROWS
    ),
    SearchProvider(
        name="exactText", search=lazy("kundun_search.text:search"), fallback_for="words"
    ),
)
