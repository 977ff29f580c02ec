"""The names and paths in a memory's text."""

import re
from contextlib import suppress

from kundun.api import Index, KundunError, Location, name_parts
from kundun_contracts.prose import looks_like_code
from kundun_memory.model import LABEL_CHARACTERS

MAX_MENTIONS = 30
NOT_MENTIONS = r"(?s:```.*?(?:```|\Z))|://\S+"
WORD = r"(?P<tick>`)?(?P<word>[\w$]+(?:(?:::|->|[./\\#-])[\w$]+)*)(?P<call>\()?"


def mentions_in(text: str) -> list[str]:
    """Return the words that are written as code. Plain prose has none, so it needs no index."""
    words = (
        match["word"]
        for match in re.finditer(WORD, re.sub(NOT_MENTIONS, " ", text))
        if match["tick"] or match["call"] or looks_like_code(match["word"])
    )
    return [word for word in dict.fromkeys(words) if len(word) <= LABEL_CHARACTERS][:MAX_MENTIONS]


def meaning_of(index: Index, mention: str) -> Location | None:
    """Return the definition or file of exactly this name, unless it is ambiguous."""
    name = name_parts(mention)[-1]
    path = mention.replace("\\", "/")
    is_defined = any(entry.name == name for entry in index.symbol_entries(name))
    # A failed `locate` works out near names, which is too slow for every word of a text.
    if is_defined or ("." in path and index.files_ending(path)):
        with suppress(KundunError):
            location = index.locate_one(mention)
            if location.symbol is None or location.symbol.name == name:
                return location
    return None
