"""Choose among the functions of one name by a call's arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import FormalParameter, Reference
from kundun_graph.resolution.expressions import Argument
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.hierarchy import bounded, derives_from, holder_of, lineage
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Foreign, Function, Instance, Many, Value, Values

# How well an argument suits a parameter
SAME, CONVERTIBLE, UNDECIDED, UNSUITED = 2.0, 1.0, 0.0, -1.0
BASIC_TYPES = {
    "text": r"[sS]tring|CharSequence|str|string_view",
    "character": r"[cC]har|Character",
    "boolean": r"[bB]ool(?:ean)?",
    "number": r"(?i:u?(?:int(?:eger|\d+(?:_t)?)?|long|short)|s?byte|float|double|decimal)|size_t",
    "null": "null",
}
BASIC_TYPE = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in BASIC_TYPES.items()))

Overload = tuple[Definition, ...]
"""One function, which may have a prototype beside its definition."""


class Call(NamedTuple):
    """A call's place and arguments. An extension method's receiver is not among them."""

    unit: Unit
    owner: Definition | None
    arguments: tuple[Argument, ...] | None = None
    is_extension: bool = False

    def values(self, graph: Graph, argument: Argument) -> Values:
        return graph.evaluate(self.unit, self.owner, argument.expression) or (None,)

    def parameters_of(self, callee: Definition) -> tuple[FormalParameter, ...]:
        stated = callee.symbol.parameters or ()
        is_receiver = stated and stated[0].passing == "receiver"
        is_passed = callee.symbol.extends and not self.is_extension
        return stated[1:] if is_receiver and not is_passed else stated

    def paired(self, callee: Definition) -> list[tuple[Argument, FormalParameter | None]]:
        """Return each argument with the parameter that takes it."""
        parameters = self.parameters_of(callee)
        by_name = {parameter.name: parameter for parameter in parameters}
        rest = next((parameter for parameter in parameters if parameter.is_rest), None)
        return [
            (argument, by_name.get(argument.label))
            if argument.label
            else (argument, parameters[position] if position < len(parameters) else rest)
            for position, argument in enumerate(self.arguments or ())
        ]

    def fits(self, callee: Definition) -> bool:
        """Return whether the number and the labels of the arguments suit a function."""
        if self.arguments is None or callee.symbol.parameters is None:
            return True
        required = sum(not parameter.is_optional for parameter in self.parameters_of(callee))
        needs_labels = callee.unit.rules.needs_labels
        return len(self.arguments) >= required and all(
            taker and not (needs_labels and _lacks_label(argument, taker))
            for argument, taker in self.paired(callee)
        )


def _lacks_label(argument: Argument, parameter: FormalParameter) -> bool:
    is_lambda = argument.expression.endswith(Reference.FUNCTION)  # one that trails has none
    return not (argument.label or parameter.name == "_" or parameter.is_rest or is_lambda)


def chosen(graph: Graph, call: Call, candidates: Sequence[Definition]) -> list[Overload]:
    """Return the overloads that a call may mean: one if its arguments settle it, none if none fits.

    `candidates` has a subtype's methods before its ancestors'.
    """
    overloads = [
        group for group in _grouped(graph, tuple(candidates)) if any(map(call.fits, group))
    ]
    if len(overloads) < 2 or call.arguments is None:
        return overloads
    ratings = [_rating(graph, call, next(filter(call.fits, group))) for group in overloads]
    fewest = min(rating.scores.count(UNSUITED) for rating in ratings)
    return [
        group
        for group, rating in zip(overloads, ratings, strict=True)
        if rating.scores.count(UNSUITED) == fewest
        and not any(other.beats(rating) for other in ratings)
    ]


@cached
def _grouped(graph: Graph, candidates: tuple[Definition, ...]) -> tuple[Overload, ...]:
    """Join prototypes with their definitions, and leave out the methods that are overridden."""
    groups: list[list[Definition]] = []
    for candidate in candidates:
        twins = [group for group in groups if has_same_parameters(graph, group[0], candidate)]
        holder = holder_of(graph, candidate)
        for group in twins:
            own = holder_of(graph, group[0])
            if group[0].key == candidate.key or (own and holder and own.key == holder.key):
                group.append(candidate)
                break
            if own and holder and derives_from(graph, own, holder):
                break
        else:
            groups.append([candidate])
    return tuple(map(tuple, groups))


def has_same_parameters(graph: Graph, method: Definition, other: Definition) -> bool:
    """Return whether two functions take the same types. An ancestor's type parameter is any."""
    own, others = method.symbol.parameters, other.symbol.parameters
    if own is None or others is None:
        return True
    if method.unit.rules.needs_labels and [p.name for p in own] != [p.name for p in others]:
        return False
    holder = holder_of(graph, other) if method.key != other.key else None
    generic = (*other.symbol.type_parameters, *holder.symbol.type_parameters) if holder else ()
    variables = {parameter.name for parameter in generic}
    return len(own) == len(others) and all(
        first.spelling.lower() == second.spelling.lower()
        or not variables.isdisjoint(re.findall(r"\w+", second.spelling))
        for first, second in zip(own, others, strict=True)
    )


class _Rating(NamedTuple):
    """A score for each argument, and the parameter's type where nothing is known of it.

    defaults: how many parameters are left to their defaults. The fewest break a tie.
    """

    scores: list[float]
    undecided: list[str]
    defaults: int

    def beats(self, other: _Rating) -> bool:
        is_as_good = all(own >= rival for own, rival in zip(self.scores, other.scores, strict=True))
        is_better = self.scores != other.scores or self.defaults < other.defaults
        return is_as_good and is_better and self.undecided == other.undecided


def _rating(graph: Graph, call: Call, callee: Definition) -> _Rating:
    scores, undecided = [], []
    for argument, parameter in call.paired(callee):
        given = bounded(graph, call.values(graph, argument))
        if parameter is None or None in given:
            undecided.append(parameter.spelling if parameter else "")
            scores.append(UNDECIDED)
            continue
        wanted = graph.evaluate(callee.unit, callee, parameter.type) or (None,)
        if parameter.spelling == "char*":
            wanted = (Foreign("string"),)
        scores.append(max(_suits(graph, value, taken) for value in given for taken in wanted))
        if parameter.is_rest:  # it takes single values too, but less readily than a plain one
            items = [item for taken in wanted if isinstance(taken, Many) for item in taken.items]
            single = (_suits(graph, value, item) for value in given for item in items or [None])
            scores[-1] = max(scores[-1], *(score - (0.5 if score > 0 else 0) for score in single))
    return _Rating(scores, undecided, len(call.parameters_of(callee)) - len(scores))


def _suits(graph: Graph, given: Value, wanted: Value) -> float:
    kinds = _basic_kind(given), _basic_kind(wanted)
    if kinds[0] == "null":
        return UNSUITED if kinds[1] not in (None, "text") else UNDECIDED
    if isinstance(given, Instance) and isinstance(wanted, Instance | Foreign):
        return _suits_as_subtype(graph, given.type, wanted)
    if isinstance(given, Foreign) and isinstance(wanted, Foreign):
        if given.type_name.lower() == wanted.type_name.lower() != "":
            return SAME
        if all(kinds):
            converts = kinds[0] == kinds[1] or kinds == ("character", "number")
            return CONVERTIBLE if converts else UNSUITED
        is_named = given.type_name and wanted.type_name
        return UNSUITED if is_named and any(kinds) else UNDECIDED
    if isinstance(given, Many | Function) and type(given) is type(wanted):
        return CONVERTIBLE
    if isinstance(given, Many | Function):
        is_class = isinstance(wanted, Instance) and wanted.type.symbol.kind in ("class", "enum")
        return UNSUITED if kinds[1] or is_class else UNDECIDED
    is_library_type = isinstance(given, Foreign) and given.type_name
    if (kinds[0] and isinstance(wanted, Many | Function)) or (
        is_library_type and isinstance(wanted, Instance) and not _converts(wanted.type)
    ):
        return UNSUITED
    return UNDECIDED


def _suits_as_subtype(graph: Graph, given: Definition, wanted: Instance | Foreign) -> float:
    """Score an instance of the project's type. A nearer ancestor suits it better."""
    ancestors = lineage(graph, given)
    names = [base.key if isinstance(base, Definition) else base.type_name for base in ancestors]
    name = wanted.type.key if isinstance(wanted, Instance) else wanted.type_name
    if name in names:
        return CONVERTIBLE + (SAME - CONVERTIBLE) / (1 + names.index(name))
    if isinstance(wanted, Instance):
        return UNDECIDED if _converts(wanted.type) else UNSUITED
    may_inherit = any(isinstance(base, Foreign) for base in ancestors) and not _basic_kind(wanted)
    return UNDECIDED if may_inherit else UNSUITED


def _converts(wanted: Definition) -> bool:
    """Return whether a type may take values of others, as an alias or by a conversion operator."""
    conversion = f"{wanted.name}.operator {wanted.symbol.name}"
    return wanted.symbol.kind == "type" or conversion in wanted.unit.by_name


def _basic_kind(value: Value) -> str | None:
    match = BASIC_TYPE.fullmatch(value.type_name) if isinstance(value, Foreign) else None
    return match.lastgroup if match else None
