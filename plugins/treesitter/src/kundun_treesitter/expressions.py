"""Build the expressions that `kundun.values.facts` describes."""

import re

from kundun.api import Reference

SELF, SUPER, ROOT = Reference.SELF, Reference.SUPER, Reference.ROOT
UNKNOWN, BUILTIN = Reference.UNKNOWN, Reference.BUILTIN
CALL, INSTANCE, MANY, ITEM = Reference.CALL, Reference.INSTANCE, Reference.MANY, Reference.ITEM

MAX_ALTERNATIVES = 4
MAX_CHARACTERS = 300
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


def name_parts(text: str) -> list[str]:
    """Return the parts of a qualified name, without type arguments.

    A leading separator gives `ROOT`.
    """
    if "operator" not in text:  # its `<` opens nothing
        for _ in range(min(text.count("<"), MAX_NESTED_ARGUMENTS)):
            text = TYPE_ARGUMENTS.sub("", text)
    first, *rest = SEPARATOR.split(text.strip())
    return [first or ROOT, *rest]
