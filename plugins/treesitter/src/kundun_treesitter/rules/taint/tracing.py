"""Follow a value back through variables, properties, text and the file's own functions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.rules.flow import Binding
from kundun_treesitter.rules.taint import names, syntax
from kundun_treesitter.rules.taint.declarations import HTML, PATH, REQUEST, SQL
from kundun_treesitter.rules.taint.guards import is_rejected
from kundun_treesitter.rules.taint.operands import are_exclusive, operands_of
from kundun_treesitter.rules.taint.program import Program, compiled, declared_type, is_own_property
from kundun_treesitter.rules.taint.syntax import (
    ACCESSES,
    ANY_KEY,
    CALLS,
    VARIABLES,
    Parameter,
    access_of,
    arguments_of,
    callee_of,
    unwrapped,
)

STEPS = 300  # for one value, which keeps the work linear in a very long file
NESTED_CALLS = 4
NESTED_FIELDS = 4
ANYWHERE = "anywhere"  # in place of a fault: any sanitiser will do


class Kind(Enum):
    REQUEST = auto()
    MAYBE_REQUEST = auto()  # it passed through code that is out of sight
    VARIABLE = auto()  # a caller in another file chooses it
    MAYBE_VARIABLE = auto()  # this file's own callers choose it, and there may be others
    UNKNOWN = auto()


class Origin(NamedTuple):
    """Where a value starts. `entry` is the call that handed it to a helper, if one did."""

    node: Node
    kind: Kind
    entry: Node


class Trace(NamedTuple):
    """A value's origins, and the nodes that build its text."""

    origins: list[Origin]
    texts: list[Node]

    def of_kind(self, *kinds: Kind) -> list[Origin]:
        return [origin for origin in self.origins if origin.kind in kinds]


class Step(NamedTuple):
    """An expression whose value matters.

    fields:      the part of it that does, such as `("a", "b")` for its `.a.b`.
    calls:       the calls whose results led here, so that a parameter leads back to its argument.
    is_indirect: the text is made from it in an unknown way, so only request data counts.
    is_doubtful: an unknown function may have cleaned it.
    """

    node: Node
    fields: tuple[str, ...] = ()
    calls: tuple[Node, ...] = ()
    entry: Node = NOTHING
    is_indirect: bool = False
    is_doubtful: bool = False

    def to(self, nodes: Iterable[Node], fields: tuple[str, ...] = ()) -> Iterator["Step"]:
        for node in filter(None, nodes):
            yield Step(unwrapped(node), fields[:NESTED_FIELDS], *self[2:])

    def origin(self, kind: Kind) -> Iterator[Origin]:
        if kind is Kind.REQUEST and self.is_doubtful:
            kind = Kind.MAYBE_REQUEST
        if kind in (Kind.REQUEST, Kind.MAYBE_REQUEST) or not self.is_indirect:
            yield Origin(self.node, kind, self.entry)


Found = Iterator[Step | Origin]


class Tracer:
    """Traces values on their way to one kind of sink, whose sanitisers end a trace."""

    def __init__(self, program: Program, fault: str) -> None:
        self._program = program
        self._taint = program.taint
        self._fault = fault
        self._expansions: dict[Step, list[Step | Origin]] = {}

    def trace(self, node: Node) -> Trace:
        found = Trace([], [])
        pending = list(Step(node).to([node]))
        seen = set(pending)
        for step in pending:  # it grows, so the nearest steps are taken first
            if not step.is_indirect and self._program.pieces(step.node) is not None:
                found.texts.append(step.node)
            if step not in self._expansions:
                self._expansions[step] = list(self._expand(step))
            for outcome in self._expansions[step]:
                if isinstance(outcome, Origin):
                    found.origins.append(outcome)
                elif outcome not in seen and len(seen) < STEPS:
                    seen.add(outcome)
                    pending.append(outcome)
        return found

    def is_built(self, trace: Trace) -> bool:
        return any(len(self._program.pieces(text) or ()) > 1 for text in trace.texts)

    def is_checked(self, node: Node) -> bool:
        is_path = self._fault in (PATH, ANYWHERE)
        program = self._program
        is_tested = program.checks.is_checked(node) or (
            is_path and program.path_checks.is_checked(node)
        )
        return is_tested and not is_rejected(node)

    def carried(self, node: Node) -> Sequence[Node] | None:
        """Return the parts of an expression whose text it passes on, or None if that is unknown."""
        if node.type in CALLS and self._cleans(node):
            return ()
        if (pieces := self._program.pieces(node)) is not None:
            return [piece for piece in pieces if isinstance(piece, Node)]
        if node.type in CALLS:
            return self._carried_by_call(node)
        return [access_of(node)[0]] if node.type in ACCESSES else operands_of(node)

    def _expand(self, step: Step) -> Found:
        node, program = step.node, self._program
        if node in program.parameters:
            yield from self._parameter(step, program.parameters[node])
        elif node.type in (*VARIABLES, *ACCESSES, *CALLS):
            yield from self._named(step)
        elif step.fields and (entries := node.entries):
            wanted, *rest = step.fields
            for key, value in entries:
                name = value.text if value.type == "shorthand_property_identifier" else key.text
                is_computed = key.type in ("computed_property_name", "variable_name")
                if wanted == ANY_KEY or is_computed or name.strip("\"':") in (wanted, ""):
                    yield from step.to([value], tuple(rest))
        else:
            keeps_shape = program.pieces(node) is None
            yield from step.to(self.carried(node) or (), step.fields if keeps_shape else ())

    def _named(self, step: Step) -> Found:
        node, program = step.node, self._program
        if self.is_checked(node) or (node.type in CALLS and self._cleans(node)):
            return
        bindings = [] if node.type in CALLS else program.flow.bindings(node)
        for binding in bindings:
            yield from self._binding(step, binding)
        is_replaced = any(
            not binding.adds and program.flow.is_certain(binding, node) for binding in bindings
        )
        if is_replaced and not (
            node.type in VARIABLES and bindings[-1].value in program.parameters
        ):
            return
        if program.is_spelled(node, self._taint.sources):
            if not (step.fields and self._has_part(node, step.fields, self._taint.trusted)):
                yield from self._input(step, is_typed=node.type in CALLS)
        elif program.is_spelled(node, self._taint.doubtful):
            yield from step.origin(Kind.MAYBE_REQUEST)
        elif program.is_spelled(node, self._taint.trusted):
            return
        elif node.type in CALLS:
            yield from self._call(step)
        elif is_own_property(node):
            yield from self._property(step)
        elif node.type in ACCESSES:
            yield from self._access(step)
        elif not bindings:
            yield from self._free_variable(step)

    def _binding(self, step: Step, binding: Binding) -> Found:
        target, fields = binding.variable, step.fields
        if are_exclusive(target, step.node) or names.NUMERIC_TYPE.match(declared_type(target)):
            return
        if binding.adds and target.parent.type in ACCESSES and target.parent.role != "function":
            key = access_of(target.parent)[1]
            if fields and ANY_KEY not in (key, fields[0]) and key != fields[0]:
                return
            fields = fields[1:]
        if binding.value in self._program.parameters:
            if not self._program.is_spelled(step.node, self._taint.trusted):
                yield step._replace(node=binding.value, fields=syntax.keys_to(target) + fields)
        elif (keys := syntax.keys_to(target)) and self._has_part(
            binding.value, keys, self._taint.sources
        ):
            yield from step._replace(node=target).origin(Kind.REQUEST)
        else:
            yield from step.to([binding.value], keys + fields)

    def _has_part(self, holder: Node, keys: Sequence[str], pattern: str) -> bool:
        """Return whether taking these keys from an object leads through a pattern's match."""
        return any(
            compiled(pattern).fullmatch(".".join([spelling, *keys[:length]]))
            for spelling in self._program.spellings(holder)
            for length in range(1, len(keys) + 1)
        )

    def _input(self, step: Step, *, is_typed: bool) -> Found:
        """Yield request data. Where it is decoded into a class, a field may be a number."""
        field = step.fields[-1] if is_typed and step.fields else ""
        declared = self._program.field_types.get(field.lower()) if field else None
        if not (declared and all(map(names.NUMERIC_TYPE.match, declared))):
            is_static = self._program.root.source.document.language in ("go", "java", "csharp")
            may_be_a_number = is_static and not declared and names.names_a_number(field)
            yield from step.origin(Kind.MAYBE_REQUEST if may_be_a_number else Kind.REQUEST)

    def _access(self, step: Step) -> Found:
        holder, key = access_of(step.node)  # a key only chooses among what is there
        if key.lower() in ("length", "size", "count") and step.node.type in syntax.MEMBERS:
            return
        is_constant = key.isupper() and key != "ID" and step.node.type in syntax.MEMBERS
        yield from step._replace(is_indirect=step.is_indirect or is_constant).to(
            [holder], (key, *step.fields)
        )

    def _property(self, step: Step) -> Found:
        """Follow an object's own property. Its settings are no caller's choice."""
        stored = self._program.stored(step.node)
        yield from step._replace(is_indirect=True, calls=()).to(stored, step.fields)

    def _free_variable(self, step: Step) -> Found:
        name = step.node.text
        if function := self._ruby_method(step.node):
            yield from step.to(syntax.results_of(function), step.fields)
        elif self._program.stored(step.node):
            yield from self._property(step)
        elif name[:1].isupper() or name in (*syntax.OWN_OBJECT, "undefined", "__dirname"):
            return
        elif self._taint.has_free_variables and name not in self._program.imports:
            yield from self._variable(step)
        else:
            yield from step.origin(Kind.UNKNOWN)

    def _ruby_method(self, name: Node) -> Node:
        is_ruby = name.source.document.language == "ruby"
        return self._program.function_called(name) if is_ruby else NOTHING

    def _variable(self, step: Step, kind: Kind = Kind.VARIABLE) -> Found:
        may_be_a_number = step.fields and names.names_a_number(step.fields[-1])
        yield from step.origin(Kind.UNKNOWN if may_be_a_number else kind)

    def _parameter(self, step: Step, parameter: Parameter) -> Found:
        program, function = self._program, parameter.function
        if names.NUMERIC_TYPE.match(parameter.type):
            return
        if step.calls and program.function_called(step.calls[-1]) is function:
            outside = step._replace(calls=step.calls[:-1])
            yield from outside.to([_argument(step.calls[-1], parameter)], step.fields)
            return
        if self._taint.is_input(parameter, step.fields):
            is_confined = self._fault == PATH and self._taint.is_segment(parameter)
            doubted = step._replace(is_doubtful=step.is_doubtful or is_confined)
            yield from self._input(doubted, is_typed=True)
            return
        if self._is_request_part(parameter, step.fields):
            yield from step.origin(Kind.REQUEST)
            return
        given_to = function.parent if function.role == "block" else function.enclosing(*CALLS)
        is_callback = function.role == "block" or function in arguments_of(given_to)
        if is_callback and syntax.name_of(given_to) in names.ITERATES:
            collection = callee_of(given_to)[0] or given_to[-1]
            yield from step.to([collection] if parameter.position == 0 else [], step.fields)
            return
        callers = program.callers.get(function, [])
        for call in callers:
            yield from step._replace(entry=call).to([_argument(call, parameter)], step.fields)
        if not callers or _is_public_method(function):
            yield from self._variable(step)
            if self._taint.may_be_input(parameter):
                yield from step.origin(Kind.MAYBE_REQUEST)
        elif _is_open_to_other_files(function):
            yield from self._variable(step, Kind.MAYBE_VARIABLE)

    def _is_request_part(self, parameter: Parameter, fields: Sequence[str]) -> bool:
        """Return whether these fields of a parameter are a source, by its role as the request."""
        sources = compiled(self._taint.sources)
        paths = (".".join([REQUEST, *fields[: last + 1]]) for last in range(len(fields)))
        return any(map(sources.fullmatch, paths)) and self._taint.is_request(parameter)

    def _call(self, step: Step) -> Found:
        call = step.node
        receiver, name = callee_of(call)
        if (function := self._program.function_called(call)) and self._program.pieces(call) is None:
            if len(step.calls) < NESTED_CALLS:
                inside = step._replace(calls=(*step.calls, call))
                yield from inside.to(syntax.results_of(function), step.fields)
        elif (carried := self.carried(call)) is not None:
            yield from step.to(carried, step.fields if name in ("loads", "parse") else ())
        else:
            yield from step.origin(Kind.UNKNOWN)
            arguments, indirect = arguments_of(call), step._replace(is_indirect=True)
            field = re.sub("^get(?=[A-Z])", "", name)
            yield from indirect.to([receiver], () if arguments else (field, *step.fields))
            if names.READS_A_REQUEST.search(name) and any(map(self._is_request, arguments)):
                yield from step.origin(Kind.MAYBE_REQUEST)
            elif not receiver or receiver.text in syntax.OWN_OBJECT:
                yield from indirect._replace(is_doubtful=True).to(arguments)

    def _is_request(self, value: Node) -> bool:
        return self._program.is_spelled(value, r"\$?req(?:uest)?|http\.Request")

    def _cleans(self, call: Node) -> bool:
        receiver, name = callee_of(call)
        if name == "array_map":
            name = syntax.key_of(call[0])
        elif name in names.MAPS and call[0].type in (*VARIABLES, *ACCESSES, "block_argument"):
            name = re.split(r"[.:]", call[0].text)[-1]
        if self._is_sanitiser(name, self._fault) or names.HARMLESS.search(name):
            return True
        if re.search("(?i)replace|^g?sub$", name):
            return self._replaces_danger(call)
        if name in ("filter_var", "filter_input"):
            return bool(re.search("FILTER_(?:VALIDATE|SANITIZE)", call.text))
        is_short = receiver.type not in CALLS
        return is_short and receiver.text[:1].isalpha() and _converts_to_a_number(receiver, name)

    def _replaces_danger(self, call: Node) -> bool:
        """Return whether a replacement drops all but safe characters, or escapes the unsafe one."""
        given = (callee_of(call)[0], *arguments_of(call))
        values = [self._program.value_of(value) for value in given]
        texts = [
            value.text[:200]
            for value in values
            if value.type not in CALLS or "ompile" in syntax.name_of(value)
        ]
        for text in texts:
            if kept := re.search(r"\[\^([^\]]*)\]|\\[WD]", text):
                return self._fault != PATH or "." not in (kept[1] or "")
        escaped = {SQL: "''", HTML: "&lt;"}.get(self._fault)
        return any(escaped in text for text in texts) if escaped else False

    def _is_sanitiser(self, name: str, fault: str) -> bool:
        declared = (names.SANITISERS, self._taint.sanitisers)
        return any(
            compiled(pattern).search(name)
            for patterns in declared
            for cleaned, pattern in patterns.items()
            if fault in (cleaned, ANYWHERE)
        )

    def _carried_by_call(self, call: Node) -> Sequence[Node] | None:
        receiver, name = callee_of(call)
        arguments = arguments_of(call)
        if name in names.MAPS:
            callback = self._program.value_of(call.field("block") or call[0])
            if callback.type in (*syntax.LAMBDAS, "block", "do_block"):
                return syntax.results_of(callback)
            return [receiver or call[-1]]
        if name == "array_keys" and syntax.name_of(self._program.value_of(call[0])) == "explode":
            return ()  # a list's keys are numbers
        if name in ("array_fill", "str_repeat", "Repeat"):
            return [call[2 if name == "array_fill" else 0]]
        if names.CARRYING_CLASSES.fullmatch(receiver.text if receiver.type in VARIABLES else ""):
            return arguments
        if names.CARRIERS.match(name) or name in self._taint.carriers.split():
            is_module = arguments and self._program.is_spelled(receiver, names.MODULES)
            return arguments if is_module else [receiver, *arguments]
        if self._is_sanitiser(name, ANYWHERE):  # it is meant for another kind of sink
            return arguments or [receiver]
        return [receiver] if name in names.KEEPERS else None


def _converts_to_a_number(receiver: Node, name: str) -> bool:
    is_conversion = name.lower().startswith(("parse", "valueof", "from", "m"))
    return is_conversion and bool(names.PARSERS_OF_NUMBERS.fullmatch(receiver.text))


def _argument(call: Node, parameter: Parameter) -> Node:
    return call.option(parameter.name.lstrip("$")) or call[parameter.position]


def _is_public_method(function: Node) -> bool:
    """Return whether other files are likely to call a function too."""
    modifiers = ("modifier", "modifiers", "visibility_modifier")
    is_public = any("public" in part.text for part in function.parts if part.type in modifiers)
    return is_public or function.parent.type == "export_statement"


def _is_open_to_other_files(function: Node) -> bool:
    """Return whether other files may call it, in a language where nothing need be exported."""
    is_open = function.source.document.language in ("python", "php", "ruby", "go")
    name, visibility = function.field("name").text, function.child("visibility_modifier").text
    is_private = name.startswith("_") and not name.endswith("__")
    if function.source.document.language == "go":
        is_private = name[:1].islower()
    is_inner = not name or bool(function.enclosing(*syntax.FUNCTIONS))
    return is_open and not (is_private or is_inner or visibility)
