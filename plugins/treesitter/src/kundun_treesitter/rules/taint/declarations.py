"""What a language pack declares: sources, sinks and sanitisers.

Patterns are matched against an expression's spellings. A spelling is a chain of names and literal
keys with dots between them, without arguments: `$r->query->get('a')` is `$r.query.get`, and
`req["body"]` is `req.body`. The first argument of a plain function reads as a key, so `input("a")`
is `input.a`. The first name is also spelled as its declared type, as what it was imported as, and
as the value that it was given.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import attrs

from kundun_treesitter.nodes import Node
from kundun_treesitter.rules.taint.syntax import Parameter

# Each is named after its fault.
SQL = "SQL injection"
SHELL = "command injection"
PATH = "path traversal"
HTML = "XSS"
CODE = "code injection"
UPLOAD = "unrestricted upload"
RECEIVER = "<receiver>"  # in place of an argument
REQUEST = "request"  # the spelling of a parameter that `Taint.is_request` accepts


class Sink(NamedTuple):
    """Calls that act on a value. Request data there is always a finding.

    names:     of the functions, with spaces between. One that ends in `=` is a property.
    on:        a pattern for the receiver. The empty text stands for none.
    arguments: the positions or keywords of the values. None stands for all.
    distrusts: what else is a finding: `all` but constants, `any` variable, or one in a `built`
               value, which spares a parameter that is passed on as it came. With `text`, request
               data is one only if it is joined with text, since the name has other uses too.
    when:      any further test of the call.
    """

    fault: str
    names: str
    on: str = ".*"
    arguments: Sequence[int | str] | None = (0,)
    distrusts: Literal["all", "any", "built", "request", "text"] = "request"
    when: Callable[[Node], object] = bool


class Use(NamedTuple):
    """A place where a value reaches a sink."""

    node: Node
    value: Node
    sink: Sink


@attrs.frozen(kw_only=True, eq=False)
class Taint:
    """A language's sources, sinks and sanitisers.

    sources:     a pattern for what a client chooses. Whatever is taken from that is chosen too.
    hints:       a pattern that is found in the text of every file that has a source.
    doubtful:    a pattern for what a client may choose, or what a framework may have checked.
    trusted:     a pattern for settings, safe calls and the parts of a source that the server fills.
    is_request:  whether a parameter is the request, under any name.
    is_input:    whether a framework fills a parameter, or these fields of it, from the request.
    may_be_input: whether it may do so, by a route that is declared elsewhere.
    is_segment:  whether such a parameter is one segment of a URL, which holds no slash.
    sanitisers:  by fault, a pattern that is searched for in the name of a call. Conversions to
                 numbers and names such as `sanitize` need no mention.
    carriers:    further functions whose result holds the text of their arguments.
    binds:       functions that take interpolated SQL and bind its values themselves.
    escapes_markup: whether the framework escapes any text that is not marked as safe.
    statements:  finds the sinks that are no calls, such as `echo`.
    marks:       by fault, a pattern that is found in every file with such a statement.
    after_a_name: a pattern for what follows the name of a sink where it is used or imported.
    imports:     returns what a file's imported names stand for.
    has_free_variables: whether a name that the file never binds may be input, as in a script.
    distrusts_variables_in_sql: whether any variable in SQL is a finding, or only request data.
    """

    sources: str
    hints: str = ""
    sinks: Sequence[Sink]
    doubtful: str = "(?!)"
    trusted: str = "(?!)"
    is_request: Callable[[Parameter], bool] = lambda parameter: False
    is_input: Callable[[Parameter, tuple[str, ...]], bool] = lambda parameter, fields: False
    may_be_input: Callable[[Parameter], bool] = lambda parameter: False
    is_segment: Callable[[Parameter], bool] = lambda parameter: False
    sanitisers: Mapping[str, str] = attrs.Factory(dict)
    carriers: str = ""
    binds: str = ""
    escapes_markup: bool = False
    statements: Callable[[Node], Iterable[Use]] = lambda root: ()
    marks: Mapping[str, str] = attrs.Factory(dict)
    after_a_name: str = r"\s*(?:[(<)]|\+?=|as\b|\?\.\()"
    imports: Callable[[Node], Mapping[str, str]] = lambda root: {}
    has_free_variables: bool = False
    distrusts_variables_in_sql: bool = True
