"""Follow a message that a user saw, through its translation key, to the code that uses the key."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, pairwise

from kundun.api import File, Index
from kundun_search.pointers import Pointer
from kundun_search.postings import files_with, phrase_of
from kundun_search.query import Query
from kundun_search.rarity import files_with_term
from kundun_search.shortlist import Shortlist
from kundun_search.terms import term_list

CATALOGS = 3
PROBED_PAIRS = 12
MOST_KEYS = 6
MOST_USERS = 20  # a key in more files is an everyday word
SHOWN_PAIRS = 0.75  # of a message's pairs of words must be in the query: the rest may be values
# `'key' => 'Text'`, `"key": "Text"`, `key: Text`, `key = Text` and `<string name="key">Text`
ENTRY = re.compile(
    r"""^[ \t]*(?:<[\w-]+[^>\n]*?\b(?:name|id)="(?P<tag>[^"\n]+)"[^>\n]*>(?:\s*<value>)?
           |(?:"(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|(?P<bare>[\w.-]+))[ \t]*(?:=>|[:=]))
        (?P<message>.+)""",
    re.VERBOSE | re.MULTILINE,
)
GETTEXT = re.compile(r'^msgid((?:\s*".*")+)\s+(?:msgid_plural.*\s+)?msgstr\S*((?:\s*".*")+)', re.M)
PLACEHOLDER = re.compile(r"%\(?\w*\)?[sd]|%?\{\{?[^{}]*\}\}?|(?<!\w):[a-zA-Z]\w*|</?\w+>")


def message_pointers(
    index: Index, query: Query, shares: Mapping[str, float], shortlist: Shortlist
) -> Iterator[Pointer]:
    """Yield the lines that use a message's key, valued by the message's share of the query."""
    pairs = dict.fromkeys(pairwise(term_list(query.text)))
    keys: dict[str, float] = {}
    for file in _catalogs(index, pairs, shares, shortlist):
        for key, own_pairs in _entries(index.text(file)):
            shown = [pair for pair in own_pairs if pair in pairs]
            if len(shown) >= max(SHOWN_PAIRS * len(own_pairs), min(2, len(pairs))):
                share = sum(shares.get(term, 0) for term in set(chain(*shown)))
                # Two words may well stand together by chance, and four hardly do.
                keys[key] = max(keys.get(key, 0), min(1, share) * min(1, len(shown) / 3))
    for key in sorted(keys, key=keys.__getitem__, reverse=True)[:MOST_KEYS]:
        holders = files_with(index.db, "search_text", phrase_of(term_list(key)))
        users = shortlist.having_role("source", holders)
        places = list(_uses(index, key, users)) if len(users) <= MOST_USERS else []
        value = keys[key] / max(1, len(places)) ** 0.5
        yield from (Pointer(file_id, "message", value, line) for file_id, line in places)


def _catalogs(
    index: Index,
    pairs: Iterable[tuple[str, str]],
    shares: Mapping[str, float],
    shortlist: Shortlist,
) -> Iterator[File]:
    """Yield the translation files that hold the most of the query's rarest pairs of words."""
    by_rarity = sorted(pairs, key=lambda pair: -min(shares.get(term, 0) for term in pair))
    counts: Counter[int] = Counter()
    for pair in by_rarity[:PROBED_PAIRS] if shortlist.has_translations else ():
        holders = files_with_term(index, "search_text", " ".join(pair))
        counts.update(shortlist.having_role("translation", holders))
    enough = [
        file_id
        for file_id, count in counts.most_common(CATALOGS)
        if count >= min(2, len(by_rarity))
    ]
    return filter(None, map(index.file_by_id, enough))


@lru_cache(maxsize=4 * CATALOGS)
def _entries(catalog: str) -> list[tuple[str, list[tuple[str, str]]]]:
    """Return a catalog's keys, each with the pairs of neighbouring terms in its message."""
    messages = [
        ("".join(re.findall(r'"(.*)"', key)), message) for key, message in GETTEXT.findall(catalog)
    ] or [
        (entry["tag"] or entry["double"] or entry["single"] or entry["bare"], entry["message"])
        for entry in ENTRY.finditer(catalog)
    ]
    entries = (
        (key, [pair for text in PLACEHOLDER.split(message) for pair in pairwise(term_list(text))])
        for key, message in messages
    )
    return [(key, pairs) for key, pairs in entries if key and pairs]


def _uses(index: Index, key: str, file_ids: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Yield the lines where a key is a string or a member, or ends one as in `'auth.failed'`."""
    use = re.compile(rf"""["'`.:]{re.escape(key)}(?![\w-]| \w|\.\w)""")
    for file in filter(None, map(index.file_by_id, file_ids)):
        for number, line in enumerate(index.lines(file), 1):
            if key in line and use.search(line):
                yield file.id, number
