"""Expand what depends on a parameter, a loop or a choice: once for each call, item or option."""

from collections.abc import Iterator, Sequence
from itertools import islice

from kundun.api import Reference, forms
from kundun_graph.application.value_facts import calls_named
from kundun_graph.application.values.evaluated import Evaluated, Frame, Scope, function_at, key_of
from kundun_graph.application.values.scopes import FileScope
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.incoming import importers_of, sites_of
from kundun_graph.resolution.units import FOLDER_STEMS, Definition, Unit

MAX_NESTING = 6
MAX_SCOPES = 2_000
Place = tuple[Unit, int]
Calls = frozenset[tuple[Place, Place]]
"""Functions, each with a call of it."""


def scopes_for(expressions: Sequence[object], scope: Scope, nesting: int = 0) -> list[Scope]:
    """Return the scopes in which some expressions hold, with their variables bound.

    A variable that nothing binds stays unknown, as do all of one that would give too many scopes.
    """
    variables = [one for one in forms.variables_in(*expressions) if not scope.bound(one)]
    variables.sort(key=lambda one: isinstance(one, forms.Choice))
    for variable in variables if nesting < MAX_NESTING else ():
        alike = [other for other in variables if key_of(other) == key_of(variable)]
        found = (
            inner
            for bound in _bindings(alike, scope, nesting + 1)
            for inner in scopes_for(expressions, bound, nesting + 1)
        )
        if scopes := list(islice(found, MAX_SCOPES + 1)):
            return scopes if len(scopes) <= MAX_SCOPES else [scope]
    return [scope]


def _bindings(variables: list[forms.Variable], scope: Scope, nesting: int) -> Iterator[Scope]:
    first, key = variables[0], key_of(variables[0])
    if isinstance(first, forms.Choice):
        for option in () if scope.evaluate(first).is_list else first.options:
            for outer in scopes_for([option], scope, nesting):
                yield outer._replace(frames=(*outer.frames, Frame(key, outer.evaluate(option))))
        return
    if isinstance(first, forms.Each):
        for outer in scopes_for([first.collection], scope, nesting):
            collection = outer.evaluate(first.collection)
            for item in collection.items if collection.is_list else ():
                yield outer._replace(frames=(*outer.frames, Frame(key, item)))
        return
    if not (function := function_at(scope.unit, first.line, first.function)):
        return
    for call in calls_of(scope.graph, function):
        trial = scope._replace(frames=(Frame(key, call), *scope.frames))
        needed = [trial.evaluate(variable).form for variable in variables]
        for outer in scopes_for(needed, call.scope, nesting):
            yield scope._replace(frames=(Frame(key, Evaluated(call.form, outer)), *scope.frames))


@cached
def calls_of(graph: Graph, function: Definition) -> tuple[Evaluated, ...]:
    """Return the calls of a function or a constructor that the resolver is fairly sure of.

    What tests pass to the application's functions does not count.
    """
    is_constructor = function.symbol.kind == "constructor" or function.symbol.name == "__init__"
    called = (is_constructor and holder_of(graph, function)) or function
    if Reference.DEFAULT in (called.symbol.name, *called.unit.holders.get(called.symbol.name, ())):
        return tuple(_calls_of_default(graph, called, function))
    sites = [site for site in sites_of(graph, called) if site.certainty != "possible"]
    places = dict.fromkeys((site.unit, site.line) for site in sites if site.owner is not function)
    counted = ((unit, line) for unit, line in places if _counts(unit, function))
    return tuple(call for unit, line in counted for call in _calls_at(graph, unit, line, called))


def _counts(caller: Unit, function: Definition) -> bool:
    return caller.file.role != "test" or function.unit.file.role == "test"


def _calls_of_default(
    graph: Graph, called: Definition, function: Definition
) -> Iterator[Evaluated]:
    """Yield the calls of a default export. `sites_of` would read all that import any default."""
    units = [called.unit]
    for unit in units:  # it grows, by the importers of each file that passes the export on
        is_barrel = unit.file.path.rpartition("/")[2].partition(".")[0] in FOLDER_STEMS
        if unit is called.unit or (is_barrel and not unit.definitions):
            units += {
                site.unit: None for site in importers_of(graph, unit) if site.unit not in units
            }
        names = {called.symbol.name, *unit.aliases} if _counts(unit, function) else set()
        for name in sorted(name for name in names if unit.references_to(name)):
            if FileScope(graph, unit).evaluate(forms.Named(0, 0, name)).definition is called:
                calls = (
                    call
                    for call in calls_named(graph, unit, name)
                    if unit.owner_at(call.line) is not function
                )
                yield from (Evaluated(call, FileScope(graph, unit)) for call in calls)


def _calls_at(graph: Graph, unit: Unit, line: int, called: Definition) -> list[Evaluated]:
    """Return a line's calls of a definition, by its own name or by one that it is imported as."""

    def calls(name: str) -> list[Evaluated]:
        found = (call for call in calls_named(graph, unit, name) if call.line == line)
        return [Evaluated(call, FileScope(graph, unit)) for call in found]

    if own := calls(called.symbol.name):
        return own
    aliases = (
        alias
        for alias in unit.aliases
        if any(use.line == line for use in unit.references_to(alias))
    )
    return [call for alias in aliases for call in calls(alias) if call.callee.definition is called]


def calls_in(scope: Scope) -> Iterator[tuple[Place, Place]]:
    """Yield the functions whose parameters a scope binds, each with its call."""
    for key, call in scope.frames:
        if key > 0 and isinstance(call.form, forms.Call):
            yield (scope.unit, key), (call.scope.unit, call.form.offset)
            yield from calls_in(call.scope)


def are_compatible(ours: Calls, theirs: Calls) -> bool:
    """Return whether two declarations can come from the same call of each helper that both need."""
    shared = {function for function, _ in ours} & {function for function, _ in theirs}
    return shared <= {function for function, _ in ours & theirs}


def outermost_call(expressions: Sequence[object], scope: Scope) -> Evaluated | None:
    """Return the call that gives some expressions the values of their parameters."""
    for variable in forms.variables_in(*expressions):
        if isinstance(variable, forms.Parameter) and (call := scope.bound(variable)):
            return outermost_call([call.form], call.scope) or call
    return None
