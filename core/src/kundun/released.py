"""What release 0.1 offered to plugins and later releases replaced. It all keeps working."""

from collections.abc import Callable, Mapping
from functools import wraps
from importlib import import_module
from operator import attrgetter
from typing import Any

import msgspec

from kundun.declarations.records import Component, Problem
from kundun.declarations.rules import Rule
from kundun.index.schema import ORDINAL_BITS, file_id_of, id_range, ordinal_of
from kundun.values.caller import Caller
from kundun.values.contributions import R, Result
from kundun.values.errors import KundunError
from kundun.values.replies import to_reply

# The row-id arithmetic is replaced by `Index.chunk_id`, `Index.file_of_chunk` and `SymbolEntry`.
__all__ = [
    "ORDINAL_BITS",
    "deferred",
    "file_id_of",
    "id_range",
    "ordinal_of",
    "result_from_mapping",
    "result_type_of",
]


def deferred(name: str) -> Callable[..., Any]:
    """Return the function `package.module:function`, imported when it is first called."""

    def call(*arguments: object) -> Any:
        module, _, function = name.partition(":")
        return getattr(import_module(module), function)(*arguments)

    return call


def result_type_of(request: object) -> type[Result]:
    """Return the type of a request's contributions. Release 0.1's requests did not name one."""
    return getattr(request, "result_type", Result)


def result_from_mapping(result_type: type[R], mapping: Mapping[str, Any]) -> R:
    """Convert the reply keys that a section of release 0.1 returns. Unknown ones are `extra`."""
    reply = to_reply(mapping)
    known = set(result_type.__struct_encode_fields__) - {"extra"}
    fields = {key: reply.pop(key) for key in known & reply.keys()}
    # These two are named tuples, which msgspec reads from arrays alone.
    if isinstance(problems := fields.get("problems"), list):
        fields["problems"] = [[*Problem(**problem)] for problem in problems]
    if isinstance(components := fields.get("components"), dict):
        fields["components"] = {name: [*Component(**state)] for name, state in components.items()}
    return msgspec.convert(fields | {"extra": reply}, result_type)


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
