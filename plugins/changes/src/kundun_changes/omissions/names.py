"""Names in text, compared without their style: `filter_rules` is `filterRules`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from kundun.api import words_of

NAME = re.compile(r"[^\W\d]\w{2,63}(?:-[^\W\d]\w{0,30}){0,5}")
CACHED_NAMES = 30_000
FOLDER_STEMS = ("index", "__init__", "mod", "main", "page", "route")
# In a small project, few files hold even these.
KEYWORDS = frozenset(
    """async await bool break case catch class const def div elif else end err export extends false
    final from fun func function import int interface let new nil none not null package pass php
    private protected public raise return static str string struct throw true try type use using
    val var void while with""".split()  # noqa: SIM905
)

Names = dict[str, str]  # each name as it was first spelled, by its key


@lru_cache(maxsize=CACHED_NAMES)
def key_of(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


def names_in(lines: Iterable[str]) -> Names:
    found: Names = {}
    for name in NAME.findall("\n".join(lines)):
        found.setdefault(key_of(name), name)
    return found


def parts_of(name: str) -> list[str]:
    words = words_of(name.replace("-", "_"))
    return words[1:] or words


def words_in(names: Iterable[str]) -> set[str]:
    """Return the words that some names are made of, in the singular."""
    return {part.removesuffix("s") for name in names for part in parts_of(name) if len(part) > 2}


def topics_of(path: str) -> set[str]:
    """Return the words of a file's name and its folder's."""
    return words_in((stem_of(path), folder_of(path).rpartition("/")[2]))


def is_compound(name: str) -> bool:
    inner = name.strip("_")[1:]
    return "_" in inner or "-" in inner or not (inner.islower() or name.isupper())


def stem_of(path: str) -> str:
    """Return the name by which other files refer to one."""
    *folders, name = path.split("/")
    stem = name.lstrip(".").partition(".")[0]
    return folders[-1] if folders and stem in FOLDER_STEMS else stem


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def extension_of(path: str) -> str:
    return path.rpartition(".")[2].lower()
