"""`kundun unused`.

A definition is listed only if its name occurs nowhere but in itself and its overrides. So a
reference that Kundun would misread cannot put live code on the list.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import Project, Reference, by_file, count_of, matching_paths, next_page, page
from kundun_contracts.keywords import modifiers_of
from kundun_graph.application.channels import listening
from kundun_graph.application.declared import declared_for
from kundun_graph.application.sites import names_of
from kundun_graph.cache import graph_of
from kundun_graph.parameters import UnusedParameters
from kundun_graph.resolution.graph import Graph, cached, entries_named
from kundun_graph.resolution.hierarchy import has_foreign_base, holder_of
from kundun_graph.resolution.implementers import overriders_of
from kundun_graph.resolution.incoming import generated_names
from kundun_graph.resolution.lasting import cached_on_disk
from kundun_graph.resolution.units import Definition

WORD = re.compile(r"\w+")
ASCII_SEPARATORS = {code: " " for code in range(128) if not WORD.match(chr(code))}
# The fixed start or end of a name that is computed: `"on_" + event`, `f"{kind}_url"`, `"get$name"`.
COMPUTED_START = re.compile(r"""["'`]([A-Za-z_]\w{2,}+)(?:["']\s*[.+]\s*[$\w]|[$#]?\{|%s|\$\w)""")
COMPUTED_END = re.compile(r"""(?:\}|%s|[\w)\]]\s*[.+]\s*["'])([_A-Z]\w{2,}+)["'`]""")
DECORATOR = re.compile(r"^\s*(?:@|#\[|\[)([\w.\\]+)", re.MULTILINE)
PLAIN_DECORATORS = re.compile(
    r"(?i)(?:staticmethod|classmethod|property|cache|contextmanager|dataclass|deprecated|obsolete"
    r"|suppresswarnings|inline|derive|allow|must_use|abstractmethod|override)$"
)
IN_EXPRESSION = re.compile(r"(?:return|[=(,:])\s*(?:async )?(?:function\*?|class) $")
MAX_OVERRIDES = 20
CLASS_KINDS = ("class", "struct", "trait", "module", "record", "enum", "type")


class UnusedDefinition(NamedTuple):
    relative_path: str
    symbol: str
    line: int
    kind: str


class Unused(NamedTuple):
    total: int
    results: Sequence[UnusedDefinition]
    next_offset: int | None = None


class Words:
    """How often each word occurs in the project, in lower case, and the ends of computed names."""

    def __init__(self, graph: Graph) -> None:
        self.counts: Counter[str] = Counter()
        starts, ends = set[str](), set[str]()
        for file in graph.index.files():
            text = graph.index.text(file)
            self.counts.update(_words_in(text))
            if file.role == "source":
                starts.update(COMPUTED_START.findall(text))
                ends.update(COMPUTED_END.findall(text))
        self.starts, self.ends = tuple(map(_folded, starts)), tuple(map(_folded, ends))


def _words_in(text: str) -> list[str]:
    """Return the words in lower case. Splitting is several times quicker than a pattern."""
    text = text.lower()
    return text.translate(ASCII_SEPARATORS).split() if text.isascii() else WORD.findall(text)


def _folded(name: str) -> str:
    """Return a name's letters, since a computed name is often converted to another case."""
    return name.lower().replace("_", "") or name


def find_unused(project: Project, given: UnusedParameters) -> Unused:
    paths = matching_paths(project, given.path)
    with graph_of(project) as graph:
        unnamed = _unnamed(graph, None if paths is None else tuple(sorted(paths)))
        found = [
            definition
            for definition in unnamed
            if given.public or not definition.unit.rules.is_public(graph.index, definition.location)
        ]
    if found:
        project.note("Code that is called by reflection or from outside the project may be listed.")
    if public := len(unnamed) - len(found):
        left_out = count_of(public, "more definition")
        project.note(f"Another project may use {left_out}: `public` lists those too.")
    rows = [
        UnusedDefinition(
            unused.unit.file.path, unused.name, unused.symbol.start_line, unused.symbol.kind
        )
        for unused in found
    ]
    return Unused(len(rows), *page(rows, given.limit, given.offset))


@cached_on_disk
def _unnamed(graph: Graph, paths: tuple[str, ...] | None) -> tuple[Definition, ...]:
    wanted = None if paths is None else set(paths)
    found: list[Definition] = []
    for file in graph.index.files():
        if file.role == "source" and (wanted is None or file.path in wanted):
            graph.shed_now_and_then()
            found += (
                definition
                for definition in graph.unit(file).definitions
                if (_is_unnamed(graph, definition) and not _may_be_called(graph, definition))
                or _is_in_uncalled_family(graph, definition)
            )
    return tuple(found)


def _is_unnamed(graph: Graph, definition: Definition) -> bool:
    """Return whether a function's or a type's name occurs only within its own lines."""
    symbol, words = definition.symbol, graph.table(Words)
    name = symbol.name.rstrip("?!=")
    if not (definition.is_callable or symbol.kind in (*CLASS_KINDS, "interface")):
        return False
    count = words.counts[name.lower()]
    if not WORD.fullmatch(name) or not 0 < count <= symbol.end_line - symbol.first_line + 1:
        return False
    lines = graph.index.lines(definition.unit.file)[symbol.first_line - 1 : symbol.end_line]
    if _words_in("\n".join(lines)).count(name.lower()) < count:
        return False
    # A type's members may be used without its name, as extension methods are.
    if definition.is_type and any(
        member.symbol.extends or _is_entry(graph, member) for member in definition.children
    ):
        return False
    return not _is_named_otherwise(graph, definition)


def _is_named_otherwise(graph: Graph, definition: Definition) -> bool:
    """Return whether a computed name, or one that a framework makes, may stand for a definition."""
    words, name = graph.table(Words), _folded(definition.symbol.name.rstrip("?!="))
    is_computed = name.startswith(words.starts) or name.endswith(words.ends)
    return is_computed or any(
        words.counts[other.lower()] for other in _other_names(graph, definition)
    )


def _is_in_uncalled_family(graph: Graph, member: Definition) -> bool:
    name = member.symbol.name
    return (
        member.symbol.kind == "method"
        and 1 < graph.table(Words).counts[name.lower()] <= MAX_OVERRIDES
        and member in _uncalled_family(graph, member.unit.rules.family, name)
    )


@cached
def _uncalled_family(graph: Graph, family: str, name: str) -> tuple[Definition, ...]:
    """Return a method and its overrides, if their name occurs only where they are defined."""
    entries = entries_named(graph, family, name)
    if len(entries) != graph.table(Words).counts[name.lower()]:
        return ()
    methods = graph.load(entries)
    if any(_is_entry(graph, method) or _is_in_open_holder(graph, method) for method in methods):
        return ()
    for root in methods:
        is_root = root.is_callable and not _is_override(graph, root)
        if is_root and len(overriders_of(graph, root)) == len(methods) - 1:
            return () if _is_named_otherwise(graph, root) else tuple(methods)
    return ()


def _is_in_open_holder(graph: Graph, method: Definition) -> bool:
    """Return whether code outside the project may be handed what holds a method."""
    holder = holder_of(graph, method)
    return (
        holder is None
        or holder.symbol.kind not in (*CLASS_KINDS, "interface")
        or has_foreign_base(graph, holder)
        or _is_entry(graph, holder)
    )


def _other_names(graph: Graph, definition: Definition) -> set[str]:
    """Return the names under which a framework or a template language offers a definition."""
    name, family = definition.symbol.name, definition.unit.rules.family
    in_markup = (template.word(name) for template in graph.frameworks.templates(family))
    return {*generated_names(graph, definition), *in_markup} - {name}


def _is_handed_on(graph: Graph, definition: Definition) -> bool:
    """Return whether a definition is a default export, or a named function inside an expression."""
    symbol, unit = definition.symbol, definition.unit
    before = graph.index.lines(unit.file)[symbol.start_line - 1].partition(symbol.name)[0]
    is_default = symbol.name in unit.facts.bindings.get(Reference.DEFAULT, "").split("|")
    return is_default or bool(IN_EXPRESSION.search(before))


def _may_be_called(graph: Graph, definition: Definition) -> bool:
    """Return whether the language or a framework may call a definition that nothing names."""
    symbol, holder = definition.symbol, holder_of(graph, definition)
    if (
        _is_entry(graph, definition)
        or _is_handed_on(graph, definition)
        or _is_override(graph, definition)
        or re.search(r"\bextern\b", symbol.signature)
    ):
        return True
    if definition.is_type:
        # A type inside something else may extend another's, as in `declare module`.
        is_nested = not graph.index.lines(definition.unit.file)[symbol.start_line - 1][:1].strip()
        return (
            (is_nested and symbol.kind == "interface")
            or has_foreign_base(graph, definition)
            or bool(names_of(graph, definition.unit))
        )
    if holder is None or definition.is_local:
        return symbol.kind == "method"
    is_private = symbol.name.startswith("__") or "private" in modifiers_of(symbol)
    # An object literal is handed to other code as a whole, and so may a decorated class be.
    is_open = has_foreign_base(graph, holder) or _is_entry(graph, holder)
    return holder.symbol.kind not in CLASS_KINDS or (is_open and not is_private)


def _is_override(graph: Graph, definition: Definition) -> bool:
    marks = " ".join((definition.symbol.signature, *_decorators(graph, definition)))
    return bool(re.search(r"\b[oO]verride\b", marks))


def _decorators(graph: Graph, definition: Definition) -> list[str]:
    symbol, lines = definition.symbol, graph.index.lines(definition.unit.file)
    first = symbol.first_line - 1
    while first and DECORATOR.match(lines[first - 1]):  # a comment after one detaches it
        first -= 1
    return DECORATOR.findall("\n".join(lines[first : symbol.start_line]))


def _is_entry(graph: Graph, definition: Definition) -> bool:
    """Return whether a route, a decorator or a naming convention hands a definition on."""
    symbol, unit = definition.symbol, definition.unit
    if not all(map(PLAIN_DECORATORS.search, _decorators(graph, definition))):
        return True
    conventions = [framework.calls for framework in graph.frameworks.of_family(unit.rules.family)]
    is_conventional = any(
        re.search(pattern, definition.target) for pattern in conventions if pattern
    )
    return is_conventional or bool(
        re.fullmatch(unit.rules.entry_points, symbol.name)
        or declared_for(graph, definition, aliased=False)
        or listening(graph, definition)
    )


def render(unused: Unused) -> str:
    listing = by_file(
        (row.relative_path, f"{row.line}: {row.kind} {row.symbol}") for row in unused.results
    )
    total = count_of(unused.total, "unused definition")
    return f"{listing}\n\n{total}. {next_page(None, unused.next_offset)}".strip()
