"""One file's variables, properties and functions, and the ways to spell an expression."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import islice

from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.rules.flow import Binding, Dialect, Flow
from kundun_treesitter.rules.taint import syntax
from kundun_treesitter.rules.taint.declarations import REQUEST, Taint
from kundun_treesitter.rules.taint.guards import checked_values, confined_paths
from kundun_treesitter.rules.taint.syntax import (
    ACCESSES,
    CALLS,
    CLASSES,
    FUNCTIONS,
    OWN_OBJECT,
    VARIABLES,
    Parameter,
    access_of,
    arguments_of,
    callee_of,
    unwrapped,
)
from kundun_treesitter.rules.taint.text import APPENDS, Piece, pieces_of

SPELLED_LINKS = 8
SPELLINGS = 6
NAME_CHARACTERS = 80
FILLS_AN_ARGUMENT = re.compile(r"(?:Should|Must)?Bind|Decode|Unmarshal|BodyParser")
FIELDS = (
    *("field_declaration", "property_declaration", "property_signature", "assignment"),
    *("public_field_definition", "formal_parameter", "parameter"),
)


def program_of(node: Node, taint: Taint) -> "Program":
    return node.root.memo(_builder(taint))


@cache
def _builder(taint: Taint) -> "partial[Program]":
    return partial(Program, taint)


class Program:
    def __init__(self, taint: Taint, root: Node) -> None:
        self.taint = taint
        self.root = root
        self._spellings: dict[Node, list[str]] = {}
        self._pieces: dict[Node, Sequence[Piece] | None] = {}

    # Variables and properties

    @cached_property
    def _dialect(self) -> Dialect:
        sees_outward = self.root.source.document.language != "php"
        closures = FUNCTIONS if sees_outward else syntax.LAMBDAS
        return Dialect(VARIABLES, FUNCTIONS, closures, syntax.BRANCHES, lambda root: ())

    @cached_property
    def flow(self) -> Flow:
        of_variables = [each for each in self._bindings if not _is_in_a_class_body(each.variable)]
        return Flow(self._dialect._replace(bindings=lambda root: of_variables), self.root)

    @cached_property
    def checks(self) -> Flow:
        return Flow(self._dialect._replace(checks=checked_values), self.root)

    @cached_property
    def path_checks(self) -> Flow:
        return Flow(self._dialect._replace(checks=confined_paths), self.root)

    @cached_property
    def imports(self) -> dict[str, str]:
        return dict(self.taint.imports(self.root))

    @cached_property
    def parameters(self) -> dict[Node, Parameter]:
        blocks = [listed.parent for listed in self.root.find("block_parameters")]
        functions = (*self.root.find(*FUNCTIONS), *blocks)
        found = (each for function in functions for each in syntax.parameters_of(function))
        return {parameter.node: parameter for parameter in found}

    @cached_property
    def _bindings(self) -> list[Binding]:
        return [*self._assignments(), *self._mutations()]

    def _assignments(self) -> Iterator[Binding]:
        for node, parameter in self.parameters.items():
            yield from (Binding(name, node) for name in syntax.targets_in(parameter.target))
        for node in self.root.find(*syntax.ASSIGNMENTS, *syntax.DECLARATIONS):
            is_augmented = node.field("operator").type not in ("", "=", "in", "of")
            seen_from = node.parent if node.type == "for_in_clause" else None
            for pattern, given in syntax.sides_of(node):
                value = node if is_augmented else given
                for target in syntax.targets_in(pattern):
                    yield Binding(target, value, seen_from=seen_from)
                    if target.type in ACCESSES and (holder := _base_of(target)):
                        yield Binding(holder, value, adds=True)

    def _mutations(self) -> Iterator[Binding]:
        """Yield what is added to a list or a buffer, or decoded into a variable."""
        for call in self.root.find(*CALLS):
            receiver, name = callee_of(call)
            if name in APPENDS and receiver:
                while receiver.type in CALLS and callee_of(receiver)[1] in APPENDS:
                    receiver = callee_of(receiver)[0]
                yield Binding(receiver, call, adds=True)
            elif name == "Fprintf":
                yield Binding(call[0].field("operand") or call[0], call, adds=True)
            elif FILLS_AN_ARGUMENT.match(name) and (
                filled := call[-1].field("operand") or call[-1]
            ):
                yield Binding(filled, call, adds=True)
        for node in self.root.find("binary"):
            if node.field("operator").type == "<<":
                yield Binding(node.field("left"), node, adds=True)

    def stored(self, use: Node) -> list[Node]:
        """Return the values that any method of its class gives an object's own property."""
        return self._properties.get(_property_key(use), [])

    @cached_property
    def _properties(self) -> dict[tuple[Node, str], list[Node]]:
        properties = defaultdict(list)
        for target, value, *_ in self._bindings:
            if (
                is_own_property(target)
                or _is_in_a_class_body(target)
                or self._is_bare_field(target)
            ):
                properties[_property_key(target)].append(value)
        return properties

    def _is_bare_field(self, target: Node) -> bool:
        is_assigned = target.parent.type == "assignment_expression" and target.type == "identifier"
        return is_assigned and not self.flow.bindings(target)

    @cached_property
    def field_types(self) -> dict[str, list[str]]:
        """The types that this file declares for fields, by their name in lower case."""
        types = defaultdict(list)
        for node in self.root.find(*FIELDS):
            is_local = node.enclosing(*FUNCTIONS)
            if not is_local and (declared := node.field("type")):
                name = node.field("name", "left") or node.field("declarator").field("name")
                types[name.text.lower()].append(declared.text.lstrip(": "))
        return types

    def value_of(self, node: Node) -> Node:
        """Return a variable's latest value, and any other expression as it is."""
        node = unwrapped(node)
        if node.type not in (*VARIABLES, "constant"):
            return node
        values = [binding.value for binding in self.flow.bindings(node)] or self.stored(node)
        return unwrapped(values[0]) if values else node

    def pieces(self, node: Node) -> Sequence[Piece] | None:
        if node not in self._pieces:
            self._pieces[node] = pieces_of(node, self.value_of)
        return self._pieces[node]

    # Functions

    def function_called(self, call: Node) -> Node:
        """Return the function behind a call, where this file has exactly one that it can be."""
        receiver, name = callee_of(call) if call.type in CALLS else (NOTHING, call.text)
        candidates = self._functions.get(name, [])
        if receiver and candidates:
            candidates = [each for each in candidates if self._is_method_of(each, receiver)]
        elif call.source.document.language in ("php", "python", "javascript", "typescript", "go"):
            candidates = [each for each in candidates if not _owner_of(each)]
        if len(candidates) > 1:
            candidates = [each for each in candidates if each.enclosing(*CLASSES).holds(call)]
        return candidates[0] if len(candidates) == 1 else NOTHING

    def _is_method_of(self, function: Node, receiver: Node) -> bool:
        if receiver.type not in CALLS and receiver.text in OWN_OBJECT:
            return function.enclosing(*CLASSES) is receiver.enclosing(*CLASSES)
        owner = _owner_of(function)
        if (
            owner
            and receiver.text == receiver.scope("method_declaration").field("receiver")[0][0].text
        ):
            return True
        return owner in (spelling.removesuffix(".*") for spelling in self.spellings(receiver))

    @cached_property
    def _functions(self) -> dict[str, list[Node]]:
        functions = defaultdict(list)
        for function in self.root.find(*FUNCTIONS):
            if name := syntax.name_of_function(function):
                functions[name].append(function)
        return functions

    @cached_property
    def callers(self) -> dict[Node, list[Node]]:
        callers = defaultdict(list)
        for call in self.root.find(*CALLS):
            if function := self.function_called(call):
                callers[function].append(call)
        return callers

    # Spellings

    def is_spelled(self, node: Node, pattern: str) -> bool:
        return any(map(compiled(pattern).fullmatch, self.spellings(node)))

    def spellings(self, node: Node, links: int = SPELLED_LINKS) -> list[str]:
        node = unwrapped(node)
        if node not in self._spellings:
            if not links:
                return [syntax.ANY_KEY]
            self._spellings[node] = list(islice(self._spell(node, links - 1), SPELLINGS))
        return self._spellings[node]

    def _spell(self, node: Node, links: int) -> Iterator[str]:
        if node.type in VARIABLES:
            yield node.text
            yield from self._aliases(node, links)
        elif node.type in ACCESSES:
            holder, key = access_of(node)
            yield from (f"{spelling}.{key}" for spelling in self.spellings(holder, links))
        elif node.type in CALLS:
            yield from self._spell_call(node, links)
        else:
            is_short = node.end_byte - node.start_byte < NAME_CHARACTERS
            yield node.text.rpartition("\\")[2] if is_short else syntax.ANY_KEY

    def _spell_call(self, call: Node, links: int) -> Iterator[str]:
        receiver, name = callee_of(call)
        first = next(iter(arguments_of(call)), NOTHING)
        if name == "promisify":
            yield from self.spellings(first, links)
        elif name == "require":
            yield syntax.key_of(first).removeprefix("node:")
        elif receiver:
            yield from (f"{spelling}.{name}" for spelling in self.spellings(receiver, links))
        else:
            yield f"{name}.{syntax.key_of(first)}" if first else name

    def _aliases(self, variable: Node, links: int) -> Iterator[str]:
        bindings = [binding for binding in self.flow.bindings(variable) if not binding.adds]
        if not bindings and variable.text in self.imports:
            yield self.imports[variable.text]
        if len(bindings) != 1:
            return
        target, value = bindings[0][:2]
        path = "".join(f".{key}" for key in syntax.keys_to(target))
        parameter = self.parameters.get(value)
        if declared := parameter.type if parameter else declared_type(target):
            yield re.sub(r"^[*&?]|[<\[].*|.*\\", "", declared, flags=re.DOTALL) + path
        if parameter:
            yield from [REQUEST + path] if self.taint.is_request(parameter) else []
        elif unwrapped(value).type in (*VARIABLES, *ACCESSES, *CALLS):
            yield from (spelling + path for spelling in self.spellings(value, links))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def declared_type(target: Node) -> str:
    """Return the type that a variable's declaration states."""
    holder = target.parent
    is_declarator = holder.type == "variable_declarator"
    declared = holder.field("type") or (holder.parent.field("type") if is_declarator else NOTHING)
    return "" if declared.text == "var" else declared.text.lstrip(": ")


def is_own_property(node: Node) -> bool:
    if node.type in syntax.MEMBERS:
        holder = access_of(node)[0]
        return holder.type not in (*ACCESSES, *CALLS) and holder.text in OWN_OBJECT
    return node.type == "instance_variable"


def _is_in_a_class_body(target: Node) -> bool:
    return target.enclosing(*CLASSES, *FUNCTIONS, "do_block").type in CLASSES


def _property_key(node: Node) -> tuple[Node, str]:
    return node.enclosing(*CLASSES), access_of(node)[1] if node.type in ACCESSES else node.text


def _base_of(target: Node) -> Node:
    """Return the variable or own property that holds a member or an item."""
    base = target
    while base.type in ACCESSES and not is_own_property(base):
        base = access_of(base)[0]
    return NOTHING if base is target else base


def _owner_of(function: Node) -> str:
    """Return the name of the class, the Go type or the object that a function is a method of."""
    if receiver := function.field("receiver"):
        return receiver[0].field("type").text.lstrip("*")
    holder = function.enclosing(*CLASSES, *FUNCTIONS, "object")
    if holder.type == "object":
        return holder.parent.field("name").text or syntax.ANY_KEY
    return holder.field("name").text if holder.type in CLASSES else ""
