"""The values of names and of modules' exports."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kundun.api import Reference, forms
from kundun_graph.application.value_facts import defined, unnamed_export
from kundun_graph.application.values.evaluated import Evaluated, Scope
from kundun_graph.resolution.graph import units_of
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.links import definitions_in, looked_up
from kundun_graph.resolution.members import members
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Binding, Meaning, Module, only_definitions


def named(name: forms.Named, scope: Scope) -> Evaluated:
    graph, unit = scope.graph, scope.unit
    owner = unit.owner_at(name.line)
    if name.name in forms.OWN_OBJECT:
        while owner and not owner.is_type:
            owner = holder_of(graph, owner)
        return scope.this or (Evaluated(owner, scope) if owner else scope.unknown(name.name))
    place = name.name, name.line
    if owner and not owner.is_value and (owner.symbol.name, owner.symbol.start_line) == place:
        return Evaluated(owner, scope)
    for taken in unit.aliases.get(name.name, ()):
        if taken.member == Reference.DEFAULT and (units := units_of(graph, unit, taken.module)):
            return of_module(Module(taken.module, unit, units), taken.member, scope)
    _, answers = looked_up(graph, unit, owner, "", name.name)
    found = meant([meaning for answer in answers for meaning in answer], name.name, scope)
    return found or Evaluated(Module(name.name, unit), scope)


def meant(meanings: Iterable[Meaning], name: str, scope: Scope) -> Evaluated:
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
            return scope.of_file(meaning.unit).evaluate(alias)
    found = definitions_in(scope.graph, meanings)
    if not found:
        module = next((meaning for meaning in meanings if isinstance(meaning, Module)), None)
        if module and _is_script(module):
            return whole_module(module, scope)
        return Evaluated(module, scope) if module or not meanings else scope.unknown(name)
    definition = found[0]
    if not definition.is_value:
        return Evaluated(definition, scope)
    if len({one.unit for one in found}) > 1:
        return scope.unknown(name)
    if (value := defined(scope.graph, definition).value) is None:
        return Evaluated(definition, scope)
    return scope.within(definition)._replace(this=scope.this).evaluate(value)


def _as_default(binding: Binding, scope: Scope) -> Evaluated:
    """Return a default export from the tree, since the index has only the names in it."""
    is_default = binding.expression == binding.unit.facts.bindings.get(Reference.DEFAULT)
    return _exported(binding.unit, Reference.DEFAULT, scope) if is_default else scope.absent()


def whole_module(module: Module, scope: Scope) -> Evaluated:
    """Return a module, or what `module.exports` puts in its place."""
    whole = _exported(module.units[0], forms.EXPORTS, scope) if _is_script(module) else None
    is_replaced = whole and not isinstance(whole.form, forms.Collection)
    return whole if whole and is_replaced else Evaluated(module, scope)


def of_module(module: Module, name: str, scope: Scope) -> Evaluated:
    """Return a member of one of the project's modules."""
    for unit in module.units if _is_script(module) else ():
        whole = _exported(unit, forms.EXPORTS, scope)
        if name == Reference.DEFAULT:
            found = _exported(unit, name, scope) or whole
        elif isinstance(whole.form, forms.Collection):
            found = whole.member(name)
        else:
            continue
        if found and found.is_known:
            return found
    return meant(members(scope.graph, module, name), name, scope)


def _exported(unit: Unit, name: str, scope: Scope) -> Evaluated:
    value = unnamed_export(scope.graph, unit, name)
    return scope.of_file(unit).evaluate(value)


def _is_script(module: Module) -> bool:
    """Return whether a module is one file that may export a value without a name."""
    rules = module.importer.rules
    return (
        len(module.units) == 1 and not rules.separator and rules.scope not in ("folder", "project")
    )
