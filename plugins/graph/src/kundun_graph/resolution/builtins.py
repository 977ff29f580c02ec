"""The elements and members of built-in collections and tuples, and what libraries give."""

from collections.abc import Iterable

from kundun.api import Resolver
from kundun_graph.resolution.expressions import Step
from kundun_graph.resolution.generics import substituted
from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import (
    Foreign,
    Instance,
    LibraryResult,
    Many,
    Tuple,
    TypeVariable,
    Value,
    Values,
    distinct,
)

MAX_GIVEN = 6
# What the languages call the parts of a pair
PART_NAMES = (
    {"0", "first", "key", "Key", "getKey", "Item1"},
    {"1", "second", "value", "Value", "getValue", "Item2"},
    {"2", "third", "Item3"},
)


def looped_over(rules: Resolver, collection: Many) -> Values:
    if collection.keys and rules.map_loops == "entries":
        return (Tuple((collection.keys, collection.items)),)
    return collection.keys if collection.keys and rules.map_loops == "keys" else collection.items


def collection_member(rules: Resolver, collection: Many, step: Step) -> Values:
    """Return what a method or a property of a collection gives, or passes to a callback."""
    name, items, keys = step.name, collection.items, collection.keys
    if step.callback and step.callback.parameter is None:
        is_element = name in rules.adding_methods and (step.callback.argument or not keys)
        return items if is_element else (None,)
    if step.callback:
        if name in rules.folding_methods:
            return items if step.callback.parameter == 1 else (None,)
        if name not in rules.callback_methods:
            return (None,)
        if keys:  # the languages differ in what they pass
            return (library_result([collection]),)
        return items if step.callback.parameter == 0 else (None,)
    if name in rules.entry_methods:
        return (Many((Tuple((keys or (Foreign(""),), items)),)),)
    if name in rules.key_methods:
        return (Many(keys or (None,)),)
    if name in rules.item_methods:
        return (*items, *looped_over(rules, collection)) if keys else items
    if name in rules.collection_methods:
        return (Many(items) if name.lower().startswith("values") else collection,)
    return (None,)


def tuple_member(whole: Tuple, name: str) -> Values:
    if name in whole.names:
        return whole.parts[whole.names.index(name)]
    named = (part for part, names in zip(whole.parts, PART_NAMES, strict=False) if name in names)
    return (None,) if whole.names else next(named, (None,))


def part_at(value: Value, position: int) -> Values:
    """Return what unpacking gives at some position."""
    if isinstance(value, Tuple):
        return value.parts[position] if position < len(value.parts) else (None,)
    if isinstance(value, Many):
        return value.items
    return (value if isinstance(value, LibraryResult) else None,)


def as_collection(whole: Many | Tuple) -> Many:
    if isinstance(whole, Many):
        return whole
    return Many(distinct(value for part in whole.parts for value in part))


def library_result(given: Iterable[Value]) -> LibraryResult:
    """Return what a library gives back once it was handed some values or types."""
    own: list[Value] = []
    pending = list(given)
    for value in pending:  # it grows
        match value:
            case Instance() | TypeVariable():
                own.append(value)
            case Definition() if value.is_type:
                own.append(Instance(value, False))
            case Foreign(given=inner) | LibraryResult(given=inner) | Many(items=inner):
                pending += inner
    kept = tuple(dict.fromkeys(own))[:MAX_GIVEN]
    return LibraryResult(kept and substituted(kept, {}, 1))
