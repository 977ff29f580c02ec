"""Evaluate an expression, by the step that its form calls for."""

from __future__ import annotations

import re

from kundun.api import forms
from kundun_contracts.values import Value
from kundun_graph.application.values.evaluated import OMITTED, Evaluated, Scope, function_at
from kundun_graph.application.values.members import member_of, written_member
from kundun_graph.application.values.names import named, whole_module
from kundun_graph.application.values.results import passed, result_of
from kundun_graph.resolution.graph import units_of
from kundun_graph.resolution.values import Module

ENVIRONMENT = re.compile(r"(?:process\.env|os\.environ|os\.getenv|getenv|Deno\.env|Bun\.env)\b")
MAX_DEPTH = 16


class FileScope(Scope):
    """`FileScope(graph, unit)` is a file's top level, where evaluation begins."""

    __slots__ = ()

    def evaluate(self, given: forms.Expression | Value | None) -> Evaluated:
        """Go as far as the outermost form. Its parts are evaluated when they are asked for."""
        if isinstance(given, Value):
            assert isinstance(given, Evaluated)
            return given
        if self.depth > MAX_DEPTH:
            return self.unknown()
        if isinstance(given, forms.Named):
            return named(given, self)
        if isinstance(given, forms.Member):
            return written_member(self.evaluate(given.holder), given, self)
        if isinstance(given, forms.Imported):
            units = units_of(self.graph, self.unit, given.module)
            return whole_module(Module(given.module, self.unit, units), self)
        if isinstance(given, forms.Fallback):
            return _fallback(given, self)
        if isinstance(given, forms.Function):
            return Evaluated(function_at(self.unit, given.line, given.name) or given, self)
        if isinstance(given, forms.Call):
            return result_of(given, self)
        if isinstance(given, forms.Parameter) and (call := self.bound(given)):
            return passed(given, call, self)
        if isinstance(given, forms.Each | forms.Choice) and (item := self.bound(given)):
            return item
        return _any_of(given, self) if isinstance(given, forms.Choice) else Evaluated(given, self)

    def member(self, holder: Evaluated, name: str) -> Evaluated:
        return member_of(holder, name)

    def written_member(self, holder: Evaluated, member: forms.Member) -> Evaluated:
        return written_member(holder, member, self)


def _fallback(form: forms.Fallback, scope: Scope) -> Evaluated:
    """Return a value or its default. A setting of the environment is taken to be unset."""
    value = scope.evaluate(form.value)
    is_setting = ENVIRONMENT.match(value.origin) or value.receiver.name == "env"
    is_unset = not value or value.form == "" or value.form is OMITTED or is_setting
    return scope.evaluate(form.default) if is_unset else value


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
