"""Build the expressions that `kundun.values.facts` describes."""

import re
from collections.abc import Iterable

from kundun.api import Reference

SELF, SUPER, ROOT = Reference.SELF, Reference.SUPER, Reference.ROOT
UNKNOWN, BUILTIN = Reference.UNKNOWN, Reference.BUILTIN
CALL, INSTANCE, MANY, ITEM = Reference.CALL, Reference.INSTANCE, Reference.MANY, Reference.ITEM
EACH, OF, MAP, TUPLE = Reference.EACH, Reference.OF, Reference.MAP, Reference.TUPLE
AT, FUNCTION, CALLBACK = Reference.AT, Reference.FUNCTION, Reference.CALLBACK
CLASS, ARGUMENT, KEYWORD = Reference.CLASS, Reference.ARGUMENT, Reference.KEYWORD
KEYS, IMPLIED = Reference.KEYS, Reference.IMPLIED

MAX_ALTERNATIVES = 4
MAX_CHARACTERS = 1_500
MAX_ARGUMENT_CHARACTERS = 200
SEPARATOR = re.compile(r"\s*(?:::|\\|\.)\s*")
TYPE_ARGUMENTS = re.compile(r"(?:::)?<[^<>]*>")
MAX_NESTED_ARGUMENTS = 8


def follow(expression: str, steps: str) -> str:
    """Return an expression with more steps, or `UNKNOWN` if it grows too long."""
    if len(expression) > MAX_CHARACTERS:
        return UNKNOWN
    if "|" in expression:
        expression = expression.replace("|", f".{steps}|")
    return f"{expression}.{steps}"


def either(*expressions: str) -> str:
    """Return an expression for any one of these. Only the last few are kept."""
    options = dict.fromkeys(
        option for expression in expressions if expression for option in expression.split("|")
    )
    return "|".join(list(options)[-MAX_ALTERNATIVES:])


def with_arguments(step: str, arguments: Iterable[str]) -> str:
    """Return a step such as `CALL` or `OF` with arguments. One that is too long is `UNKNOWN`."""
    listed = ",".join(
        argument.replace(".", "·").replace("|", "¦")
        if 0 < len(argument) <= MAX_ARGUMENT_CHARACTERS
        else UNKNOWN
        for argument in arguments
    )
    if step == CALL:
        return f"({listed})" if listed else Reference.BARE_CALL
    return f"{step[:-1]}:{listed}>" if listed else step


def tuple_of(parts: Iterable[str]) -> str:
    """Return an expression for a tuple or, where the parts are `name=expression`, for a struct."""
    return f"{BUILTIN}.{with_arguments(TUPLE, parts)}"


def name_parts(text: str) -> list[str]:
    """Return the parts of a qualified name, without type arguments.

    A leading separator gives `ROOT`.
    """
    if "operator" not in text:  # its `<` opens nothing
        for _ in range(min(text.count("<"), MAX_NESTED_ARGUMENTS)):
            text = TYPE_ARGUMENTS.sub("", text)
    first, *rest = SEPARATOR.split(text.strip())
    return [first or ROOT, *rest]
