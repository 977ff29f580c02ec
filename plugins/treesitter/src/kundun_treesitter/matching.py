"""Run a pack's query, settle which pattern speaks for each name, and put the matches in order."""

from operator import itemgetter
from time import monotonic
from typing import Any

from msgspec import Struct
from tree_sitter import Language, Node, Query, QueryCursor, Tree

from kundun.api import is_supervised
from kundun_treesitter.headings import Note
from kundun_treesitter.parsing import SECONDS, ParseTimeout

Captures = dict[str, list[Node]]

REFERRING_ROLES = ("call", "use", "reference")
NAMING_ROLES = ("local", "attribute", *REFERRING_ROLES, "ignore")
NOTE_ROLES = ("comment", "decorator")
OTHER_ROLES = ("export", "base", "container", "namespace", "scope", "return", "import", *NOTE_ROLES)
PARTS = ("type", "value", "alias", "item", "body", "doc", "parent", "extends", "receiver")
VARIABLE_KINDS = frozenset(("variable", "constant"))


class Pattern(Struct, frozen=True, gc=False):
    """capture: holds the pattern's node. key: holds the name that patterns compete for."""

    order: int
    role: str
    capture: str
    key: str = ""
    kind: str = ""
    fixed_name: str = ""
    refers: bool = False


Step = tuple[Any, Pattern, Captures]
"""A match, after the byte at which it takes effect."""

ASSIGNMENT = Pattern(-1, "assignment", "name", "name")
ATTRIBUTE_USE = Pattern(-1, "use", "attribute", "attribute", refers=True)


class Patterns:
    def __init__(self, language: Language, source: str) -> None:
        self._query = Query(language, source)
        self._known: list[Pattern | None] = [None] * self._query.pattern_count

    def steps(self, tree: Tree) -> tuple[list[Step], list[Note]]:
        """The steps in source order, the outer first where two tie, and the notes."""
        named: dict[int, Step] = {}
        opening: list[tuple[Node, Pattern, Captures]] = []
        notes: list[Note] = []
        known = self._known
        for number, captures in self._run(tree):
            pattern = known[number] or self._learn(number, captures)
            if key := pattern.key:
                start = captures[key][0].start_byte
                if start not in named:
                    named[start] = start, pattern, captures
                else:
                    named[start] = _merged(named[start], (start, pattern, captures))
            elif pattern.role in NOTE_ROLES:
                nodes = captures[pattern.role]
                is_decorator = pattern.role == "decorator"
                notes.append(Note(nodes[0].start_byte, nodes[-1].end_byte, is_decorator))
            elif pattern.capture:
                opening.append((captures[pattern.capture][0], pattern, captures))
        return _in_order(named, opening), notes

    def _run(self, tree: Tree) -> list[tuple[int, Captures]]:
        cursor, deadline = QueryCursor(self._query), monotonic() + SECONDS
        if is_supervised():
            return cursor.matches(tree.root_node)
        found = cursor.matches(tree.root_node, progress_callback=lambda at: monotonic() > deadline)
        if monotonic() > deadline:
            raise ParseTimeout
        return found

    def _learn(self, number: int, captures: Captures) -> Pattern:
        fixed = self._query.pattern_settings(number).get("name") or ""
        if capture := next((one for one in captures if one.startswith("definition.")), None):
            key, kind = capture if fixed else "name", capture.partition(".")[2]
            pattern = Pattern(number, "definition", capture, key, kind, fixed)
        elif role := next((one for one in NAMING_ROLES + OTHER_ROLES if one in captures), None):
            key = role if role in NAMING_ROLES else ""
            pattern = Pattern(number, role, role, key, "", fixed, role in REFERRING_ROLES)
        else:  # its one capture is optional, and absent here
            return Pattern(number, "ignore", "")
        self._known[number] = pattern
        return pattern


def _merged(one: Step, other: Step) -> Step:
    first, later = (one, other) if one[1].order <= other[1].order else (other, one)
    captures, more = first[2], later[2]
    if not later[1].refers or later[1].role == first[1].role:
        for part in PARTS:
            if part in more and part not in captures:
                captures[part] = more[part]
    elif first[1].role == "attribute" and "receiver" in more:  # assigning is a use as well
        captures["receiver"] = more["receiver"]
    return first


def _in_order(named: dict[int, Step], opening: list[tuple[Node, Pattern, Captures]]) -> list[Step]:
    steps: list[Step] = []
    for step in named.values():
        if step[1].refers:
            steps.append(step)
            continue
        start, pattern, captures = step
        if pattern.role == "definition":
            opening.append((captures[pattern.capture][0], pattern, captures))
            if pattern.kind in VARIABLE_KINDS and not pattern.fixed_name:
                steps.append((_bound_at(start, captures), ASSIGNMENT, captures))
        elif pattern.role != "ignore":
            steps.append((_bound_at(start, captures), pattern, captures))
            if pattern.role == "attribute" and "receiver" in captures:
                steps.append((start, ATTRIBUTE_USE, captures))
    opening.sort(key=lambda one: -one[0].end_byte)
    steps[:0] = [(node.start_byte, pattern, captures) for node, pattern, captures in opening]
    steps.sort(key=itemgetter(0))
    return steps


def _bound_at(name_start: int, captures: Captures) -> float:
    """Just before a value ends: after the names in it, and within the scope that ends with it."""
    if "from" in captures:
        return captures["from"][0].start_byte
    value = captures.get("value") or captures.get("item")
    end = value[0].end_byte if value else 0
    return end - 0.5 if end > name_start else name_start
