"""What a file says about a value, before anything is known of other files.

Expressions are plain data: a file's text alone decides them, and msgspec can store them. A plain
string is one too. `kundun_treesitter.values.expression(node)` makes one from any node, with the
file's own variables already filled in, and the call graph turns it into a `Value`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from kundun.declarations.rules import Document
from kundun.values.facts import Symbol

CONSTRUCTORS = ("__init__", "constructor", "__construct", "initialize")
OWN_OBJECT = ("self", "cls", "this")


class Form(Struct, frozen=True, tag=True):
    """Any expression but a plain string. `line` and `offset`, in bytes, tell it from its equals."""

    line: int
    offset: int


class Unknown(Form, frozen=True):
    """What cannot be followed. `name` is a word for it."""

    name: str = ""


class Named(Form, frozen=True):
    """A name that the call graph must look up: an import, a field, a function or a type."""

    name: str


class Imported(Form, frozen=True):
    """The module that `require()` or `import()` loads."""

    module: str


class Member(Form, frozen=True):
    """`holder.name`, or `holder["name"]`.

    variable: the holder's name, if it is a variable whose value has been filled in.
    """

    holder: Expression
    name: str
    variable: str = ""

    @property
    def holder_name(self) -> str:
        return self.variable or getattr(self.holder, "name", "")


class Call(Form, frozen=True):
    """A call, a construction or an annotation.

    arguments: each with its keyword, which is empty for one that goes by position, or `SPREAD`.
    decorated: the definition that it stands on, if it is a decorator.
    """

    callee: Expression
    arguments: tuple[tuple[str, Expression], ...] = ()
    decorated: Expression | None = None


class Joined(Form, frozen=True):
    """Strings or lists, one after another: `+`, `+=`, or a template."""

    parts: tuple[Expression, ...]


class Collection(Form, frozen=True):
    """A list, an object or a dictionary. Its entries are as the arguments of a `Call`."""

    entries: tuple[tuple[str, Expression], ...] = ()


class Function(Form, frozen=True):
    """A function that is written in place. Its `line` and `offset` are those of its parameters.

    name: of the variable or the key that holds it, if one does.
    """

    result: Expression | None = None
    name: str = ""


class Parameter(Form, frozen=True):
    """A parameter. `line` and `offset` are those of its function, or of that function's name.

    function: is empty for an anonymous one.
    position: counts from 0. Or else it is `RECEIVER`, `DECORATED` or `KEYWORDS`.
    """

    function: str
    name: str
    position: int
    default: Expression | None = None
    declared_type: str = ""


class Each(Form, frozen=True):
    """The variable of a loop over a collection."""

    collection: Expression
    name: str


class Choice(Form, frozen=True):
    """One of several values: of a ternary, of several returns, or of assignments in branches."""

    options: tuple[Expression, ...]
    name: str = ""


class Fallback(Form, frozen=True):
    """`value ?? default`, also with `||` or `or`."""

    value: Expression
    default: Expression


Variable = Parameter | Each | Choice
Expression = (
    str
    | Unknown
    | Named
    | Imported
    | Member
    | Call
    | Joined
    | Collection
    | Function
    | Fallback
    | Variable
)
EXPORTS = "module.exports"
"""The name of the `Defined`, at line 0, for what a whole module is. A default export is one too."""
SPREAD = "*"
RECEIVER = -1
"""The position of the parameter that gets what an extension method is called on."""
DECORATED = -2
"""The position of the parameter of the inner function that a decorator's factory returns."""
KEYWORDS = -3
"""The position of a parameter that takes all other keywords, or all other arguments."""


class Defined(Struct, frozen=True):
    """What a file says about one of its definitions. `line` holds the name.

    value:     what a variable holds in the end, or what a function returns if that is one thing.
    assigned:  the members that a constructor sets.
    base_call: a constructor's call of its base's.
    """

    name: str
    line: int
    value: Expression | None = None
    annotations: tuple[Call, ...] = ()
    assigned: tuple[tuple[str, Expression], ...] = ()
    base_call: Call | None = None


class ValueReader(NamedTuple):
    """Reads, on demand, the files that evaluation leads to. `kundun_treesitter.values` makes one.

    files:       is searched for in a file's path.
    definitions: returns what a file says about some of its symbols.
    calls:       returns a file's calls of a name, decorators included.
    """

    files: str
    definitions: Callable[[Document, Sequence[Symbol]], Iterable[Defined]]
    calls: Callable[[Document, str], Iterable[Call]]


def joined(*parts: Expression) -> Expression:
    """Return the expression for some strings, one after another."""
    texts = [part for part in parts if isinstance(part, str)]
    return "".join(texts) if len(texts) == len(parts) else Joined(0, 0, parts)


def variables_in(*expressions: object) -> Iterator[Variable]:
    """Yield the parameters, loop variables and choices on which some expressions depend."""
    pending, seen = [*expressions], set()
    while pending:
        part = pending.pop()
        if id(part) in seen:  # a variable's expression is shared by all its uses
            continue
        seen.add(id(part))
        if isinstance(part, Parameter | Each):
            yield part
        elif isinstance(part, Choice):
            yield part
            pending += part.options
        elif isinstance(part, Fallback):
            pending += (part.value, part.default)
        elif isinstance(part, Member):
            pending.append(part.holder)
        elif isinstance(part, Joined):
            pending += part.parts
        elif isinstance(part, Call):
            pending += (part.callee, *(value for _, value in part.arguments))
        elif isinstance(part, Collection):
            pending += (value for _, value in part.entries)
