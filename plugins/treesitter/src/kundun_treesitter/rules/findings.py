"""What a rule on a syntax tree yields, and how that becomes places."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from kundun.api import Document, Place
from kundun_treesitter.code import source_of
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.nodes import Node


class Doubt(NamedTuple):
    """A doubtful finding, which depends on code out of sight. It is reported as `info`."""

    node: Node


Flagged = Iterator[Node | Doubt]
TreeRule = Callable[[Node], Iterable[Node | Doubt]]


def flag(node: Node, *, certain: bool) -> Node | Doubt:
    return node if certain else Doubt(node)


def finder(
    grammar: Grammar | ByPath, rule: TreeRule, needs: str = ""
) -> Callable[[Document], Iterable[Place]]:
    """Return a rule's `find`. A file in which the pattern `needs` is not found is not parsed."""
    return partial(_places, grammar, rule, needs)


def place_of(found: Node | Doubt) -> Place:
    return found.node.place._replace(doubtful=True) if isinstance(found, Doubt) else found.place


def words_of(name: str) -> set[str]:
    """Return the lower-case words of an identifier or expression, however it joins them."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def _places(
    grammar: Grammar | ByPath, rule: TreeRule, needs: str, document: Document
) -> Iterator[Place]:
    if re.search(needs, document.text):
        yield from map(place_of, rule(source_of(grammar, document).root))
