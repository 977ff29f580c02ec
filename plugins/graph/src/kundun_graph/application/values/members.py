"""The values of members: of modules, collections and objects."""

from __future__ import annotations

from kundun.api import forms
from kundun_graph.application.value_facts import defined
from kundun_graph.application.values.evaluated import (
    OMITTED,
    Evaluated,
    Scope,
    constructor_of,
    outside,
)
from kundun_graph.application.values.names import meant, of_module
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.links import link_of
from kundun_graph.resolution.members import inherited, members
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Module, only_definitions


def written_member(holder: Evaluated, member: forms.Member, scope: Scope) -> Evaluated:
    """Return a member. Where its holder is unknown, the resolver may still know it by its type."""
    if member.name == "class" and holder.definition and holder.definition.is_type:
        return holder
    if not holder.is_known:
        linked = _resolved(scope.graph, scope.unit, member.name, member.line)
        if len(linked) == 1 and (found := meant(linked, member.name, scope)).definition:
            return found
    found = holder.member(member.name)
    if found or isinstance(holder.form, forms.Collection):
        return found
    return Evaluated(member, scope, holder)


@cached
def _resolved(graph: Graph, unit: Unit, name: str, line: int) -> tuple[Definition, ...]:
    seen = (reference for reference in unit.written(name) if reference.line == line)
    return tuple({found: None for one in seen for found in link_of(graph, unit, one).exact})


def member_of(value: Evaluated, name: str) -> Evaluated:
    form, scope = value.form, value.scope
    if isinstance(form, Module):
        if not form.units and form.importer.rules.scope != "project":
            inner = meant(members(scope.graph, form, name), name, scope)
            is_ours = inner and not inner.origin and inner.is_known
            return inner if is_ours else outside(f"{form.name}.{name}", scope)
        return of_module(form, name, scope)
    if isinstance(form, forms.Collection):
        return value.argument(int(name) if name.isdigit() else name)
    if form is OMITTED:
        return value
    is_literal = (
        isinstance(form, forms.Call) and value.own_type and not constructor_of(value.own_type, None)
    )
    if is_literal and (field := value.entries.get(name)):  # as a struct of Go's is made
        return scope.evaluate(field)
    if value.own_type and (found := _own_member(value, value.own_type, name)):
        return found
    if not value or value.definition or value.own_type:
        return scope.absent()
    assert isinstance(form, str | forms.Form)
    return Evaluated(forms.Member(value.line, 0, form, name), scope, value)


def _own_member(value: Evaluated, holder: Definition, name: str) -> Evaluated:
    graph = value.scope.graph
    found = inherited(graph, holder, name, 0) or members(graph, holder, name)
    is_method = any(one.symbol.kind == "method" for one in only_definitions(found))
    for _, constructor, scope in () if is_method else value.construction():
        assigned = dict(defined(graph, constructor).assigned) if constructor else {}
        if name in assigned:
            return scope.evaluate(assigned[name])
    this = Evaluated(value.form, value.scope._replace(depth=value.scope.depth + 1))
    return meant(found, name, this.scope._replace(this=this))
