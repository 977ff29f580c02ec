"""Turn a search over tokens into a rule's `find`."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from kundun.api import Document, Place
from kundun_lang_sql.script import Script

_read = lru_cache(maxsize=1)(Script)  # the rules take a file in turn


def in_script(find: Callable[[Script], Iterable[int]]) -> Callable[[Document], Iterator[Place]]:
    def places(document: Document) -> Iterator[Place]:
        script = _read(document.text)
        for at in find(script):
            token = script.tokens[at]
            yield Place(token.line, token.start - script.text.rfind("\n", 0, token.start))

    return places
