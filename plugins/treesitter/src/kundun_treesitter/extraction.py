"""One pass over a file's matches, in source order."""

from __future__ import annotations

from bisect import bisect_right
from io import BytesIO
from itertools import accumulate
from typing import Any

from msgspec.structs import replace
from tree_sitter import Node, Tree

from kundun.api import (
    FUNCTION_KINDS,
    TYPE_KINDS,
    Facts,
    FormalParameter,
    Import,
    Reference,
    ReferenceKind,
    Symbol,
)
from kundun_treesitter.attributes import with_assigned_fields
from kundun_treesitter.expressions import (
    AT,
    BUILTIN,
    CALL,
    CALLBACK,
    EACH,
    INSTANCE,
    KEYWORD,
    MANY,
    ROOT,
    SELF,
    SUPER,
    UNKNOWN,
    either,
    follow,
    name_parts,
    with_arguments,
)
from kundun_treesitter.headings import Headings
from kundun_treesitter.matching import ASSIGNMENT, VARIABLE_KINDS, Captures, Pattern
from kundun_treesitter.parameters import formal_parameters
from kundun_treesitter.positions import callback_position, position_in_list
from kundun_treesitter.scopes import Scopes
from kundun_treesitter.shapes import Reader
from kundun_treesitter.syntax import Syntax

CODE_KINDS = FUNCTION_KINDS | {"property", "macro"}
SCOPE_KINDS = dict.fromkeys(TYPE_KINDS, "members") | dict.fromkeys(CODE_KINDS, "code")
AS_MEMBERS = {"function": "method", "variable": "field"}
MAX_PARENT_CHARACTERS = 500
SHORT_RECEIVER = 20


class Extraction:
    """One file's extraction. `original` is the source before it was rewritten for the parser."""

    def __init__(
        self, syntax: Syntax, path: str, tree: Tree, source: bytes, original: bytes
    ) -> None:
        self._syntax = syntax
        self._assigning_defines = syntax.assigning_defines(path)
        self._steps, notes = syntax.patterns.steps(tree, source)
        self._headings = Headings(original, notes)
        self._reader = Reader(source, syntax.shapes_by_kind, syntax.keywords, syntax.types)
        self._scopes = Scopes(self._reader)
        self._line_starts = _line_starts(source)
        self._symbols: list[Symbol] = []
        self._imports: list[Import] = []
        self._references: list[Reference] = []
        self._bindings: dict[str, str] = {}
        self._assigned: list[Symbol] = []
        self._namespace = ""
        self._variables: dict[tuple[str, str, str], int] = {}
        self._untyped: set[int] = set()
        # Up to this byte, uses of this name (or, if it is empty, of any) are recorded already.
        self._recorded_until, self._recorded_name = 0, ""

    def run(self) -> Facts:
        """Return the file's facts.

        References, which are most steps, are handled inline for speed.
        """
        reader, scopes, references = self._reader, self._scopes, self._references
        source, text, scope = reader.source, reader.by_bytes, scopes.current
        line, line_starts = 0, self._line_starts
        for step in self._steps:
            start, pattern, captures = step.start, step.pattern, step.captures
            while start >= scope.end:
                scope = scopes.close()
            if not pattern.refers:
                HANDLERS[pattern.role](self, pattern, captures)
                scope = scopes.current
                continue
            end, receiver_node = step.end, step.receiver
            name, receiver, is_held = text[start:end], "", False
            if not (is_plain := name.isidentifier()):
                name = source[start:end].decode("utf-8", "replace")
            kind: Any = pattern.role
            if kind == "reference":
                kind = "call" if text[end : end + 1] == "(" else "use"
            if receiver_node is not None:
                receiver = reader.value(receiver_node)
                if len(receiver) > SHORT_RECEIVER:
                    reader.receivers[receiver_node.id] = receiver
            elif name in scope.locals:
                if kind == "use" or (called_on := self._called_local(name)) is None:
                    continue
                receiver, is_held = called_on, bool(called_on)
            if not is_plain:
                name, receiver = self._split(name, receiver)
            is_recorded = start < self._recorded_until and self._recorded_name in (name, "")
            if not name or (kind == "use" and (is_recorded or receiver == BUILTIN)):
                continue
            while start >= line_starts[line]:
                line += 1
            arguments = reader.arguments(captures["arguments"][0]) if captures else None
            references.append(
                Reference(name, kind, line, scope.owner, receiver, arguments, is_held)
            )
            if scope.implied and not receiver:
                references.append(replace(references[-1], receiver=scope.implied))
        facts = Facts(self._symbols, self._imports, references, self._namespace, self._bindings)
        return with_assigned_fields(facts, self._assigned)

    def _called_local(self, name: str) -> str | None:
        """Return the receiver of a call by a local's name, where it still names a definition."""
        if name in self._syntax.keywords:
            return None
        if not self._syntax.locals_are_callable:
            return ""
        held = self._reader.locals[name]
        return held[: -len(name) - 1] if held.endswith(f".{name}") and "|" not in held else None

    def _split(self, text: str, receiver: str) -> tuple[str, str]:
        *qualifiers, name = name_parts(text) if self._syntax.splits_names else [text]
        if qualifiers and not receiver:
            receiver = self._reader.path(qualifiers)
        is_void = name == ROOT or (not receiver and name in self._syntax.keywords)
        return "" if is_void else name, receiver

    def _held(self, captures: Captures) -> str:
        """Return an expression for what a name holds."""
        return self._declared(captures) or self._given(captures)

    def _declared(self, captures: Captures) -> str:
        """Return what a declared type says that a name holds, unless a value may say more."""
        if "type" not in captures or not (declared := self._reader.type(captures["type"][0])):
            return ""
        if declared == UNKNOWN and ("value" in captures or "item" in captures):
            return ""
        return follow(declared, MANY) if "rest" in captures else declared

    def _given(self, captures: Captures) -> str:
        """Return what a name holds by its value, its collection, its callback or its alias."""
        reader = self._reader
        if "value" in captures:
            held = reader.value(captures["value"][0])
        elif "item" in captures:
            held = follow(reader.value(captures["item"][0]), EACH)
        elif "callback" in captures:
            call = captures["callback"][0]
            position = callback_position(call, captures["local"][0], self._scopes.current.end)
            callee = captures.get("receiver")
            called = follow(reader.value(callee[0]), CALL) if callee else reader.value(call)
            held = follow(called, with_arguments(CALLBACK, map(str, position)))
        elif "alias" in captures:
            return reader.types.named(reader.text(captures["alias"][0]))
        else:
            return ""
        if "part" in captures:
            held = follow(held, with_arguments(AT, [str(position_in_list(captures["part"][0]))]))
        return held

    def _define(self, pattern: Pattern, captures: Captures) -> None:
        scope = self._scopes.current
        if scope.holds == "code" and pattern.kind in VARIABLE_KINDS:
            return
        node = captures[pattern.capture][0]
        if scope.end == node.end_byte and (scope.start == node.start_byte or _is_chained(node)):
            scope = self._scopes.close()  # several names in one declaration are siblings
        symbol = self._symbol(pattern, captures, node)
        if symbol is None:
            return
        if pattern.kind == "variable":
            if (key := (symbol.namespace, symbol.parent, symbol.name)) in self._variables:
                self._bind(symbol.qualified_name, symbol.type)
                return
            self._variables[key] = len(self._symbols)
        if scope.holds != "members" and symbol.name not in self._syntax.keywords:
            scope.locals.pop(symbol.name, None)
        holds = SCOPE_KINDS.get(symbol.kind, "names")
        inner = self._scopes.open(node, holds)
        body = _body(captures, node)
        inner.owner, inner.body = len(self._symbols), body.start_byte if body else node.end_byte
        inner.parent = symbol.qualified_name[-MAX_PARENT_CHARACTERS:]
        if holds == "members":
            inner.type = inner.parent
        elif holds == "code":
            inner.type = symbol.parent if "parent" in captures else scope.type
            if not symbol.type:
                self._untyped.add(inner.owner)
        self._symbols.append(symbol)

    def _symbol(self, pattern: Pattern, captures: Captures, node: Node) -> Symbol | None:
        reader, scope, headings = self._reader, self._scopes.current, self._headings
        named = node if pattern.fixed_name else captures["name"][0]
        name_start, end, line_starts = named.start_byte, node.end_byte, self._line_starts
        name = pattern.fixed_name or reader.text(named)
        if not name:
            return None
        parent, kind = scope.parent, pattern.kind
        if "parent" in captures:
            parent = self._type_name(captures["parent"][0])
        if "parent" in captures or scope.holds == "members" or scope.bases:
            kind = AS_MEMBERS.get(kind, kind)
        heading = headings.of(node.start_byte, name_start)
        body = _body(captures, node)
        is_whole = body is not None or kind in FUNCTION_KINDS
        line = bisect_right(line_starts, name_start)
        head_end = body.start_byte if body else end
        symbol = Symbol(
            name=name,
            kind=kind,
            start_line=line,
            end_line=max(line, bisect_right(line_starts, end - 1)),
            first_line=min(line, bisect_right(line_starts, heading.first)),
            start_byte=heading.start,
            end_byte=end,
            signature=headings.signature(heading.own, head_end, has_body=is_whole),
            parent=parent,
            doc=headings.doc_string(captures["doc"][0]) if "doc" in captures else heading.comment,
            type=self._held(captures),
            bases=scope.bases,
            namespace=scope.namespace,
            extends=reader.type(captures["extends"][0]) if "extends" in captures else "",
            has_body=body is not None,
            parameters=self._parameters(captures),
            is_static="static" in captures,
        )
        refine = self._syntax.refine
        return refine(symbol, node, heading.decorators) if refine else symbol

    def _parameters(self, captures: Captures) -> tuple[FormalParameter, ...] | None:
        if "parameters" not in captures:
            return None
        return formal_parameters(self._syntax, captures["parameters"][0], self._reader.source)

    def _type_name(self, node: Node) -> str:
        return self._reader.types.named(self._reader.text(node)).removeprefix(f"{ROOT}.")

    def _local(self, pattern: Pattern, captures: Captures) -> None:
        scopes, node = self._scopes, captures[pattern.key][0]
        start = node.start_byte
        name = pattern.fixed_name or self._reader.text(node)
        if len(captures) == 1 and scopes.current.type and name in self._syntax.keywords:
            return  # a parameter `self` that says nothing more
        while scopes.current.start >= start + len(name):  # the value is itself a scope
            scopes.close()
        if "outer" in captures and name not in scopes.current.locals:
            self._assign_outer(node, name, self._given(captures))
        elif pattern is not ASSIGNMENT or scopes.current.holds == "code":
            declared = self._declared(captures)
            held = declared or self._given(captures)
            scopes.assign(node, name, held, declared=bool(declared), again="value" in captures)

    def _assign_outer(self, node: Node, name: str, held: str) -> None:
        """Record a use of the file's variable, and what it may hold if it declares no type."""
        self._refer(node, name, "use", "")
        position = self._variables.get((self._scopes.current.namespace, "", name))
        if position is not None and INSTANCE not in (variable := self._symbols[position]).type:
            self._symbols[position] = replace(variable, type=either(variable.type, held, UNKNOWN))

    def _type_parameter(self, pattern: Pattern, captures: Captures) -> None:
        """Record it on its definition. In any other scope it stands for its bound."""
        scope, node = self._scopes.current, captures["type_parameter"][0]
        name, bound = self._reader.text(node), self._held(captures).removeprefix(UNKNOWN)
        if node.start_byte < scope.body:
            owner = self._symbols[scope.owner]
            known = {parameter.name: parameter for parameter in owner.type_parameters}
            known[name] = FormalParameter(name, bound)
            self._symbols[scope.owner] = replace(owner, type_parameters=tuple(known.values()))
            bound = ""
        scope.locals[name] = bound if bound.endswith(INSTANCE) else name

    def _constructor(self, pattern: Pattern, captures: Captures) -> None:
        """Record `this(...)` or `super(...)` as a call of the type that it constructs."""
        reader, scope, keyword = self._reader, self._scopes.current, captures["constructor"][0]
        called = scope.type.rpartition(".")[2]
        if reader.locals.get(reader.text(keyword)) != SELF:
            holders = (one for one in reversed(self._symbols) if one.qualified_name == scope.type)
            holder = next(holders, None)
            called = holder.bases[0] if holder and holder.bases else ""
        if called:
            receiver, _, name = called.rpartition(".")
            given = reader.arguments(captures["arguments"][0]) if "arguments" in captures else None
            line = self._line(keyword.start_byte)
            self._references.append(Reference(name, "call", line, scope.owner, receiver, given))

    def _bind(self, name: str, expression: str) -> None:
        self._bindings[name] = either(self._bindings.get(name, ""), expression) or UNKNOWN

    def _attribute(self, pattern: Pattern, captures: Captures) -> None:
        scope, node = self._scopes.current, captures["attribute"][0]
        if not scope.type:
            return
        name = self._reader.text(node)
        if self._assigning_defines and f"{scope.type}.{name}" not in self._bindings:
            last = (captures.get("value") or captures.get("type") or [node])[0]
            start = captures.get("receiver", [node])[0].start_byte
            end = max(node.end_byte, last.end_byte)
            line = self._line(node.start_byte)
            signature = self._headings.signature(start, end, has_body=False)
            field = Symbol(name, "field", line, self._line(end - 1), line, start, end, signature)
            self._assigned.append(
                replace(field, parent=scope.type, namespace=scope.namespace, is_assigned=True)
            )
        self._bind(f"{scope.type}.{name}", self._held(captures))

    def _line(self, byte: int) -> int:
        return bisect_right(self._line_starts, byte)

    def _refer(self, node: Node, name: str, kind: ReferenceKind, receiver: str) -> None:
        line, owner = self._line(node.start_byte), self._scopes.current.owner
        self._references.append(Reference(name, kind, line, owner, receiver))

    def _key(self, pattern: Pattern, captures: Captures) -> None:
        reader, key, literal = self._reader, captures["key"][0], captures["literal"][0]
        if (receiver := reader.places.get(literal.id)) is None:
            receiver = reader.places[literal.id] = self._syntax.places(reader, literal)
        if receiver and (name := reader.text(key).strip("'\"")) and "." not in name:
            self._refer(key, name, "use", receiver)

    def _keyword(self, pattern: Pattern, captures: Captures) -> None:
        keyword, made = captures["keyword"][0], self._reader.value(captures["receiver"][0])
        name = self._reader.text(keyword)
        self._refer(keyword, name, "use", follow(made, with_arguments(KEYWORD, [name])))

    def _narrowed(self, pattern: Pattern, captures: Captures) -> None:
        reader, name = self._reader, self._reader.text(captures["name"][0])
        if not (before := reader.locals.get(name)):
            return
        stated = captures.get("type")
        held = reader.type(stated[0]) if stated else reader.value(captures["value"][0])
        if held and (stated or not held.startswith(UNKNOWN)):
            is_kept = "value" in captures and not before.startswith(UNKNOWN)
            narrow = either(before, held) if is_kept else held
            self._scopes.narrow(captures["narrowed"][0], name, narrow)

    def _widened(self, pattern: Pattern, captures: Captures) -> None:
        self._scopes.widen(captures["narrowed"][0])

    def _export(self, pattern: Pattern, captures: Captures) -> None:
        name = pattern.fixed_name or self._reader.text(captures["export"][0])
        if (held := self._held(captures)) != name:
            self._bind(name, held)

    def _return(self, pattern: Pattern, captures: Captures) -> None:
        scope = self._scopes.current
        if scope.owner in self._untyped and self._symbols[scope.owner].end_byte == scope.end:
            symbol, held = self._symbols[scope.owner], self._reader.value(captures["return"][0])
            held = either(symbol.type, held) if symbol.type else held
            self._symbols[scope.owner] = replace(symbol, type=held)

    def _base(self, pattern: Pattern, captures: Captures) -> None:
        scope = self._scopes.current
        for node in captures["base"]:
            if not (base := self._reader.types.named(self._reader.text(node))):
                continue
            holder = self._symbols[scope.owner] if scope.owner >= 0 else None
            if holder and holder.qualified_name == scope.type:
                end = captures.get("arguments", [node])[0].end_byte
                held = self._reader.types.value(self._reader.by_bytes[node.start_byte : end])
                is_generic = held not in (follow(base, INSTANCE), UNKNOWN, "")
                self._symbols[scope.owner] = replace(
                    holder,
                    bases=(*holder.bases, base),
                    base_types=(*holder.base_types, held) if is_generic else holder.base_types,
                )
            elif scope.type:
                key = f"{scope.type}.{SUPER}"
                self._bindings[key] = f"{self._bindings.get(key, '')}|{base}".lstrip("|")
            receiver, _, name = base.rpartition(".")
            self._refer(node, name, "inherit", receiver)
            self._recorded_until, self._recorded_name = node.end_byte, name

    def _container(self, pattern: Pattern, captures: Captures) -> None:
        name = self._type_name(captures["parent"][0])
        inner = self._scopes.open(captures["container"][0], "members")
        inner.parent = inner.type = f"{inner.parent}.{name}".lstrip(".")

    def _anonymous(self, pattern: Pattern, captures: Captures) -> None:
        inner = self._scopes.open(captures["anonymous"][0], "code")
        bases = {node: base for node in captures["parent"] if (base := self._type_name(node))}
        inner.bases = tuple(bases.values())
        for node, base in bases.items():
            receiver, _, name = base.rpartition(".")
            self._refer(node, name, "inherit", receiver)

    def _enter_namespace(self, pattern: Pattern, captures: Captures) -> None:
        node = captures["namespace"][0]
        name = ".".join(name_parts(self._reader.text(captures["name"][0])))
        if "body" in captures or node.child_by_field_name("body"):
            inner = self._scopes.open(node, "names")
            inner.namespace = f"{inner.namespace}.{name}".lstrip(".")
        else:
            self._scopes.current.namespace = name
        self._namespace = self._namespace or name
        self._recorded_until, self._recorded_name = captures["name"][0].end_byte, ""

    def _block(self, pattern: Pattern, captures: Captures) -> None:
        inner = self._scopes.open(captures["scope"][0], "code")
        if "implied" in captures:
            inner.implied = self._reader.value(captures["implied"][0])
        inner.start -= 1  # a definition with the same span lies in it, and is no sibling

    def _import(self, pattern: Pattern, captures: Captures) -> None:
        node = captures["import"][0]
        for taken in self._syntax.imports(node):
            self._imports.append(taken)
            if taken.alias not in self._syntax.keywords:
                self._reader.locals.pop(taken.alias, None)
            self._recorded_until, self._recorded_name = node.end_byte, ""


def _is_chained(node: Node) -> bool:
    """Return whether it is the `b = 1` of `a = b = 1`."""
    return node.type == "assignment" and node.parent is not None and node.parent.type == node.type


def _body(captures: Captures, definition: Node) -> Node | None:
    return captures["body"][0] if "body" in captures else definition.child_by_field_name("body")


def _line_starts(source: bytes) -> list[int]:
    """Return the byte at which each line starts, and one beyond the end."""
    return [0, *accumulate(map(len, BytesIO(source + b"\n")))]


HANDLERS = {
    "definition": Extraction._define,
    "local": Extraction._local,
    "assignment": Extraction._local,
    "type_parameter": Extraction._type_parameter,
    "constructor": Extraction._constructor,
    "anonymous": Extraction._anonymous,
    "attribute": Extraction._attribute,
    "key": Extraction._key,
    "keyword": Extraction._keyword,
    "narrowed": Extraction._narrowed,
    "widened": Extraction._widened,
    "export": Extraction._export,
    "return": Extraction._return,
    "base": Extraction._base,
    "container": Extraction._container,
    "namespace": Extraction._enter_namespace,
    "scope": Extraction._block,
    "import": Extraction._import,
}
