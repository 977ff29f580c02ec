"""What a framework reads into ordinary code about its models' fields.

Every `files` is a regular expression that is searched for in a path, and every function is pure.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kundun.api import Document, Facts, File, Index, Location, Reference, Symbol


class NamedFields(NamedTuple):
    """Fields that strings and keywords name, as in `order_by("title")`.

    read:     returns a file's references to the names that a pattern matches. It may return others
              too, and need not give their `owner`. The call graph resolves them as any others.
    is_field: whether a definition can be named so. Other names are not looked for, columns aside.
    field_of: returns the field that a name stands for, as `author_id` does for `author`.
    """

    files: str
    read: Callable[[Document, Facts, str], Iterable[Reference]]
    is_field: Callable[[Symbol], bool] = lambda symbol: False
    field_of: Callable[[str], str] = str


class Relations(NamedTuple):
    """Fields that hold other models.

    types:   is searched for in a definition's `type`, for those that may be relations.
    type_of: returns an expression for what such a one holds, given its source.
    models:  returns the classes that a head `?name` of such an expression stands for in a file.
    """

    types: str
    type_of: Callable[[Symbol, str], str | None]
    models: Callable[[Index, File, str], Iterable[Location]]


class Column(NamedTuple):
    """A line of a migration or a schema that names a column."""

    table: str
    name: str
    line: int


class Schema(NamedTuple):
    """Columns that are fields of a model, though its class does not declare them.

    models: is searched for in the paths of the files that may hold models.
    table:  finds in a class the table that it states, as its first group. Without one, the
            table is named after the class.
    """

    files: str
    read: Callable[[Document], Iterable[Column]]
    models: str
    table: str


Implied = NamedFields | Relations | Schema
COLUMN = "<column>"
"""The `signature` of the field that stands for a column. It lies on its class's first line."""


def column_names(symbol: Symbol) -> list[str]:
    """The `generates` of a framework that has a `Schema`."""
    return [symbol.name] if symbol.signature == COLUMN else []


def call_of(facts: Facts, name: str, line: int) -> Reference | None:
    """Return a file's reference to what it calls in a line, which has the receiver."""
    return next((use for use in facts.references if use.line == line and use.name == name), None)
