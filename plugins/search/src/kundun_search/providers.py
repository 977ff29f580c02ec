"""The searches that this plugin declares. Every command loads this module."""

from kundun.api import SearchProvider, deferred
from kundun_search.rows import ROWS

PROVIDERS = (
    SearchProvider(
        name="words", search=deferred("kundun_search.words:search"), convincing=2.0, rows=ROWS
    ),
    SearchProvider(
        name="exactText", search=deferred("kundun_search.text:search"), fallback_for="words"
    ),
)
