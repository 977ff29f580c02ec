"""Tags as people type them: letter case and a leading `#` make no difference."""

import unicodedata
from collections.abc import Iterable


def tag_key(tag: str) -> str:
    """Return what two spellings of a tag have in common."""
    return unicodedata.normalize("NFKC", _bare(tag).replace("İ", "i").upper().casefold())


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Return the first spelling of each tag, without its `#`."""
    by_key: dict[str, str] = {}
    for tag in filter(None, map(_bare, tags)):
        by_key.setdefault(tag_key(tag), tag)
    return tuple(by_key.values())


def _bare(tag: str) -> str:
    return tag.strip().lstrip("#").strip()
