"""Resolve one reference, and say how certain the result is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

from kundun.api import Reference
from kundun_graph.resolution.evaluation import receivers
from kundun_graph.resolution.expressions import argument_of
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.guesses import (
    beside_arguments,
    by_names,
    extensions,
    handed_to_library,
    loosely_named,
    overrides,
)
from kundun_graph.resolution.hierarchy import (
    derives_from,
    has_foreign_base,
    lineage,
    nested_in,
    own_members,
)
from kundun_graph.resolution.members import alternatives, constructors_of, members, values_of
from kundun_graph.resolution.names import implicitly_imported, in_module
from kundun_graph.resolution.overloads import Call, chosen, has_same_parameters
from kundun_graph.resolution.scopes import enclosing_type, lookup
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import (
    Binding,
    Foreign,
    Instance,
    LibraryResult,
    Meaning,
    Module,
    Tuple,
    Value,
    Values,
    fitting,
    only_definitions,
)

Certainty = Literal["exact", "likely", "possible"]
Definitions = tuple[Definition, ...]
MAX_ALIASES = 8


class Link(NamedTuple):
    """A resolved reference. `exact` and `likely` are the definitions that it names.

    through:   the types whose subtypes may override what it names.
    is_open:   its receiver is unknown, so any member of that name is possible.
    overloads: those of `likely` that are so only because the arguments suit each of them.
    """

    exact: Definitions = ()
    likely: Definitions = ()
    through: tuple[Definition | Foreign, ...] = ()
    is_open: bool = False
    overloads: Definitions = ()
    is_call: bool = False


def link_of(graph: Graph, unit: Unit, reference: Reference) -> Link:
    owner = unit.owner(reference)
    receiver, name, given = reference.receiver, reference.name, reference.arguments
    if owner and reference.kind == "inherit":
        link = _link(graph, Call(unit, owner.outside), receiver, name, False) or Link()
        return link if link.exact or link.likely else Link(tuple(nested_in(owner, name)))
    call = Call(unit, owner, None if given is None else tuple(map(argument_of, given)))
    return _link(graph, call, receiver, name, reference.kind == "call") or Link()


@cached
def _link(graph: Graph, call: Call, receiver: str, name: str, calling: bool) -> Link:
    values, answers = looked_up(graph, call.unit, call.owner, receiver, name)
    if len(values) > 1:
        values = _narrowed(graph, values, answers)
    if receiver.endswith(Reference.IMPLIED) and not any(answers):
        answers = [_bare_constants(graph, call, values, name)]
    answers = [fitting(answer, calling) for answer in answers if answer]
    named = [definitions for answer in answers if (definitions := definitions_in(graph, answer))]
    direct = tuple(definition for definitions in named for definition in definitions)
    if direct and not any(map(call.fits, direct)):
        if name in call.unit.rules.root_methods:  # the language's own overload takes it
            return Link(is_call=calling)
        if _has_others(graph, call, values, name):
            answers, direct = [], ()
    is_key = names_a_key(receiver)
    is_open = not (answers or is_key) and any(
        _may_have_more(graph, value, name, calling) for value in values
    )
    guessed: Definitions = ()
    if not (direct or is_key):
        guessed = _guess(graph, call, values, receiver, name, is_open, calling)
    if answers and not direct and call.unit.rules.structural:
        guessed = _embedded(graph, values, name) or guessed
    undecided: Definitions = ()
    if calling:
        held = only_definitions(values_of(graph, chain.from_iterable(answers)))
        guessed += tuple(other for other in held if other not in direct and not other.is_value)
        direct, undecided = _called(graph, call, direct)
        if guessed:
            settled, unsettled = _called(graph, call._replace(is_extension=bool(receiver)), guessed)
            guessed = settled + unsettled
    if len({definitions[0].key for definitions in named}) > 1:  # several types of receiver
        direct, undecided, guessed = (), (), direct + undecided + guessed
    through = tuple(filter(None, map(_overridable, values)))
    likely = undecided + guessed
    return Link(direct, likely, through, is_open, overloads=undecided, is_call=calling)


def names_a_key(receiver: str) -> bool:
    """Return whether a reference is the key of a literal, or the keyword of an argument."""
    return last_part(receiver).startswith((Reference.KEYS[:-1], Reference.KEYWORD[:-1]))


def _narrowed(graph: Graph, values: Values, answers: list[tuple[Meaning, ...]]) -> Values:
    """Leave out a type that lacks a member, where a test has shown a subtype that has it."""
    pairs = list(zip(values, answers, strict=True))
    having = [value.type for value, answer in pairs if answer and isinstance(value, Instance)]
    return tuple(
        value
        for value, answer in pairs
        if answer
        or not isinstance(value, Instance)
        or not any(derives_from(graph, own, value.type) for own in having)
    )


def _embedded(graph: Graph, values: Values, name: str) -> Definitions:
    """Return the type that a struct embeds, and after which that field is named."""
    structs = (value.type for value in values if isinstance(value, Instance))
    bases = only_definitions(base for struct in structs for base in lineage(graph, struct)[1:])
    return tuple(base for base in bases if base.symbol.name == name)


def _bare_constants(graph: Graph, call: Call, values: Values, name: str) -> Definitions:
    """Return what a `case` label or a map's key means, where it is no member of its place."""
    if any(isinstance(value, Tuple) for value in values):
        return ()
    found = lookup(graph, call.unit, call.owner, name)[0]
    return tuple(definition for definition in definitions_in(graph, found) if definition.is_value)


def looked_up(
    graph: Graph, unit: Unit, owner: Definition | None, receiver: str, name: str
) -> tuple[Values, list[tuple[Meaning, ...]]]:
    """Return what the receiver, written or implied, may be, and what the name means on each."""
    if receiver:
        whole = receivers(graph, unit, owner, receiver)
        values = tuple(part for value in whole for part in _holders_in(graph, value, name))
        return values, [members(graph, value, name) for value in values]
    found, implied = lookup(graph, unit, owner, name)
    if not found and unit.rules.implicit_self and (own := enclosing_type(graph, owner)):
        implied = Instance(own, False)
    return (implied,) if implied else (), [found]


def _holders_in(graph: Graph, value: Value, name: str) -> Values:
    """Return the types of a union's alias, unless it spells the member out itself."""
    if not isinstance(value, Instance) or value.type.symbol.kind != "type":
        return (value,)
    parts = () if own_members(graph, value.type, name) else alternatives(graph, value)
    return parts if len(parts) > 1 else (value,)


def _has_others(graph: Graph, call: Call, values: Values, name: str) -> bool:
    """Return whether a library's overload or an extension may take a call that fits no member.

    If not, the call is taken to be wrong, and still counts for the members of its name.
    """
    types = (value.type for value in values if isinstance(value, Instance))
    is_common = name in call.unit.rules.common_methods
    return (is_common and any(has_foreign_base(graph, own) for own in types)) or any(
        map(call._replace(is_extension=True).fits, extensions(graph, call.unit, values, name))
    )


def _guess(
    graph: Graph, call: Call, values: Values, receiver: str, name: str, is_open: bool, calling: bool
) -> Definitions:
    unit = call.unit
    if not receiver and (
        found := implicitly_imported(graph, unit, name) or beside_arguments(graph, call, name)
    ):
        return found
    return (
        (extensions(graph, unit, values, name) if receiver else ())
        or handed_to_library(graph, call, values, name, calling)
        or loosely_named(graph, unit, receiver, name)
        or (by_names(graph, call, values, receiver, name, calling) if is_open else ())
    )


def _called(graph: Graph, call: Call, callees: Definitions) -> tuple[Definitions, Definitions]:
    """Return what a call surely runs, constructors too, and the overloads that it leaves open."""
    callees += tuple(
        run
        for made in callees
        if made.is_type
        for run in constructors_of(graph, made)
        if made.symbol.parameters is None or call.fits(run)  # else its primary constructor is meant
    )
    functions = [callee for callee in callees if callee.is_callable]
    if len(functions) < 2 or not call.unit.rules.overloads:
        return callees, ()
    others = tuple(callee for callee in callees if callee not in functions)
    overloads = chosen(graph, call, functions)
    meant = tuple(function for overload in overloads for function in overload)
    return (others, meant) if len(overloads) > 1 else (others + (meant or tuple(functions)), ())


def definitions_in(graph: Graph, meanings: Iterable[Meaning]) -> tuple[Definition, ...]:
    """Return the definitions behind some meanings, following exports and default exports."""
    found: list[Definition] = []
    pending = list(meanings)
    for _ in range(MAX_ALIASES):
        found += only_definitions(pending)
        pending = [behind for meaning in pending for behind in _stands_for(graph, meaning)]
        if not pending:
            break
    return tuple(dict.fromkeys(found))


def _stands_for(graph: Graph, meaning: Meaning) -> Iterator[Meaning]:
    if isinstance(meaning, Module):
        if any(Reference.DEFAULT in unit.links.bindings for unit in meaning.units):
            yield from in_module(graph, meaning, Reference.DEFAULT)
    elif isinstance(meaning, Binding):
        expression, unit, owner, is_forwarded = meaning
        is_export = owner is None or owner.symbol.kind == "object"
        place = owner.outside if owner and is_export else owner
        for option in expression.split("|") if is_export or is_forwarded else ():
            named = option.removesuffix(f".{Reference.CALL}") if is_forwarded else option
            receiver, _, name = named.rpartition(".")
            for answer in looked_up(graph, unit, place, receiver, name)[1]:
                yield from answer


def _overridable(value: Value) -> Definition | Foreign | None:
    if isinstance(value, Instance):
        return None if value.exact else value.type
    if isinstance(value, Foreign) and value.type_name and not value.exact:
        return Foreign(value.type_name)
    return None


def _may_have_more(graph: Graph, value: Value, name: str, calling: bool) -> bool:
    """Return whether a value may have unseen members, as a decorated function or a mixin may.

    A base from outside the project explains a missing member well enough.
    """
    if isinstance(value, Instance):
        return not has_foreign_base(graph, value.type)
    if isinstance(value, Definition):
        return value.is_callable
    if isinstance(value, Tuple):  # a struct that has no name still lists its fields
        return name not in value.names or calling
    return value is None or isinstance(value, LibraryResult)


def certainty_of(graph: Graph, link: Link, name: str, target: Definition) -> Certainty | None:
    """Return how surely a reference to `name` means a definition, or None if it does not."""
    if target in link.exact:
        return "exact"
    if target in link.likely:
        return "likely"
    own = target.symbol.name
    if name != own and not (target.unit.rules.ignore_case and name.lower() == own.lower()):
        return None
    if target.unit.rules.separate_fields and _is_other_member(link, target):
        return None
    named = [method for method in (*link.exact, *link.likely) if method.is_callable]
    is_other_overload = (
        named
        and target.unit.rules.overloads
        and not any(
            target.key != method.key and has_same_parameters(graph, target, method)
            for method in named
        )
    )
    is_namesake = any(
        target.symbol.is_static != other.symbol.is_static for other in named or link.exact
    )
    if not (is_other_overload or is_namesake) and any(
        overrides(graph, target, base) for base in link.through
    ):
        return "likely"
    return "possible" if link.is_open and not link.likely else None


def _is_other_member(link: Link, target: Definition) -> bool:
    """Return whether a call meets a field of its name, or the reading of a field a method."""
    if link.is_call:
        return target.symbol.kind in ("field", "constant")
    return target.is_callable and any(named.is_value for named in link.exact)
