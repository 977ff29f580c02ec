"""The one evaluator: follow an expression through the project to its origin.

`evaluate` goes as far as the outermost form. The `Evaluated` that it returns evaluates its parts,
arguments and members when they are asked for.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from kundun.api import Location, Reference, forms
from kundun_contracts.values import Value
from kundun_graph.application.value_facts import defined, unnamed_export
from kundun_graph.resolution.graph import Graph, units_of
from kundun_graph.resolution.hierarchy import holder_of, lineage
from kundun_graph.resolution.links import definitions_in, link_of, looked_up
from kundun_graph.resolution.members import inherited, members
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Binding, Meaning, Module, only_definitions

HOLE = re.compile(r"\$\{[^{}]*\}")
PLACEHOLDER = re.compile(r"%[sdv]|\{(\w*)\}")
OWN_OBJECT = ("self", "cls", "this")
CONSTRUCTORS = ("__init__", "constructor", "__construct", "initialize")
ENVIRONMENT = re.compile(r"(?:process\.env|os\.environ|os\.getenv|getenv|Deno\.env|Bun\.env)\b")
PATH_JOINS = re.compile(r"(?:node:|os\.|posix)?path(?:[./]posix)?\.[jJ]oin")
STRING_METHODS = ("format", "strip", "lstrip", "rstrip", "join")
MAX_DEPTH = 16
MAX_PARTS = 500
OMITTED = forms.Unknown(0, 0, "omitted")
"""An argument that is not passed, and has no default."""


class Frame(NamedTuple):
    """The call that a function's parameters are taken from, a loop's item, or a choice's option.

    key: the line of the function's name, or the inverted offset of the loop or the choice.
    """

    key: int
    value: Evaluated


class Scope(NamedTuple):
    """Where an expression stands. `depth` counts the definitions that led there.

    results: if given, keeps what the calls in the file itself evaluate to, by their `id`.
    """

    graph: Graph
    unit: Unit
    frames: tuple[Frame, ...] = ()
    this: Evaluated | None = None
    depth: int = 0
    results: dict[int, tuple[forms.Call, Evaluated]] | None = None

    def bound(self, variable: forms.Variable) -> Evaluated | None:
        return next((value for key, value in self.frames if key == key_of(variable)), None)

    def within(self, definition: Definition, call: Evaluated | None = None) -> Scope:
        frames = (Frame(definition.symbol.start_line, call),) if call else ()
        outer = self.frames if definition.unit is self.unit else ()
        return Scope(self.graph, definition.unit, (*frames, *outer), None, self.depth + 1)

    def absent(self) -> Evaluated:
        return Evaluated(None, self)

    def unknown(self, name: str = "") -> Evaluated:
        return Evaluated(forms.Unknown(0, 0, name), self)


def key_of(variable: forms.Variable) -> int:
    return variable.line if isinstance(variable, forms.Parameter) else ~variable.offset


def evaluate(given: forms.Expression | Value | None, scope: Scope) -> Evaluated:
    """Return the value of an expression. `Scope(graph, unit)` is the scope of a file."""
    if isinstance(given, Value):
        assert isinstance(given, Evaluated)
        return given
    if scope.depth > MAX_DEPTH:
        return scope.unknown()
    if isinstance(given, forms.Named):
        return _named(given, scope)
    if isinstance(given, forms.Member):
        return _member(evaluate(given.holder, scope), given, scope)
    if isinstance(given, forms.Imported):
        units = units_of(scope.graph, scope.unit, given.module)
        return _whole(Module(given.module, scope.unit, units), scope)
    if isinstance(given, forms.Fallback):
        return _fallback(given, scope)
    if isinstance(given, forms.Function):
        return Evaluated(function_at(scope.unit, given.line, given.name) or given, scope)
    if isinstance(given, forms.Call):
        return _kept_result(given, scope)
    if isinstance(given, forms.Parameter) and (call := scope.bound(given)):
        return _passed(given, call, scope)
    if isinstance(given, forms.Each | forms.Choice) and (item := scope.bound(given)):
        return item
    return _any_of(given, scope) if isinstance(given, forms.Choice) else Evaluated(given, scope)


def function_at(unit: Unit, line: int, name: str) -> Definition | None:
    """Return the definition of a function that is known by its name and the line of that."""
    named = (one for one in unit.definitions if one.symbol.name == name) if name else ()
    return next((one for one in named if one.symbol.start_line == line and not one.is_value), None)


def _member(holder: Evaluated, member: forms.Member, scope: Scope) -> Evaluated:
    """Return a member. Where its holder is unknown, the resolver may still know it by its type."""
    if member.name == "class" and holder.definition and holder.definition.is_type:
        return holder
    if not holder.is_known:
        graph, unit = scope.graph, scope.unit
        seen = (other for other in unit.written(member.name) if other.line == member.line)
        linked = {found for other in seen for found in link_of(graph, unit, other).exact}
        if len(linked) == 1 and (found := _meant(linked, member.name, scope)).definition:
            return found
    found = holder.member(member.name)
    if found or isinstance(holder.form, forms.Collection):
        return found
    return Evaluated(member, scope, holder)


def _fallback(form: forms.Fallback, scope: Scope) -> Evaluated:
    """Return a value or its default. A setting of the environment is taken to be unset."""
    value = evaluate(form.value, scope)
    is_setting = ENVIRONMENT.match(value.origin) or value.receiver.name == "env"
    is_unset = not value or value.form == "" or value.form is OMITTED or is_setting
    return evaluate(form.default, scope) if is_unset else value


def _any_of(choice: forms.Choice, scope: Scope) -> Evaluated:
    """Return the items of all the lists of a choice, or else itself.

    No option is evaluated here, or functions that call each other would multiply the work.
    """
    parts = (
        part
        for option in choice.options
        for part in (option.parts if isinstance(option, forms.Joined) else [option])
    )
    is_list = any(isinstance(part, forms.Collection) for part in parts)
    joined = forms.Joined(choice.line, choice.offset, choice.options)
    return Evaluated(joined if is_list else choice, scope)


def _exported(unit: Unit, name: str, scope: Scope) -> Evaluated:
    value = unnamed_export(scope.graph, unit, name)
    return evaluate(value, Scope(scope.graph, unit, depth=scope.depth + 1))


def _is_script(module: Module) -> bool:
    """Return whether a module is one file that may export a value without a name."""
    rules = module.importer.rules
    return (
        len(module.units) == 1 and not rules.separator and rules.scope not in ("folder", "project")
    )


def _whole(module: Module, scope: Scope) -> Evaluated:
    """Return a module, or what `module.exports` puts in its place."""
    whole = _exported(module.units[0], forms.EXPORTS, scope) if _is_script(module) else None
    is_replaced = whole and not isinstance(whole.form, forms.Collection)
    return whole if whole and is_replaced else Evaluated(module, scope)


def _of_module(module: Module, name: str, scope: Scope) -> Evaluated:
    """Return a member of one of the project's modules."""
    for unit in module.units if _is_script(module) else ():
        whole = _exported(unit, forms.EXPORTS, scope)
        if name == Reference.DEFAULT:
            found = _exported(unit, name, scope) or whole
        else:
            found = (
                whole.member(name) if isinstance(whole.form, forms.Collection) else scope.absent()
            )
        if found and found.is_known:
            return found
    return _meant(members(scope.graph, module, name), name, scope)


def _named(name: forms.Named, scope: Scope) -> Evaluated:
    graph, unit = scope.graph, scope.unit
    owner = unit.owner_at(name.line)
    if name.name in OWN_OBJECT:
        while owner and not owner.is_type:
            owner = holder_of(graph, owner)
        return scope.this or (Evaluated(owner, scope) if owner else scope.unknown(name.name))
    if (
        owner
        and not owner.is_value
        and (owner.symbol.name, owner.symbol.start_line)
        == (
            name.name,
            name.line,
        )
    ):
        return Evaluated(owner, scope)
    for imported in unit.aliases.get(name.name, ()):
        units = (
            units_of(graph, unit, imported.module) if imported.member == Reference.DEFAULT else ()
        )
        if units:
            return _of_module(Module(imported.module, unit, units), imported.member, scope)
    answers = looked_up(graph, unit, owner, "", name.name)[1]
    found = _meant([meaning for answer in answers for meaning in answer], name.name, scope)
    return found or Evaluated(Module(name.name, unit), scope)


def _meant(meanings: Iterable[Meaning], name: str, scope: Scope) -> Evaluated:
    """Return the value of what the resolver found for a name."""
    meanings = list(meanings)
    first = meanings[0] if len(meanings) > 1 else None
    if (
        isinstance(first, Definition)
        and first.is_value
        and defined(scope.graph, first).value is not None
    ):
        meanings = list(only_definitions(meanings))  # a binding has only the type of what was set
    for meaning in meanings:
        if isinstance(meaning, Binding) and (exported := _as_default(meaning, scope)):
            return exported
        if isinstance(meaning, Binding) and re.fullmatch(r"[\w.]+", meaning.expression):
            head, *steps = meaning.expression.split(".")
            line = meaning.owner.symbol.start_line if meaning.owner else 0
            alias: forms.Expression = forms.Named(line, 0, head)
            for step in steps:
                alias = forms.Member(line, 0, alias, step)
            return evaluate(alias, Scope(scope.graph, meaning.unit, depth=scope.depth + 1))
    found = definitions_in(scope.graph, meanings)
    if not found:
        module = next((meaning for meaning in meanings if isinstance(meaning, Module)), None)
        if module and _is_script(module):
            return _whole(module, scope)
        return Evaluated(module, scope) if module or not meanings else scope.unknown(name)
    definition = found[0]
    if not definition.is_value:
        return Evaluated(definition, scope)
    if len({one.unit for one in found}) > 1:
        return scope.unknown(name)
    if (value := defined(scope.graph, definition).value) is None:
        return Evaluated(definition, scope)
    return evaluate(value, scope.within(definition)._replace(this=scope.this))


def _as_default(binding: Binding, scope: Scope) -> Evaluated:
    """Return a default export from the tree, since the index has only the names in it."""
    is_default = binding.expression == binding.unit.facts.bindings.get(Reference.DEFAULT)
    return _exported(binding.unit, Reference.DEFAULT, scope) if is_default else scope.absent()


def _passed(parameter: forms.Parameter, call: Evaluated, scope: Scope) -> Evaluated:
    if parameter.position == forms.KEYWORDS:
        return call
    if parameter.position == forms.RECEIVER:
        found = call.receiver
    elif parameter.position == forms.DECORATED and isinstance(call.form, forms.Call):
        found = evaluate(call.form.decorated, call.scope)
    else:
        found = call.argument(parameter.name, parameter.position)
    if not found and parameter.default is not None:
        return evaluate(parameter.default, scope._replace(depth=scope.depth + 1))
    return found or Evaluated(OMITTED, scope)


def _kept_result(call: forms.Call, scope: Scope) -> Evaluated:
    if scope.results is None or scope.frames or scope.this or scope.depth:
        return _result(Evaluated(call, scope))
    if id(call) not in scope.results:  # the call is kept too, or another could get its `id`
        scope.results[id(call)] = call, _result(Evaluated(call, scope))
    return scope.results[id(call)][1]


def _result(call: Evaluated) -> Evaluated:
    """Return what the project's function or a string's method returns, or else the call itself."""
    assert isinstance(call.form, forms.Call)
    written, scope = call.form.callee, call.scope
    method = written.name if isinstance(written, forms.Member) else ""
    if method in STRING_METHODS and (edited := _edited(call.receiver, method, call)):
        return edited
    if method == "Sprintf" and call.items:
        return _filled(call.items[0].text, call.items[1:], call)
    if method == "bind" and call.receiver.is_function:
        return call.receiver
    callee = call.callee
    if method == "freeze" and callee.origin == "Object.freeze":
        return call.argument(0)
    if callee.name.lower() == "join" and PATH_JOINS.fullmatch(callee.origin):
        return Evaluated(re.sub("/+", "/", "/".join(part.text for part in call.items)), scope)
    if isinstance(callee.form, forms.Function):
        result, frames = callee.form.result, (Frame(callee.form.line, call), *callee.scope.frames)
        inner = callee.scope._replace(frames=frames, depth=scope.depth + 1)
    elif isinstance(callee.form, Definition) and callee.form.is_callable:
        result, inner = defined(scope.graph, callee.form).value, scope.within(callee.form, call)
    else:
        return call
    return scope.unknown(callee.name) if result is None else evaluate(result, inner)


def _edited(receiver: Evaluated, method: str, call: Evaluated) -> Evaluated | None:
    given = call.argument(0)
    if method == "join":  # a list's method in JavaScript, and a string's in Python
        pieces, glue = (receiver, given) if receiver.is_list else (given, receiver)
        is_text = pieces.is_list and isinstance(glue.form, str)
        text = glue.text.join(piece.text for piece in pieces.items) if is_text else None
        return Evaluated(text, call.scope)
    if not isinstance(receiver.form, str | forms.Joined):
        return None
    if method == "format":
        return _filled(receiver.text, call.items, call)
    return Evaluated(getattr(receiver.text, method)(given.text or None), call.scope)


def _filled(template: str, values: list[Evaluated], call: Evaluated) -> Evaluated:
    remaining = iter(values)

    def fill(place: re.Match[str]) -> str:
        key = place[1]
        value = call.argument(int(key) if key.isdigit() else key) if key else next(remaining, None)
        return value.text if value else place[0]

    return Evaluated(PLACEHOLDER.sub(fill, template), call.scope)


class Evaluated(Value):
    """A form that goes no further, in its scope. A `Module` with no units is a library's name."""

    __slots__ = ("_callee", "_receiver", "form", "scope")

    def __init__(
        self,
        form: forms.Expression | Definition | Module | None,
        scope: Scope,
        receiver: Evaluated | None = None,
    ) -> None:
        self.form = form
        self.scope = scope
        # Both are kept, or each link of a chain would evaluate the earlier ones several times.
        self._callee: Evaluated | None = None
        self._receiver = receiver

    def __bool__(self) -> bool:
        return self.form is not None

    @property
    def definition(self) -> Definition | None:
        return self.form if isinstance(self.form, Definition) else None

    @property
    def location(self) -> Location | None:
        return self.definition.location if self.definition else None

    @property
    def line(self) -> int:
        if self.definition:
            return self.definition.symbol.start_line
        return self.form.line if isinstance(self.form, forms.Form) else 0

    @property
    def is_known(self) -> bool:
        if isinstance(self.form, forms.Call):
            return self.callee.is_known
        if isinstance(self.form, forms.Member):
            return self.receiver.is_known and not self.receiver.is_list
        is_open = isinstance(self.form, forms.Unknown | forms.Variable)
        return bool(self) and not is_open and not (self.definition and self.definition.is_value)

    @property
    def callee(self) -> Evaluated:
        if self._callee is None:
            written = self.form.callee if isinstance(self.form, forms.Call) else None
            if isinstance(written, forms.Member):
                self._callee = _member(self.receiver, written, self.scope)
            else:
                self._callee = evaluate(written, self.scope)
        return self._callee

    @property
    def receiver(self) -> Evaluated:
        if isinstance(self.form, Module) and not self.form.units and "." in self.form.name:
            return _outside(self.form.name.rpartition(".")[0], self.scope)
        if self._receiver is None:
            member = self.form.callee if isinstance(self.form, forms.Call) else self.form
            holder = member.holder if isinstance(member, forms.Member) else None
            self._receiver = evaluate(holder, self.scope)
        return self._receiver

    @property
    def parts(self) -> list[Evaluated]:
        """Return the strings or lists that are joined in it, or else itself."""
        found: list[Evaluated] = []
        pending = [self]
        for _ in range(MAX_PARTS):
            if not pending:
                return found
            if isinstance((part := pending.pop()).form, forms.Joined):
                pending += (evaluate(inner, part.scope) for inner in reversed(part.form.parts))
            else:
                found.append(part)
        return [*found, self.scope.unknown()]

    @property
    def is_text(self) -> bool:
        return not self.is_list and any(isinstance(part.form, str) for part in self.parts)

    @property
    def is_function(self) -> bool:
        is_defined = bool(self.definition and self.definition.is_callable)
        return is_defined or isinstance(self.form, forms.Function)

    @property
    def text(self) -> str:
        return "".join(
            part.form if isinstance(part.form, str) else f"${{{part.name}}}"
            for part in self.parts
            if part
        )

    @property
    def name(self) -> str:
        form = self.form
        if isinstance(form, str | forms.Joined):
            return self.text
        if isinstance(form, Definition):
            return form.symbol.name
        if isinstance(form, forms.Call):
            return self.callee.name
        return last_part(getattr(form, "name", ""))

    @property
    def declared_type(self) -> str:
        if isinstance(self.form, forms.Parameter):
            return self.form.declared_type
        return self.definition.symbol.type if self.definition and self.definition.is_value else ""

    @property
    def origin(self) -> str:
        if isinstance(self.form, Module):
            return "" if self.form.units else self.form.name
        if isinstance(self.form, forms.Call):
            return (called := self.callee.origin) and f"{called}()"
        if isinstance(self.form, forms.Member):
            return (holder := self.receiver.origin) and f"{holder}.{self.form.name}"
        return ""

    @property
    def identity(self) -> Hashable:
        form, unit = self.form, self.scope.unit
        if isinstance(form, Module):
            return form.units[0] if form.units else form.name
        if isinstance(form, forms.Member):
            return self.receiver.identity, form.name
        # Mounting a function mounts its parameter.
        if isinstance(form, forms.Parameter) and (
            own := function_at(unit, form.line, form.function)
        ):
            return own
        if not isinstance(form, forms.Form):
            return form
        # What a function makes from its parameters is another object at each of its calls.
        variables = forms.variables_in(form) if isinstance(form, forms.Call) else ()
        variables = (one for one in variables if not isinstance(one, forms.Choice))
        bound = (value for variable in variables if (value := self.scope.bound(variable)))
        calls = frozenset((value.scope.unit, value.line, value.name) for value in bound)
        return unit.file.path, form.offset, calls

    def _entries(self) -> Iterator[tuple[str, Evaluated | forms.Expression]]:
        """Yield a call's arguments or a collection's entries, with what is spread among them."""
        for part in self.parts:
            form = part.form
            if not isinstance(form, forms.Call | forms.Collection):
                yield ("" if isinstance(form, str) else forms.SPREAD), part
                continue
            for key, entry in form.arguments if isinstance(form, forms.Call) else form.entries:
                if key != forms.SPREAD:
                    yield key, entry if part is self else evaluate(entry, part.scope)
                    continue
                spread = evaluate(entry, part.scope._replace(depth=part.scope.depth + 1))
                is_rest = isinstance(entry, forms.Parameter) and entry.position == forms.KEYWORDS
                if isinstance(spread.form, forms.Call) and not is_rest:
                    yield forms.SPREAD, spread
                    continue
                for inner_key, inner in islice(spread._entries(), MAX_PARTS):
                    yield inner_key, evaluate(inner, spread.scope)

    @property
    def is_list(self) -> bool:
        return any(isinstance(part.form, forms.Collection) for part in self.parts)

    @property
    def items(self) -> list[Evaluated]:
        if not self.is_list and not isinstance(self.form, forms.Call):
            return [self] if self else []
        return [
            evaluate(item, self.scope) for key, item in self._entries() if key in ("", forms.SPREAD)
        ]

    @property
    def entries(self) -> dict[str, Value]:
        keyed = ((key, entry) for key, entry in self._entries() if key not in ("", forms.SPREAD))
        return {key: evaluate(entry, self.scope) for key, entry in keyed}

    def argument(self, *places: int | str) -> Evaluated:
        entries = list(self._entries()) if self else []
        positional = [entry for key, entry in entries if not key]
        for place in places:
            if isinstance(place, str):
                found = [entry for key, entry in entries if key == place]
                # A call repeats a keyword only through a spread, and then its own counts.
                found = found if isinstance(self.form, forms.Call) else found[-1:]
            else:
                found = positional[place:][:1]
            if found:
                return evaluate(found[0], self.scope)
        may_hold_it = any(key == forms.SPREAD for key, _ in entries)
        return self.scope.unknown() if may_hold_it else self.scope.absent()

    def member(self, name: str) -> Evaluated:
        form, scope = self.form, self.scope
        if isinstance(form, Module):
            if not form.units and form.importer.rules.scope != "project":
                inner = _meant(members(scope.graph, form, name), name, scope)
                is_ours = inner and not inner.origin and inner.is_known
                return inner if is_ours else _outside(f"{form.name}.{name}", scope)
            return _of_module(form, name, scope)
        if isinstance(form, forms.Collection):
            return self.argument(int(name) if name.isdigit() else name)
        if form is OMITTED:
            return self
        is_literal = (
            isinstance(form, forms.Call) and self._type and not _constructor(self._type, None)
        )
        if is_literal and (field := self.entries.get(name)):  # as a struct of Go's is made
            return evaluate(field, scope)
        if self._type and (found := self._own_member(self._type, name)):
            return found
        if not self or self.definition or self._type:
            return scope.absent()
        assert isinstance(form, str | forms.Form)
        return Evaluated(forms.Member(self.line, 0, form, name), scope, self)

    @property
    def _type(self) -> Definition | None:
        """Return the project's type that it is, or that it is an instance of."""
        found = (self.callee if isinstance(self.form, forms.Call) else self).definition
        return found if found and found.is_type else None

    def _own_member(self, holder: Definition, name: str) -> Evaluated:
        graph = self.scope.graph
        found = inherited(graph, holder, name, 0) or members(graph, holder, name)
        is_method = any(one.symbol.kind == "method" for one in only_definitions(found))
        for _, constructor, scope in () if is_method else self._construction():
            assigned = dict(defined(graph, constructor).assigned) if constructor else {}
            if name in assigned:
                return evaluate(assigned[name], scope)
        this = Evaluated(self.form, self.scope._replace(depth=self.scope.depth + 1))
        return _meant(found, name, this.scope._replace(this=this))

    def _construction(self) -> Iterator[tuple[Evaluated, Definition | None, Scope]]:
        """Yield each type of its lineage with its constructor, and the scope in which that runs.

        A library's type has no constructor, and the one frame of its scope is the call of it.
        """
        call = self if isinstance(self.form, forms.Call) else None
        for ancestor in self.lineage:
            if not ancestor.definition:
                yield ancestor, None, self.scope._replace(frames=(Frame(0, call),) if call else ())
            elif constructor := _constructor(ancestor.definition, call):
                scope = self.scope._replace(frames=()).within(constructor, call)
                this = Evaluated(self.form, self.scope._replace(depth=scope.depth))
                yield ancestor, constructor, (scope := scope._replace(this=this))
                passed_on = defined(scope.graph, constructor).base_call or forms.Call(0, 0, "")
                call = call and Evaluated(passed_on, scope)

    def made_by(self, *names: str) -> Evaluated:
        if not isinstance(self.form, forms.Call):
            return self.scope.absent()
        if not self._type:
            return self if self.name in names else self.scope.absent()
        for ancestor, constructor, scope in self._construction():
            call = scope.frames[0].value if scope.frames else self
            if not constructor and ancestor.name in names and isinstance(call.form, forms.Call):
                made = Evaluated(call.form, call.scope)
                made._callee = ancestor
                return made
        return self.scope.absent()

    @property
    def lineage(self) -> list[Evaluated]:
        ancestors = lineage(self.scope.graph, self._type) if self._type else ()
        return [
            Evaluated(ancestor, self.scope)
            if isinstance(ancestor, Definition)
            else _library_base(ancestor.type_name, ancestors, self.scope)
            for ancestor in ancestors
        ]

    @property
    def methods(self) -> list[Evaluated]:
        children = self.definition.children if self.definition else ()
        return [Evaluated(child, self.scope) for child in children if child.symbol.kind == "method"]

    @property
    def annotations(self) -> list[Evaluated]:
        if not self.definition:
            return []
        scope, calls = (
            self.scope.within(self.definition),
            defined(self.scope.graph, self.definition),
        )
        return [_annotation(Evaluated(call, scope)) for call in calls.annotations]


def _outside(name: str, scope: Scope) -> Evaluated:
    return Evaluated(Module(name, scope.unit), scope)


def _library_base(name: str, ancestors: Iterable[object], scope: Scope) -> Evaluated:
    """Return a library's type by its own name, which its subtype's file may import as another."""
    imports = (one for own in only_definitions(ancestors) for one in own.unit.aliases.get(name, ()))
    return _outside(
        next((f"{one.module}.{one.member}" for one in imports if one.member), name), scope
    )


def _annotation(call: Evaluated) -> Evaluated:
    """Return an annotation with its type, whose name in C# may end in a further `Attribute`."""
    if (
        isinstance(call.form, forms.Call)
        and isinstance(call.form.callee, forms.Named)
        and not call._type
    ):
        written = call.form.callee
        longer = evaluate(forms.Named(written.line, 0, f"{written.name}Attribute"), call.scope)
        call._callee = longer if longer.definition else call.callee
    return call


def _constructor(holder: Definition, call: Evaluated | None) -> Definition | None:
    """Return a type's own constructor: of several, the first that takes a call's arguments."""
    own = [
        child
        for child in holder.children
        if child.symbol.kind == "constructor" or child.symbol.name in CONSTRUCTORS
    ]
    count = len(call.items) if call and len(own) > 1 else 0
    fitting = (
        one
        for one in own
        for formals in [one.symbol.parameters or ()]
        if sum(not formal.is_optional for formal in formals) <= count <= len(formals)
    )
    return next(fitting, own[0] if own else None)
