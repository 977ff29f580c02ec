"""How a plugin declares a framework. `docs/frameworks.md` has a worked example.

A framework joins files by names. A file *provides* routes and names of some kind, such as views,
and *uses* others. Each file is read alone, when a question first needs it, and the call graph
joins the results by kind and name. Every pattern here is a regular expression.

Where a field is `Given`, a provider may put a string or any `Expression`, and the call graph
evaluates it across files. A declaration that depends on a parameter or on a loop's variable holds
once for each call of that function, or each item. The framework needs `readers` for that.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

import attrs

from kundun.api import Document, Facts, Index, Invocation, Reference, ReferenceKind, Symbol, forms
from kundun_contracts.implied import Implied
from kundun_contracts.links import Link
from kundun_contracts.values import Value

ANY_METHOD = "ANY"
ROUTE = "route"
"""The kind of a route's name."""
DOTTED_PATH = "dotted path"
"""The kind of a string that names a definition by its module, as `shop.views.cart` does."""
QUOTED = r"""["'](?P<name>[^"'\s]{1,300})["']"""
"""The pattern of a name in quotes."""
COMPUTED_PART = r"[$#]?\{[^{}\n]{0,80}\}|%s|\$\w+(?:->\w+)*"
Given = forms.Expression | Value
"""What a provider has read, or what `Framework.expand` has been given or has found."""


class Route(NamedTuple):
    """An HTTP route. In `path`, `${name}` stands for an unknown part. A list gives several.

    handler:   references to what may serve it. The first that names a function or a type counts.
               Empty where the handler is an anonymous function, which ends at `end_line`.
    router:    what it is registered on: an expression, or a reference to a variable.
    tentative: it may be a client's request instead, so it counts only if its handler is found,
               or its router `is_certain`.
    served_by: the handler as a value, where it may be a parameter. It takes `handler`'s place.
    methods:   a list of methods, or one, as a value. It takes `method`'s place.
    """

    method: str
    path: Given
    line: int
    handler: Sequence[Reference] = ()
    name: Given = ""
    router: Reference | Given | None = None
    end_line: int = 0
    tentative: bool = False
    served_by: Given | None = None
    methods: Given | None = None


class Router(NamedTuple):
    """A variable whose routes all get a prefix."""

    variable: Reference
    prefix: str
    name_prefix: str = ""


class Routing(NamedTuple):
    """What a router does to its routes, as `Framework.routing` finds from the router's origin.

    is_root:    it serves them by itself. Any other router's paths are partial until it is mounted.
    is_certain: it is surely a router, and no client.
    base:       the router that it is a group or a view of, and that is mounted in its place.
    """

    prefix: str = ""
    name_prefix: str = ""
    is_root: bool = True
    is_certain: bool = False
    base: Value | None = None


class Mount(NamedTuple):
    """A line that serves other routes under a prefix.

    target:   references to a router, a function that registers routes or a module; or a module
              as an import spells it; or None for all routes of the framework.
    router:   what they are mounted on: an expression, or a reference to a variable.
    replaces: the prefix takes the place of the mounted `Router`'s own.
    mounted:  the router, list or function as a value, or a module's name. If neither it nor
              `target` can be followed, the line is `Unread`.
    within:   with no target, it serves only the files whose path begins so.
    by_folder: returns what the folders between `within` and a file add to the prefix.
    only:     picks the routes that it serves, by their own methods and paths.
    is_inner: the prefix becomes part of the own path of each route in a mounted class, and so
              follows all other prefixes.

    With no target, it is an application. One that has `mounted` serves that, and of the others the
    nearest serve what is left.
    """

    prefix: Given
    line: int
    target: Sequence[Reference] | str | None
    router: Reference | Given | None = None
    name_prefix: str = ""
    replaces: bool = False
    mounted: Given | None = None
    within: str = ""
    only: Callable[[Route], bool] | None = None
    is_inner: bool = False
    by_folder: Callable[[str], str] | None = None


class Name(NamedTuple):
    """A name that a file provides, for a definition or, with no references, for the whole file."""

    kind: str
    name: str
    definition: Sequence[Reference] = ()


class Unread(NamedTuple):
    """A line that seems to register routes, and cannot be followed."""

    line: int


class Pending(NamedTuple):
    """What only other files can settle, such as a class whose base has routes.

    `Framework.expand` gets it with the `Value` of each of its `expressions`. `kind` is for that.
    """

    kind: str
    line: int
    expressions: Sequence[forms.Expression]


class Included(NamedTuple):
    """A line that has another file read in its own surroundings, as Rails's `draw` does.

    path: from the project's root. If there is no such file, the line is `Unread`. Of several, the
          first in which `read` finds something counts.
    """

    path: str | tuple[str, ...]
    line: int
    read: "Callable[[Document], Iterable[Declaration]]"


Declaration = Route | Router | Mount | Name | Unread | Pending | Included


class Provider(NamedTuple):
    """Reads what some files provide.

    files:    is searched for in a file's path.
    read:     a pure function, which must survive half-typed code.
    mentions: if given, only files whose code refers to or imports one of these names are read.
    """

    files: str
    read: Callable[[Document], Iterable[Declaration]]
    mentions: Sequence[str] = ()


def as_written(match: re.Match[str], path: str) -> str:
    return match["name"]


def as_pattern(match: re.Match[str], path: str) -> str:
    """Return a name with `*` for each part that is interpolated, or appended to the string."""
    is_continued = re.match(r"""["']\s*[.+]""", match.string[match.end("name") :][:20])
    return re.sub(COMPUTED_PART, "*", match["name"]) + ("*" if is_continued else "")


def computed_name(separator: str) -> str:
    """Return the pattern of a string with a folder and then a computed part, for `as_pattern`."""
    rest = rf"""(?:(?:{COMPUTED_PART})(?:[\w./-]|{COMPUTED_PART})*+["']|["']\s*[.+]\s*[$\w])"""
    return rf"""["'](?=[a-z][\w-]++{separator}[\w./-]*+{rest})(?P<name>[^"'\n]++)"""


class Use(NamedTuple):
    """A way to use a name of some kind. Of several that match in one line, the surest counts.

    pattern: has a group `name`.
    files:   is searched for in a file's path.
    spell:   returns the provided name that a match means, given the file's path. With
             `as_pattern`, the name may have computed parts, but its first word is written out.
    words:   how the name's last word is written in the file, where it is not a word by itself.
    """

    kind: str
    pattern: str
    files: str = ""
    certainty: Literal["exact", "likely"] = "exact"
    reference_kind: ReferenceKind = "call"
    spell: Callable[[re.Match[str], str], str] = as_written
    words: Sequence[str] = ("{}",)


class Template(NamedTuple):
    """Markup that holds code of the framework's language.

    files:    is searched for in a file's path.
    read:     returns the markup's references, given the facts that the index has of the file.
    comments: matches the comments, which are blanked before anything reads the file.
    marker:   must occur in the text, where other template languages share the file's ending.
    word:     returns how the markup writes a definition's name.
    invocations: returns what the markup's calls pass, given the file's path and text.
    """

    files: str
    read: Callable[[Document, Facts], Iterable[Reference]] = lambda document, facts: ()
    comments: str = ""
    marker: str = ""
    word: Callable[[str], str] = lambda name: name
    invocations: Callable[[str, str], Iterable[Invocation]] = lambda path, text: ()


class MissingMember(NamedTuple):
    """A name that is looked up on a type or an object, which does not define or inherit it.

    name:      `()` if the object itself is called.
    ancestors: the names of the holder and of its bases, a library's too.
    on_type:   it is looked up on the type, and not on an instance.
    members:   returns the definitions that the holder has under another name.
    """

    name: str
    holder: Symbol
    ancestors: Sequence[str]
    on_type: bool
    members: Callable[[str], Sequence[Symbol]]


@attrs.frozen(kw_only=True, eq=False)
class Framework:
    """What the call graph must know about a framework or a template language.

    family:    of the languages that it serves. It is off in a project that has none of them.
    is_used:   any further test, such as `refers_to("flask")`.
    links:     its events, mocks, keys and clients, as `kundun_contracts.links` has them.
    generates: returns the names of the members that it makes from a definition.
    forwards:  returns the expression that a missing member stands for, as a method of its holder
               would write it: `<self>.perform` for `perform_now`, `<self>.<many>` for `where`.
               If it ends in a definition, `generates` must give the name for that definition.
    item_methods, collection_methods: as those of `Resolver`, for its queries and collections.
    auto_imports: is searched for in a path, for the files whose definitions need no import.
    calls:     is searched for in `path::Class.method`, for what it calls by itself.
    strict_slashes: prefixes and paths are joined as they are written, and a last slash is kept.
    readers:   read the definitions and calls that expressions lead to. They serve all frameworks.
    routing:   returns what a route's or a mount's `router` does, or None if it is no router. One
               that is not `is_known` is a root only if it `is_certain`.
    refine:    returns a route whose expressions have been evaluated as the framework reads it.
    expand:    returns the declarations that a `Pending` stands for. Lines are of that one's file.
    """

    name: str
    family: str
    is_used: Callable[[Index], bool] = lambda index: True
    providers: Sequence[Provider] = ()
    uses: Sequence[Use] = ()
    templates: Sequence[Template] = ()
    implied: Sequence[Implied] = ()
    links: Sequence[Link] = ()
    generates: Callable[[Symbol], Iterable[str]] = lambda symbol: ()
    forwards: Callable[[MissingMember], str | None] | None = None
    item_methods: Sequence[str] = ()
    collection_methods: Sequence[str] = ()
    auto_imports: str = ""
    calls: str = ""
    strict_slashes: bool = False
    readers: Sequence[forms.ValueReader] = ()
    routing: Callable[[Value], Routing | None] = lambda router: Routing()
    refine: Callable[[Route], Route | None] = lambda route: route
    expand: Callable[[Pending, Sequence[Value]], Iterable[Declaration]] = lambda pending, values: ()


def refers_to(*names: str) -> Callable[[Index], bool]:
    """Return an `is_used` that holds if some code imports or refers to one of these names."""
    return lambda index: bool(index.ids_mentioning(names))


def named_by_path(kind: str, files: str, spell: Callable[[str], str] = str) -> Provider:
    """Return a provider for files that are named by the groups of a pattern in their path."""

    def read(document: Document) -> list[Name]:
        match = re.search(files, document.path)
        return [Name(kind, spell(name)) for name in match.groups() if name] if match else []

    return Provider(files, read)


def first_argument(functions: str) -> str:
    """Return the pattern of a quoted name that is passed first to one of some functions."""
    return rf"(?:{functions})\(\s*(?:\w+\s*[=:]\s*)?{QUOTED}(?=\s*[,)])"


def wrapper_argument(words: str = "render|view|templ|partial|layout|include") -> str:
    """Return the pattern of a quoted name passed to a function that has one of some words."""
    return rf"(?i:{words})\w{{0,30}}\(\s*(?:[\w$.&]{{1,40}},\s*){{0,3}}{QUOTED}(?=\s*[,)])"
