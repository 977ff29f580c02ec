"""The layout of a definition between what refers to it and what it refers to."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kundun.api import Reply

NODES_A_SIDE = 8
ROW_HEIGHT = 50


class Node(NamedTuple):
    """A box in the picture.

    `y` is its middle; `is_certain` is false if every reference is likely.
    """

    target: str
    name: str
    path: str
    y: float
    uses: int
    is_certain: bool


class Side(NamedTuple):
    nodes: list[Node]
    left_out: int


class CallGraph(NamedTuple):
    callers: Side
    callees: Side
    height: int


def call_graph(centre: str, incoming: Iterable[Reply], outgoing: Iterable[Reply]) -> CallGraph:
    incoming, outgoing = (sorted(side, key=_is_no_call) for side in (incoming, outgoing))
    sides = [
        [(target, reference["certainty"]) for target, reference in side if target != centre]
        for side in (
            ((_source_of(reference), reference) for reference in incoming),
            ((reference["target"], reference) for reference in outgoing),
        )
    ]
    most = max(len({target for target, _ in side}) for side in sides)
    height = ROW_HEIGHT * max(1, min(most, NODES_A_SIDE))
    return CallGraph(_side(sides[0], height), _side(sides[1], height), height)


def _is_no_call(reference: Reply) -> bool:
    return bool(reference["kind"] != "call")


def _source_of(reference: Reply) -> str:
    return "::".join(filter(None, (reference["relativePath"], reference.get("symbol"))))


def _side(references: list[tuple[str, str]], height: int) -> Side:
    """Lay out one side of the picture. Its first references are shown, so sort them first."""
    uses = Counter(target for target, _ in references)
    certain = {target for target, certainty in references if certainty == "exact"}
    shown = list(uses)[:NODES_A_SIDE]
    top = (height - ROW_HEIGHT * (len(shown) - 1)) / 2
    nodes = []
    for row, target in enumerate(shown):
        path, _, symbol = target.partition("::")
        name = symbol or path.rpartition("/")[2]
        y = top + row * ROW_HEIGHT
        nodes.append(Node(target, name, path, y, uses[target], target in certain))
    return Side(nodes, len(uses) - len(shown))
