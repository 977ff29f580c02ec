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


def flag(node: Node, *, certain: bool) -> Node | Doubt:
    return node if certain else Doubt(node)


def finder(
    grammar: Grammar | ByPath, rule: Callable[[Node], Iterable[Node | Doubt]]
) -> Callable[[Document], Iterable[Place]]:
    return partial(_places, grammar, rule)


def words_of(name: str) -> set[str]:
    """Return the lower-case words of an identifier or expression, however it joins them."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def _places(
    grammar: Grammar | ByPath, rule: Callable[[Node], Iterable[Node | Doubt]], document: Document
) -> Iterator[Place]:
    for found in rule(source_of(grammar, document).root):
        yield found.node.place._replace(doubtful=True) if isinstance(found, Doubt) else found.place
