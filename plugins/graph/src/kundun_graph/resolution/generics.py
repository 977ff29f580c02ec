"""Infer type arguments, and put them in place of type parameters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import (
    Foreign,
    Function,
    Instance,
    LibraryResult,
    Many,
    Tuple,
    TypeVariable,
    Value,
    Values,
    distinct,
)

# A recursive generic, such as `Pair<T, T> twice()`, would double with every call.
MAX_NESTING = 4
MAX_NESTED_VALUES = 4

Substitution = Mapping[str, Values]


def substitution_for(generic: Definition, arguments: Sequence[Values]) -> dict[str, Values]:
    names = (parameter.name for parameter in generic.symbol.type_parameters)
    return {name: given for name, given in zip(names, arguments, strict=False) if any(given)}


def _inner(value: Value) -> tuple[Values, ...]:
    """Return the types that a value's own is made of."""
    match value:
        case Instance(arguments=inner) | Tuple(parts=inner):
            return inner
        case Foreign(given=given) | LibraryResult(given=given):
            return (given,)
        case Many():
            return value.items, value.keys
        case Function():
            return value.results, *value.parameters
    return ()


def _with_inner(value: Value, inner: tuple[Values, ...]) -> Value:
    match value:
        case Instance():
            return replace(value, arguments=inner)
        case Tuple():
            return replace(value, parts=inner)
        case Foreign() | LibraryResult():
            return replace(value, given=inner[0])
        case Many():
            return Many(*inner)
        case Function():
            return Function(inner[1:], inner[0])
    return value


def is_generic(values: Iterable[Value]) -> bool:
    return any(
        isinstance(value, TypeVariable) or any(map(is_generic, _inner(value))) for value in values
    )


def substituted(values: Iterable[Value], known: Substitution, depth: int = 0) -> Values:
    """Return values with the known type arguments in place, cut off below `MAX_NESTING`."""
    if depth > MAX_NESTING:
        return (None,)
    found: list[Value] = []
    for value in values:
        if isinstance(value, TypeVariable) and value.name in known:
            found += substituted(known[value.name], {}, depth)
        else:
            inner = (part and substituted(part, known, depth + 1) for part in _inner(value))
            found.append(_with_inner(value, tuple(inner)))
    return distinct(found[:MAX_NESTED_VALUES] if depth else found)


def inferred(declared: Values, given: Values) -> Iterator[tuple[str, Values]]:
    """Yield what each type parameter in a declared type is, where it is given such a value."""
    for pattern in declared:
        if isinstance(pattern, TypeVariable):
            if any(given):
                yield pattern.name, given
        elif isinstance(pattern, Function):  # a class that is passed as its constructor
            classes = (value for value in given if isinstance(value, Definition) and value.is_type)
            yield from inferred(pattern.results, tuple(Instance(kind, False) for kind in classes))
        for value in given:
            if _is_same_generic(pattern, value):
                for part, own in zip(_inner(pattern), _inner(value), strict=False):
                    yield from inferred(part, own)


def _is_same_generic(pattern: Value, value: Value) -> bool:
    if isinstance(pattern, Instance) and isinstance(value, Instance):
        return pattern.type.key == value.type.key
    return type(pattern) is type(value)
