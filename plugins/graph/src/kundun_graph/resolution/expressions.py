"""Parse the expressions that `kundun.values.facts` describes."""

import re
from functools import lru_cache
from typing import NamedTuple

from kundun.api import Reference

MEMBER = "member"
BRACKET_OR_SEPARATOR = re.compile(r"[<(>),·¦]")
MARKER = re.compile(r"(<[a-z]+)(?::(.*))?>")
UNQUOTED = {"·": ".", "¦": "|"}


class Argument(NamedTuple):
    label: str
    expression: str


class Callback(NamedTuple):
    """An argument's position, and that of its own parameter. With none, the argument is meant."""

    argument: int
    parameter: int | None = None


class Step(NamedTuple):
    """One step. Calling a member is one, since the arguments choose among its overloads.

    kind:      `MEMBER`, or one of the steps of `Reference`.
    arguments: None where a call's were not recorded.
    callback:  what the call passes to this, or expects of it, is wanted and not its result.
    """

    kind: str
    name: str = ""
    is_call: bool = False
    arguments: tuple[Argument, ...] | None = None
    type_arguments: tuple[Argument, ...] = ()
    callback: Callback | None = None


@lru_cache(maxsize=20_000)
def steps_of(chain: str) -> tuple[Step, ...]:
    """Return the steps of one alternative. The first is its head, as a `MEMBER`."""
    head, *rest = chain.split(".")
    steps = [Step(MEMBER, head)]
    type_arguments: tuple[Argument, ...] = ()
    for step in map(_step, rest):
        last = steps[-1]
        if step.kind == Reference.OF:
            type_arguments = step.arguments or ()
            continue
        if step.kind in (Reference.CALLBACK, Reference.ARGUMENT):
            positions = (int(number.expression) for number in step.arguments or ())
            steps[-1] = last._replace(callback=Callback(*positions))
        elif step.is_call and last.kind == MEMBER and not last.is_call:
            steps[-1] = Step(MEMBER, last.name, True, step.arguments, type_arguments)
        else:
            steps.append(step._replace(type_arguments=type_arguments))
        type_arguments = ()
    return tuple(steps)


def _step(text: str) -> Step:
    if text in (Reference.CALL, Reference.BARE_CALL):
        return Step(Reference.CALL, "", True, None if text == Reference.CALL else ())
    if text[:1] == "(" and text[-1] == ")":
        return Step(Reference.CALL, "", True, _arguments(text[1:-1]))
    if marker := MARKER.fullmatch(text):
        return Step(f"{marker[1]}>", arguments=_arguments(marker[2]) if marker[2] else ())
    return Step(MEMBER, text)


def _arguments(text: str) -> tuple[Argument, ...]:
    found, current, start, depth = [], "", 0, 0
    for mark in BRACKET_OR_SEPARATOR.finditer(text):
        sign = mark[0]
        if sign in "<(":
            depth += 1
        elif sign in ">)":
            depth -= 1
        elif depth <= 0:
            current, start = current + text[start : mark.start()], mark.end()
            if sign == ",":
                found.append(argument_of(current))
                current = ""
            else:
                current += UNQUOTED[sign]
    return (*found, argument_of(current + text[start:]))


def argument_of(text: str) -> Argument:
    label, is_labelled, expression = text.partition("=")
    return (
        Argument(label, expression) if is_labelled and label.isidentifier() else Argument("", text)
    )
