"""One pass over a file's matches, in source order, that keeps track of scopes."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node, Tree

from kundun.api import Facts, Import, Reference, Symbol
from kundun_treesitter.expressions import (
    BUILTIN,
    ITEM,
    ROOT,
    SUPER,
    UNKNOWN,
    either,
    follow,
    name_parts,
)
from kundun_treesitter.headings import Headings, Note
from kundun_treesitter.matching import Captures, Match, Pattern
from kundun_treesitter.shapes import Reader

if TYPE_CHECKING:
    from kundun_treesitter.grammar import Grammar

TYPE_KINDS = frozenset(
    ("class", "struct", "interface", "trait", "enum", "record", "union", "module", "object", "type")
)
CODE_KINDS = frozenset(("function", "method", "constructor", "property", "macro"))
VARIABLE_KINDS = frozenset(("variable", "constant"))
MAX_PARENT_CHARACTERS = 500


class Scope(Struct, gc=False):
    """What holds between two bytes.

    owner:  the position of the nearest definition.
    parent: the qualified name that definitions here are members of.
    type:   the qualified name of the nearest type.
    holds:  `members` directly in a type, `code` in a function, else `names`.
    """

    start: int
    end: int
    locals: dict[str, str]
    owner: int = -1
    parent: str = ""
    type: str = ""
    namespace: str = ""
    holds: str = "names"


class Extraction:
    def __init__(self, grammar: Grammar, source: bytes) -> None:
        self._grammar = grammar
        self._source = source
        self._reader = Reader(source, grammar.shapes, grammar.keywords, grammar.types)
        self._scope = Scope(-1, len(source) + 1, self._reader.locals)
        self._outer: list[Scope] = []
        self._symbols: list[Symbol] = []
        self._imports: list[Import] = []
        self._references: list[Reference] = []
        self._bindings: dict[str, str] = {}
        self._namespace = ""
        self._variables: set[tuple[str, str, str]] = set()
        self._untyped: set[int] = set()
        self._declared: dict[str, int] = {}
        self._assigned: dict[str, int] = {}
        self._told = (0, "")  # until this byte, uses of this name (or of any) are already recorded

    def run(self, tree: Tree, original: bytes) -> Facts:
        """`original` is the source before `Grammar.prepare`, which signatures are read from."""
        named, others = self._grammar.patterns.matches(tree)
        self._headings = Headings(original, _notes(others))
        steps = sorted(_steps(named, others), key=itemgetter(0))
        source, line, counted = self._source, 1, 0
        for position, pattern, captures in steps:
            while position >= self._scope.end:
                self._enter(self._outer.pop())
            role = pattern.role
            if role == "call" or role == "use":
                line += source.count(b"\n", counted, position)
                counted = position
                self._refer(role, captures, position, line)
            else:
                HANDLERS[role](self, pattern, captures)
        return Facts(
            self._symbols, self._imports, self._references, self._namespace, self._bindings
        )

    def _enter(self, scope: Scope) -> None:
        self._scope = scope
        self._reader.locals = scope.locals

    def _open(self, node: Node, **changes: Any) -> None:
        self._outer.append(self._scope)
        self._enter(replace(self._scope, start=node.start_byte, end=node.end_byte, **changes))

    def _refer(self, kind: Any, captures: Captures, start: int, line: int) -> None:
        reader, scope = self._reader, self._scope
        name = self._source[start : captures[kind][0].end_byte].decode(errors="replace")
        on = captures.get("receiver")
        receiver = reader.value(on[0]) if on else ""
        if not name.isidentifier():
            *qualifiers, name = name_parts(name)
            if qualifiers and not on:
                receiver = reader.path(qualifiers)
        if not receiver and (name in scope.locals or name in self._grammar.keywords):
            if kind == "use" or self._grammar.locals_are_callable or name not in scope.locals:
                return
        if kind == "use" and (
            receiver == BUILTIN or (start < self._told[0] and self._told[1] in (name, ""))
        ):
            return
        if name and name != ROOT:
            self._references.append(Reference(name, kind, line, scope.owner, receiver))

    def _held(self, captures: Captures) -> tuple[str, bool]:
        """What a name holds, and whether a declared type says so."""
        reader = self._reader
        if "type" in captures and (declared := reader.type(captures["type"][0])):
            if declared != UNKNOWN or "value" not in captures:
                return declared, True
        if "value" in captures:
            return reader.value(captures["value"][0]), False
        if "item" in captures:
            return follow(reader.value(captures["item"][0]), ITEM), False
        if "alias" in captures:
            return reader.types.named(reader.text(captures["alias"][0])), False
        return "", False

    def _define(self, pattern: Pattern, captures: Captures) -> None:
        node = captures[pattern.capture][0]
        if (self._scope.start, self._scope.end) == (node.start_byte, node.end_byte):
            self._enter(self._outer.pop())  # several names in one declaration are siblings
        scope = self._scope
        if pattern.kind in VARIABLE_KINDS and scope.holds == "code":
            return None
        symbol = self._symbol(pattern, captures, node)
        if symbol is None:
            return None
        if pattern.kind == "variable":
            if (key := (symbol.namespace, symbol.parent, symbol.name)) in self._variables:
                return self._bind(symbol.qualified_name, symbol.type)
            self._variables.add(key)
        owner, qualified = len(self._symbols), symbol.qualified_name[-MAX_PARENT_CHARACTERS:]
        self._symbols.append(symbol)
        if scope.holds != "members":
            scope.locals.pop(symbol.name, None)
        if symbol.kind in TYPE_KINDS:
            self._open(node, owner=owner, parent=qualified, type=qualified, holds="members")
        elif symbol.kind in CODE_KINDS:
            if not symbol.type:
                self._untyped.add(owner)
            holder = symbol.parent if "parent" in captures else scope.type
            inner = scope.locals.copy()
            self._open(node, owner=owner, parent=qualified, type=holder, holds="code", locals=inner)
        else:
            self._open(node, owner=owner, parent=qualified, holds="names")

    def _symbol(self, pattern: Pattern, captures: Captures, node: Node) -> Symbol | None:
        reader, scope, source = self._reader, self._scope, self._source
        named = node if pattern.fixed_name else captures["name"][0]
        name = pattern.fixed_name or reader.text(named)
        if not name:
            return None
        parent, kind, is_member = scope.parent, pattern.kind, scope.holds == "members"
        if "parent" in captures:
            parent, is_member = self._type_name(captures["parent"][0]), True
        if is_member:
            kind = {"function": "method", "variable": "field"}.get(kind, kind)
        name_start, end = named.start_byte, node.end_byte
        heading = self._headings.of(node.start_byte, name_start)
        body = captures["body"][0] if "body" in captures else node.child_by_field_name("body")
        line = named.start_point[0] + 1
        symbol = Symbol(
            name,
            kind,
            line,
            line + source.count(b"\n", name_start, end - 1),
            line - source.count(b"\n", heading.first, name_start),
            heading.start,
            end,
            self._headings.signature(
                heading.own,
                body.start_byte if body else end,
                has_body=bool(body) or kind in ("function", "method", "constructor"),
            ),
            parent,
            self._headings.doc_string(captures["doc"][0]) if "doc" in captures else heading.comment,
            self._held(captures)[0],
            (),
            scope.namespace,
            reader.type(captures["extends"][0]) if "extends" in captures else "",
            body is not None,
        )
        refine = self._grammar.refine
        return refine(symbol, node, heading.decorators) if refine else symbol

    def _type_name(self, node: Node) -> str:
        return self._reader.types.named(self._reader.text(node)).removeprefix(f"{ROOT}.")

    def _local(self, pattern: Pattern, captures: Captures) -> None:
        if pattern.role != "local" and self._scope.holds != "code":
            return
        node = captures[pattern.key or ""][0]
        name, scope = self._reader.text(node), self._scope
        held, is_declared = self._held(captures)
        if not held or held == UNKNOWN:
            held = UNKNOWN + name
        if is_declared and held[0] != UNKNOWN:
            self._declared[name] = scope.start
        elif name in scope.locals and "value" in captures:
            if self._declared.get(name) == scope.start:
                return
            if _in_branch(node, self._assigned.get(name, 0)):
                held = either(scope.locals[name], held)
        scope.locals[name] = held
        self._assigned[name] = node.start_byte

    def _bind(self, name: str, expression: str) -> None:
        self._bindings[name] = either(self._bindings.get(name, ""), expression) or UNKNOWN

    def _attribute(self, pattern: Pattern, captures: Captures) -> None:
        if self._scope.type:
            name = self._reader.text(captures["attribute"][0])
            self._bind(f"{self._scope.type}.{name}", self._held(captures)[0])

    def _export(self, pattern: Pattern, captures: Captures) -> None:
        name = pattern.fixed_name or self._reader.text(captures["export"][0])
        if (held := self._held(captures)[0]) != name:
            self._bind(name, held)

    def _return(self, pattern: Pattern, captures: Captures) -> None:
        owner = self._scope.owner
        if owner in self._untyped and self._symbols[owner].end_byte == self._scope.end:
            symbol, held = self._symbols[owner], self._reader.value(captures["return"][0])
            self._symbols[owner] = replace(symbol, type=either(symbol.type, held))

    def _base(self, pattern: Pattern, captures: Captures) -> None:
        scope = self._scope
        for node in captures["base"]:
            if not (base := self._reader.types.named(self._reader.text(node))):
                continue
            holder = self._symbols[scope.owner] if scope.owner >= 0 else None
            if holder and holder.qualified_name == scope.type:
                self._symbols[scope.owner] = replace(holder, bases=(*holder.bases, base))
            elif scope.type:
                key = f"{scope.type}.{SUPER}"
                self._bindings[key] = f"{self._bindings.get(key, '')}|{base}".lstrip("|")
            receiver, _, name = base.rpartition(".")
            line = node.start_point[0] + 1
            self._references.append(Reference(name, "inherit", line, scope.owner, receiver))
            self._told = (node.end_byte, name)

    def _container(self, pattern: Pattern, captures: Captures) -> None:
        name = self._type_name(captures["parent"][0])
        if self._scope.parent:
            name = f"{self._scope.parent}.{name}"
        self._open(captures["container"][0], parent=name, type=name, holds="members")

    def _enter_namespace(self, pattern: Pattern, captures: Captures) -> None:
        node = captures["namespace"][0]
        name = ".".join(name_parts(self._reader.text(captures["name"][0])))
        if "body" in captures or node.child_by_field_name("body"):
            self._open(node, namespace=f"{self._scope.namespace}.{name}".lstrip("."))
        else:
            self._scope.namespace = name
        self._namespace = self._namespace or name
        self._told = (captures["name"][0].end_byte, "")

    def _block(self, pattern: Pattern, captures: Captures) -> None:
        node, scope = captures["scope"][0], self._scope
        self._open(node, holds="code", locals=scope.locals.copy())
        self._scope.start -= 1  # a definition with the same span lies in it, and is no sibling

    def _import(self, pattern: Pattern, captures: Captures) -> None:
        node = captures["import"][0]
        for taken in self._grammar.imports(node):
            self._imports.append(taken)
            self._scope.locals.pop(taken.alias, None)
            self._told = (node.end_byte, "")


HANDLERS = {
    "definition": Extraction._define,
    "local": Extraction._local,
    "assignment": Extraction._local,
    "attribute": Extraction._attribute,
    "export": Extraction._export,
    "return": Extraction._return,
    "base": Extraction._base,
    "container": Extraction._container,
    "namespace": Extraction._enter_namespace,
    "scope": Extraction._block,
    "import": Extraction._import,
}


def _notes(matches: list[Match]) -> list[Note]:
    return [
        Note(nodes[0].start_byte, nodes[-1].end_byte, pattern.role == "decorator")
        for pattern, captures in matches
        if pattern.role in ("comment", "decorator") and (nodes := captures[pattern.role])
    ]


def _steps(named: dict[int, Match], others: list[Match]) -> list[tuple[Any, Pattern, Captures]]:
    """Each match at the position where it takes effect. Of those that tie, the first is outer."""
    opening: list[tuple[Node, Pattern, Captures]] = []
    steps: list[tuple[Any, Pattern, Captures]] = []
    for start, (pattern, captures) in named.items():
        role = pattern.role
        if role == "call" or role == "use":
            steps.append((start, pattern, captures))
        elif role == "definition":
            opening.append((captures[pattern.capture][0], pattern, captures))
            if pattern.kind in VARIABLE_KINDS:
                assignment = pattern._replace(role="assignment")
                steps.append((_bound_at(start, captures), assignment, captures))
        elif role != "ignore":
            steps.append((_bound_at(start, captures), pattern, captures))
    opening += [(found[one.role][0], one, found) for one, found in others if one.role in HANDLERS]
    opening.sort(key=lambda one: -one[0].end_byte)
    return [(node.start_byte, pattern, captures) for node, pattern, captures in opening] + steps


def _bound_at(name_start: int, captures: Captures) -> float:
    """Just before a value ends: after the names in it, and within the scope that ends with it."""
    if "from" in captures:
        return captures["from"][0].start_byte
    value = captures.get("value") or captures.get("item")
    return max(name_start, value[0].end_byte - 0.5) if value else name_start


def _in_branch(name: Node, earlier: int) -> bool:
    """Whether an assignment lies in a block that an earlier one does not, so either may hold."""
    statement = name.parent and name.parent.parent
    block = statement and statement.parent
    return bool(block and block.start_byte > earlier)
