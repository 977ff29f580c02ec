"""What a call passes, and what it returns."""

from __future__ import annotations

import re

from kundun.api import forms
from kundun_graph.application.value_facts import defined
from kundun_graph.application.values.evaluated import OMITTED, Evaluated, Frame, Scope
from kundun_graph.resolution.units import Definition

PLACEHOLDER = re.compile(r"%[sdv]|\{(\w*)\}")
PATH_JOINS = re.compile(r"(?:node:|os\.|posix)?path(?:[./]posix)?\.[jJ]oin")
STRING_METHODS = ("format", "strip", "lstrip", "rstrip", "join")


def passed(parameter: forms.Parameter, call: Evaluated, scope: Scope) -> Evaluated:
    if parameter.position == forms.KEYWORDS:
        return call
    if parameter.position == forms.RECEIVER:
        found = call.receiver
    elif parameter.position == forms.DECORATED and isinstance(call.form, forms.Call):
        found = call.scope.evaluate(call.form.decorated)
    else:
        found = call.argument(parameter.name, parameter.position)
    if not found and parameter.default is not None:
        return scope._replace(depth=scope.depth + 1).evaluate(parameter.default)
    return found or Evaluated(OMITTED, scope)


def result_of(call: forms.Call, scope: Scope) -> Evaluated:
    if scope.results is None or scope.frames or scope.this or scope.depth:
        return _result(Evaluated(call, scope))
    if id(call) not in scope.results:  # the call is kept too, or another could get its `id`
        scope.results[id(call)] = call, _result(Evaluated(call, scope))
    _, result = scope.results[id(call)]
    return result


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
    return scope.unknown(callee.name) if result is None else inner.evaluate(result)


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
