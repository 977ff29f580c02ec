"""The layout of a definition between what refers to it and what it refers to."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kundun.api import Reply

NODES_A_SIDE = 8
ROW_HEIGHT = 50


class Node(NamedTuple):
    """A box in the picture.

    `y` is its middle; `is_certain` is false if every reference is likely. `address` leads to the
    line of a caller's first reference, or to the very overload that is called.
    """

    target: str
    address: str
    name: str
    path: str
    y: float
    uses: int
    is_certain: bool


class Edge(NamedTuple):
    target: str
    address: str
    certainty: str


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
        [edge for edge in side if edge.target != centre]
        for side in (map(_from_caller, incoming), map(_to_callee, outgoing))
    ]
    most = max(len({edge.target for edge in side}) for side in sides)
    height = ROW_HEIGHT * max(1, min(most, NODES_A_SIDE))
    return CallGraph(_side(sides[0], height), _side(sides[1], height), height)


def _is_no_call(reference: Reply) -> bool:
    return bool(reference["kind"] != "call")


def _from_caller(reference: Reply) -> Edge:
    path = reference["relativePath"]
    caller = "::".join(filter(None, (path, reference.get("symbol"))))
    return Edge(caller, f"{path}:{reference['line']}", reference["certainty"])


def _to_callee(reference: Reply) -> Edge:
    target, line = reference["target"], reference.get("targetLine")
    address = f"{target.partition('::')[0]}:{line}" if line else target
    return Edge(target, address, reference["certainty"])


def _side(edges: list[Edge], height: int) -> Side:
    """Lay out one side of the picture. Its first edges are shown, so sort them first."""
    uses = Counter(edge.target for edge in edges)
    certain = {edge.target for edge in edges if edge.certainty == "exact"}
    addresses = {edge.target: edge.address for edge in reversed(edges)}
    shown = list(uses)[:NODES_A_SIDE]
    top = (height - ROW_HEIGHT * (len(shown) - 1)) / 2
    nodes = []
    for row, target in enumerate(shown):
        path, _, symbol = target.partition("::")
        name = symbol or path.rpartition("/")[2]
        y = top + row * ROW_HEIGHT
        nodes.append(
            Node(target, addresses[target], name, path, y, uses[target], target in certain)
        )
    return Side(nodes, len(uses) - len(shown))
