"""Run a pack's query, and settle which pattern speaks for each name."""

from time import monotonic
from typing import NamedTuple

from tree_sitter import Language, Node, Query, QueryCursor, Tree

from kundun_treesitter.parsing import SECONDS, ParseTimeout

Captures = dict[str, list[Node]]

NAMING_ROLES = ("local", "attribute", "call", "use", "ignore")
OTHER_ROLES = (
    *("export", "base", "container", "namespace", "scope", "return", "import"),
    *("comment", "decorator"),
)
PARTS = ("type", "value", "alias", "item", "body", "doc", "parent", "extends")


class Pattern(NamedTuple):
    """capture: holds the pattern's node. key: holds the name that patterns compete for."""

    order: int
    role: str
    kind: str
    capture: str
    key: str | None
    fixed_name: str


Match = tuple[Pattern, Captures]


class Patterns:
    def __init__(self, language: Language, source: str) -> None:
        self._query = Query(language, source)
        self._known: dict[int, Pattern] = {}

    def matches(self, tree: Tree) -> tuple[dict[int, Match], list[Match]]:
        """The matches that claim a name, by its first byte, and the others."""
        named: dict[int, Match] = {}
        others: list[Match] = []
        known = self._known
        for number, captures in self._run(tree):
            pattern = known.get(number) or self._learn(number, captures)
            if pattern.key is None:
                others.append((pattern, captures))
                continue
            start = captures[pattern.key][0].start_byte
            rival = named.get(start)
            if rival is None:
                named[start] = pattern, captures
            elif pattern.role != "use" or number < rival[0].order:
                named[start] = _merged(rival, (pattern, captures))
        return named, others

    def _run(self, tree: Tree) -> list[tuple[int, Captures]]:
        deadline = monotonic() + SECONDS
        found = QueryCursor(self._query).matches(
            tree.root_node, progress_callback=lambda at: monotonic() > deadline
        )
        if monotonic() > deadline:
            raise ParseTimeout
        return found

    def _learn(self, number: int, captures: Captures) -> Pattern:
        fixed = self._query.pattern_settings(number).get("name") or ""
        if capture := next((one for one in captures if one.startswith("definition.")), None):
            kind = capture.partition(".")[2]
            pattern = Pattern(
                number, "definition", kind, capture, capture if fixed else "name", fixed
            )
        elif role := next((one for one in NAMING_ROLES + OTHER_ROLES if one in captures), None):
            pattern = Pattern(number, role, "", role, role if role in NAMING_ROLES else None, fixed)
        else:  # its one capture is optional, and absent here
            return Pattern(number, "ignore", "", "", None, "")
        self._known[number] = pattern
        return pattern


def _merged(one: Match, other: Match) -> Match:
    (pattern, captures), (later, more) = (one, other) if one[0] <= other[0] else (other, one)
    if pattern.role == later.role or later.role not in ("call", "use"):
        for part in (*PARTS, "receiver"):
            if part in more:
                captures.setdefault(part, more[part])
    return pattern, captures
