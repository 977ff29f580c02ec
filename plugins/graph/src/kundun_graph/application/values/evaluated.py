"""A value that is evaluated as far as its outermost form, and the scope in which it stands."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from kundun.api import Location, forms
from kundun_contracts.values import Value
from kundun_graph.application.value_facts import defined
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.hierarchy import lineage
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Module, only_definitions

HOLE = re.compile(r"\$\{[^{}]*\}")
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
        return self.of_file(definition.unit)._replace(frames=(*frames, *outer))

    def of_file(self, unit: Unit) -> Scope:
        """Return the top level of a file that evaluation has led to from here."""
        return type(self)(self.graph, unit, depth=self.depth + 1)

    # The steps that lead to other definitions. They need `Evaluated`, so `FileScope` has them.

    def evaluate(self, given: forms.Expression | Value | None) -> Evaluated:
        raise NotImplementedError

    def member(self, holder: Evaluated, name: str) -> Evaluated:
        raise NotImplementedError

    def written_member(self, holder: Evaluated, member: forms.Member) -> Evaluated:
        raise NotImplementedError

    def absent(self) -> Evaluated:
        return Evaluated(None, self)

    def unknown(self, name: str = "") -> Evaluated:
        return Evaluated(forms.Unknown(0, 0, name), self)


def key_of(variable: forms.Variable) -> int:
    return variable.line if isinstance(variable, forms.Parameter) else ~variable.offset


def function_at(unit: Unit, line: int, name: str) -> Definition | None:
    """Return the definition of a function that is known by its name and the line of that."""
    named = (one for one in unit.definitions if one.symbol.name == name) if name else ()
    return next((one for one in named if one.symbol.start_line == line and not one.is_value), None)


class Evaluated(Value):
    """A form that goes no further, in its scope. A `Module` with no units is a library's name."""

    __slots__ = ("_annotations", "_callee", "_parts", "_receiver", "form", "scope")

    def __init__(
        self,
        form: forms.Expression | Definition | Module | None,
        scope: Scope,
        receiver: Evaluated | None = None,
    ) -> None:
        self.form = form
        self.scope = scope
        # These are kept, or each link of a chain would evaluate the earlier ones several times.
        self._callee: Evaluated | None = None
        self._receiver = receiver
        self._parts: list[Evaluated] | None = None
        self._annotations: list[Evaluated] | None = None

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
                self._callee = self.scope.written_member(self.receiver, written)
            else:
                self._callee = self.scope.evaluate(written)
        return self._callee

    @property
    def receiver(self) -> Evaluated:
        if isinstance(self.form, Module) and not self.form.units and "." in self.form.name:
            return outside(self.form.name.rpartition(".")[0], self.scope)
        if self._receiver is None:
            member = self.form.callee if isinstance(self.form, forms.Call) else self.form
            holder = member.holder if isinstance(member, forms.Member) else None
            self._receiver = self.scope.evaluate(holder)
        return self._receiver

    @property
    def parts(self) -> list[Evaluated]:
        """Return the strings or lists that are joined in it, or else itself."""
        if not isinstance(self.form, forms.Joined):
            return [self]
        if self._parts is None:
            self._parts = self._flattened()
        return [*self._parts]

    def _flattened(self) -> list[Evaluated]:
        found: list[Evaluated] = []
        pending = [self]
        for _ in range(MAX_PARTS):
            if not pending:
                return found
            if isinstance((part := pending.pop()).form, forms.Joined):
                pending += (part.scope.evaluate(inner) for inner in reversed(part.form.parts))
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
                    yield key, entry if part is self else part.scope.evaluate(entry)
                    continue
                spread = part.scope._replace(depth=part.scope.depth + 1).evaluate(entry)
                is_rest = isinstance(entry, forms.Parameter) and entry.position == forms.KEYWORDS
                if isinstance(spread.form, forms.Call) and not is_rest:
                    yield forms.SPREAD, spread
                    continue
                for inner_key, inner in islice(spread._entries(), MAX_PARTS):
                    yield inner_key, spread.scope.evaluate(inner)

    @property
    def is_list(self) -> bool:
        return any(isinstance(part.form, forms.Collection) for part in self.parts)

    @property
    def items(self) -> list[Evaluated]:
        if not self.is_list and not isinstance(self.form, forms.Call):
            return [self] if self else []
        return [
            self.scope.evaluate(item) for key, item in self._entries() if key in ("", forms.SPREAD)
        ]

    @property
    def entries(self) -> dict[str, Value]:
        keyed = ((key, entry) for key, entry in self._entries() if key not in ("", forms.SPREAD))
        return {key: self.scope.evaluate(entry) for key, entry in keyed}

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
                return self.scope.evaluate(found[0])
        may_hold_it = any(key == forms.SPREAD for key, _ in entries)
        return self.scope.unknown() if may_hold_it else self.scope.absent()

    def member(self, name: str) -> Evaluated:
        return self.scope.member(self, name)

    @property
    def own_type(self) -> Definition | None:
        """Return the project's type that it is, or that it is an instance of."""
        found = (self.callee if isinstance(self.form, forms.Call) else self).definition
        return found if found and found.is_type else None

    def construction(self) -> Iterator[tuple[Evaluated, Definition | None, Scope]]:
        """Yield each type of its lineage with its constructor, and the scope in which that runs.

        A library's type has no constructor, and the one frame of its scope is the call of it.
        """
        call = self if isinstance(self.form, forms.Call) else None
        for ancestor in self.lineage:
            if not ancestor.definition:
                yield ancestor, None, self.scope._replace(frames=(Frame(0, call),) if call else ())
            elif constructor := constructor_of(ancestor.definition, call):
                scope = self.scope._replace(frames=()).within(constructor, call)
                this = Evaluated(self.form, self.scope._replace(depth=scope.depth))
                yield ancestor, constructor, (scope := scope._replace(this=this))
                passed_on = defined(scope.graph, constructor).base_call or forms.Call(0, 0, "")
                call = call and Evaluated(passed_on, scope)

    def made_by(self, *names: str) -> Evaluated:
        if not isinstance(self.form, forms.Call):
            return self.scope.absent()
        if not self.own_type:
            return self if self.name in names else self.scope.absent()
        for ancestor, constructor, scope in self.construction():
            call = scope.frames[0].value if scope.frames else self
            if not constructor and ancestor.name in names and isinstance(call.form, forms.Call):
                made = Evaluated(call.form, call.scope)
                made._callee = ancestor
                return made
        return self.scope.absent()

    @property
    def lineage(self) -> list[Evaluated]:
        scope, own = self.scope, self.own_type
        return [
            outside(ancestor, scope) if isinstance(ancestor, str) else Evaluated(ancestor, scope)
            for ancestor in (_ancestors(scope.graph, own) if own else ())
        ]

    @property
    def methods(self) -> list[Evaluated]:
        children = self.definition.children if self.definition else ()
        return [Evaluated(child, self.scope) for child in children if child.symbol.kind == "method"]

    @property
    def annotations(self) -> list[Evaluated]:
        if not self.definition:
            return []
        if self._annotations is None:
            scope = self.scope.within(self.definition)
            calls = defined(scope.graph, self.definition).annotations
            self._annotations = [_annotation(Evaluated(call, scope)) for call in calls]
        return self._annotations


def outside(name: str, scope: Scope) -> Evaluated:
    return Evaluated(Module(name, scope.unit), scope)


@cached
def _ancestors(graph: Graph, start: Definition) -> tuple[Definition | str, ...]:
    """Return a type's lineage, with a name for each type of a library."""
    ancestors = lineage(graph, start)
    own = only_definitions(ancestors)
    return tuple(
        ancestor if isinstance(ancestor, Definition) else _library_name(ancestor.type_name, own)
        for ancestor in ancestors
    )


def _library_name(name: str, subtypes: Iterable[Definition]) -> str:
    """Return the own name of a library's type, which a subtype's file may import as another."""
    imports = (taken for subtype in subtypes for taken in subtype.unit.aliases.get(name, ()))
    return next((f"{taken.module}.{taken.member}" for taken in imports if taken.member), name)


def _annotation(call: Evaluated) -> Evaluated:
    """Return an annotation with its type, whose name in C# may end in a further `Attribute`."""
    if (
        isinstance(call.form, forms.Call)
        and isinstance(call.form.callee, forms.Named)
        and not call.own_type
    ):
        written = call.form.callee
        longer = call.scope.evaluate(forms.Named(written.line, 0, f"{written.name}Attribute"))
        call._callee = longer if longer.definition else call.callee
    return call


def constructor_of(holder: Definition, call: Evaluated | None) -> Definition | None:
    """Return a type's own constructor: of several, the first that takes a call's arguments."""
    own = [
        child
        for child in holder.children
        if child.symbol.kind == "constructor" or child.symbol.name in forms.CONSTRUCTORS
    ]
    count = len(call.items) if call and len(own) > 1 else 0
    fitting = (
        one
        for one in own
        for formals in [one.symbol.parameters or ()]
        if sum(not formal.is_optional for formal in formals) <= count <= len(formals)
    )
    return next(fitting, own[0] if own else None)
