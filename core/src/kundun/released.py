"""Everything that is kept only because release 0.1 had it. New code uses none of this."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from operator import attrgetter
from typing import Any

from kundun.declarations.rules import Rule
from kundun.declarations.sections import Problem
from kundun.values.caller import Caller
from kundun.values.errors import KundunError


def deferred(name: str) -> Callable[..., Any]:
    """Return the function `package.module:function`, imported when it is first called."""

    def call(*arguments: object) -> Any:
        module, _, function = name.partition(":")
        return getattr(import_module(module), function)(*arguments)

    return call


def _accept_alias(cls: Any, alias: str, name: str) -> None:
    """Make `alias` work for `name`, as an attribute and as a keyword of the constructor."""
    method = "__new__" if issubclass(cls, tuple) else "__init__"
    construct = getattr(cls, method)

    @wraps(construct)
    def with_alias(*arguments: object, **keywords: object) -> Any:
        if alias in keywords:
            keywords[name] = keywords.pop(alias)
        return construct(*arguments, **keywords)

    setattr(cls, method, with_alias)
    setattr(cls, alias, property(attrgetter(name), lambda self, value: setattr(self, name, value)))


_accept_alias(Caller, "patience", "wait_limit")
_accept_alias(KundunError, "mend", "fix")
_accept_alias(Rule, "mend", "fix")
_accept_alias(Problem, "fix", "mend")  # its field keeps the old name, which is a reply key
