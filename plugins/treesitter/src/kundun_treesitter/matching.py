"""Run a pack's query, choose one pattern for each name, and put the matches in order."""

import re
from collections.abc import Iterator
from operator import attrgetter
from time import monotonic

from msgspec import Struct
from tree_sitter import Language, Node, Query, QueryCursor, Tree

from kundun.api import is_supervised
from kundun_treesitter.headings import Note
from kundun_treesitter.parsing import SECONDS, ParseTimeout

Captures = dict[str, list[Node]]

REFERRING_ROLES = ("call", "use", "reference")
NAMING_ROLES = ("local", "type_parameter", "attribute", "constructor", *REFERRING_ROLES, "ignore")
NOTE_ROLES = ("comment", "decorator")
OTHER_ROLES = (
    *("export", "anonymous", "base", "container", "namespace", "scope", "return", "import"),
    *("key", "keyword", "narrowed", "guard"),
    *NOTE_ROLES,
)
PARTS = {
    *("type", "value", "alias", "item", "body", "doc", "parent", "extends", "receiver"),
    *("parameters", "arguments", "static", "part", "callback", "rest"),
}
CAPTURES = {*NAMING_ROLES, *OTHER_ROLES, *PARTS, "name", "from", "implied", "literal", "outer"}
MAX_TREE_DEPTH = 1_000  # a query takes time by the square of it
OUTERMOST_DEPTH = 4  # that of an exported class's methods
MINIFIED_LINE_BYTES, MINIFIED_BLOCK_BYTES = 500, 1_000
VARIABLE_KINDS = frozenset(("variable", "constant"))


class Pattern(Struct, frozen=True, gc=False):
    """A query pattern. `capture` holds its node, and `key` the name that patterns compete for."""

    order: int
    role: str
    capture: str
    key: str = ""
    kind: str = ""
    fixed_name: str = ""
    refers: bool = False


class Match(Struct, gc=False):
    pattern: Pattern
    captures: Captures

    @property
    def node(self) -> Node:
        return self.captures[self.pattern.capture][0]


class Step(Struct, gc=False):
    """A match, and the byte at which it takes effect.

    References far outnumber the rest, so they keep only their name's `end` and their `receiver`,
    and no captures unless those have arguments.
    """

    start: int
    pattern: Pattern
    captures: Captures
    end: int = 0
    receiver: Node | None = None


NO_CAPTURES: Captures = {}
ASSIGNMENT = Pattern(-1, "assignment", "name", "name")
NARROWED = Pattern(-1, "narrowed", "narrowed")
WIDENED = Pattern(-1, "widened", "narrowed")
ATTRIBUTE_USE = Pattern(-1, "use", "attribute", "attribute", refers=True)


def unknown_captures(source: str) -> list[str]:
    """Return the captures of a query that mean nothing to the extractor."""
    code = re.sub(r'"(?:\\.|[^"\\])*"|;.*', "", source)
    captures = dict.fromkeys(re.findall(r"@([\w.-]+)", code))
    return [
        name
        for name in captures
        if name not in CAPTURES and not name.startswith(("_", "definition."))
    ]


class Patterns:
    def __init__(self, language: Language, source: str) -> None:
        self._query = Query(language, source)
        self._known: list[Pattern | None] = [None] * self._query.pattern_count

    def steps(self, tree: Tree, source: bytes) -> tuple[list[Step], list[Note]]:
        """Return the steps in source order, the outer first where two tie, and the notes."""
        references: dict[int, Step] = {}
        named: dict[int, Match] = {}
        opening: list[Match] = []
        guards: list[Captures] = []
        notes: list[Note] = []
        known, matches = self._known, self._run(tree, _depth_worth_reading(source))
        matches.reverse()
        while matches:  # each is freed while the processor still has it at hand
            number, captures = matches.pop()
            pattern = known[number] or self._learn(number, captures)
            if pattern.refers:
                node = captures[pattern.key][0]
                receiver = captures["receiver"][0] if "receiver" in captures else None
                start = node.start_byte
                kept = captures if "arguments" in captures else NO_CAPTURES
                step = Step(start, pattern, kept, node.end_byte, receiver)
                references[start] = (
                    _better(references[start], step) if start in references else step
                )
            elif pattern.key:
                start, match = captures[pattern.key][0].start_byte, Match(pattern, captures)
                named[start] = _merged(named[start], match) if start in named else match
            elif pattern.role in NOTE_ROLES:
                nodes = captures[pattern.role]
                is_decorator = pattern.role == "decorator"
                notes.append(Note(nodes[0].start_byte, nodes[-1].end_byte, is_decorator))
            elif pattern.role == "guard":
                guards.append(captures)
            elif pattern.capture:
                opening.append(Match(pattern, captures))
        return _in_order(references, named, opening, guards), notes

    def _run(self, tree: Tree, depth: int) -> list[tuple[int, Captures]]:
        cursor, deadline = QueryCursor(self._query), monotonic() + SECONDS
        cursor.set_max_start_depth(depth)
        if is_supervised():
            return cursor.matches(tree.root_node)
        found = cursor.matches(tree.root_node, progress_callback=lambda at: monotonic() > deadline)
        if monotonic() > deadline:
            raise ParseTimeout
        return found

    def _learn(self, number: int, captures: Captures) -> Pattern:
        fixed = self._query.pattern_settings(number).get("name") or ""
        if capture := next((name for name in captures if name.startswith("definition.")), None):
            key = capture if fixed else "name"
            kind = capture.removeprefix("definition.")
            pattern = Pattern(number, "definition", capture, key, kind, fixed)
        elif role := next((name for name in NAMING_ROLES + OTHER_ROLES if name in captures), None):
            key = role if role in NAMING_ROLES else ""
            refers = role in REFERRING_ROLES
            pattern = Pattern(number, role, role, key, fixed_name=fixed, refers=refers)
        else:  # its one capture is optional, and absent here
            return Pattern(number, "ignore", "")
        self._known[number] = pattern
        return pattern


def _depth_worth_reading(source: bytes) -> int:
    """Return how deep a match may start: in minified code, only as deep as others can name.

    Its inner names are mangled and share a few lines, yet they cost more than a project's own.
    A file whose long lines are data has few blocks for its size, and is read whole.
    """
    size = len(source)
    has_long_lines = size > (source.count(b"\n") + 4) * MINIFIED_LINE_BYTES
    is_minified = has_long_lines and size < source.count(b"){") * MINIFIED_BLOCK_BYTES
    return OUTERMOST_DEPTH if is_minified else MAX_TREE_DEPTH


def _better(known: Step, other: Step) -> Step:
    """Return the earlier pattern's reference, with what a later one of its role adds."""
    first, later = (known, other) if known.pattern.order <= other.pattern.order else (other, known)
    if later.pattern.role == first.pattern.role:
        first.captures = first.captures or later.captures
        first.receiver = first.receiver or later.receiver
    return first


def _merged(known: Match, other: Match) -> Match:
    """Return the earlier pattern's match, with the parts that only a later one has."""
    first, later = (known, other) if known.pattern.order <= other.pattern.order else (other, known)
    for part, nodes in later.captures.items():
        if part in PARTS:
            first.captures.setdefault(part, nodes)
    return first


def _in_order(
    references: dict[int, Step],
    named: dict[int, Match],
    opening: list[Match],
    guards: list[Captures],
) -> list[Step]:
    """Sort steps by byte. On a tie: what opens, what holds `@from` there, a use, then a binding."""
    early: list[Step] = []
    late: list[Step] = []
    for start, match in named.items():
        pattern, captures = match.pattern, match.captures
        if rival := references.get(start):
            if rival.pattern.order < pattern.order:
                continue
            del references[start]
        if pattern.role == "ignore":
            continue
        if pattern.role == "definition":
            opening.append(match)
            if pattern.fixed_name or pattern.kind not in VARIABLE_KINDS:
                continue
            pattern = ASSIGNMENT
        elif pattern.role == "attribute" and (owner := _receiver(rival, captures)):
            end = match.node.end_byte  # assigning is a use as well
            references[start] = Step(start, ATTRIBUTE_USE, NO_CAPTURES, end, owner)
        if "from" in captures:
            early.append(Step(captures["from"][0].start_byte, pattern, captures))
        else:
            late.append(Step(_bound_at(start, captures), pattern, captures))
    narrowing = (match for match in opening if match.pattern.role == "narrowed")
    early += (Step(match.node.end_byte, WIDENED, match.captures) for match in narrowing)
    early += (step for captures in guards for step in _guarded(captures))
    opening.sort(key=attrgetter("node.end_byte"), reverse=True)
    opened = [Step(match.node.start_byte, match.pattern, match.captures) for match in opening]
    return sorted([*opened, *early, *references.values(), *late], key=attrgetter("start"))


def _guarded(captures: Captures) -> Iterator[Step]:
    """Yield the steps that narrow a local from the end of a guard to the end of its block."""
    guard = captures["guard"][0]
    if block := guard.parent:
        captures["narrowed"] = [block]
        yield Step(guard.end_byte, NARROWED, captures)
        yield Step(block.end_byte, WIDENED, captures)


def _receiver(use: Step | None, captures: Captures) -> Node | None:
    if use and use.receiver:
        return use.receiver
    return captures["receiver"][0] if "receiver" in captures else None


def _bound_at(name_start: int, captures: Captures) -> int:
    """Return a value's last byte: after the names in it, and within the scope that ends with it."""
    value = captures.get("value") or captures.get("item") or captures.get("type")
    end = value[0].end_byte if value else 0
    return end - 1 if end > name_start else name_start
