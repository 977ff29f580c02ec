"""Mentions: the lines that hold a name as a word, whether or not anything understood them."""

import re
from collections.abc import Container, Iterable
from posixpath import basename
from typing import NamedTuple

from kundun.api import File, KundunError, Location, NotFound, Project, count_of
from kundun_graph.application.keys import keys_named
from kundun_graph.cache import graph_of
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.service import RouteService

ROLE_ORDER = ("source", "config", "test")
NAME_PART = re.compile(r"[A-Z]+(?![^\W\dA-Z_])\d*|[^\W_][^\W_A-Z]*")
FIELD_KINDS = ("field", "property")


class Occurrence(NamedTuple):
    file: File
    line: int


def as_word(name: str) -> str:
    """Return the pattern of a name as a word, or as a step of a lookup: `author__name__in`."""
    word = re.escape(name)
    # With the name first, the search skips quickly to each place where it stands.
    return rf"{word}(?:(?<!\w{word})|(?<=[^\W_]__{word}))(?:(?!\w)|(?=__[^\W_]))"


def spellings_of(name: str) -> list[str]:
    """Return a field's name as columns, JSON and forms write it: `filter_rules`, `filter-rules`."""
    words = [word.lower() for word in NAME_PART.findall(name)]
    if len(words) < 2:
        return [name]
    pascal = "".join(map(str.capitalize, words))
    camel = words[0] + pascal[len(words[0]) :]
    lowered = words[0] + name[len(words[0]) :] if name[0].isupper() else name  # `userID`
    spellings = (name, "_".join(words), "-".join(words), camel, pascal)
    return list(dict.fromkeys(spellings if name.isupper() else (*spellings, lowered)))


@cached
def lines_holding(graph: Graph, name: str, is_field: bool = False) -> tuple[Occurrence, ...]:
    """Return the lines that `grep -w` finds in the indexed files.

    For a field, also those with its other spellings or with a lookup through it.
    """
    word, found = re.escape(name), []
    names = spellings_of(name) if is_field else [name]
    words = "|".join(map(as_word, names)) if is_field else rf"{word}(?<!\w{word})(?!\w)"
    pattern = re.compile(rf"(?:{words})[^\n]*")
    files = filter(None, map(graph.files.by_id, set().union(*map(graph.files.holding, names))))
    for file in sorted(files, key=_order):
        text, line, position = graph.index.text(file), 1, 0
        for match in pattern.finditer(text):
            line += text.count("\n", position, match.start())
            position = match.start()
            found.append(Occurrence(file, line))
    return tuple(found)


def _order(file: File) -> tuple[int, str]:
    return (*ROLE_ORDER, file.role).index(file.role), file.path


def mentions_of(
    graph: Graph, locations: Iterable[Location], known: Container[tuple[str, int]]
) -> list[Occurrence]:
    """Return the lines that hold the name of a definition or a file, except `known` ones."""
    own = {(file.path, symbol.start_line) for file, symbol in locations if symbol}
    names = {
        (symbol.name, symbol.kind in FIELD_KINDS) if symbol else (basename(file.path), False)
        for file, symbol in locations
    }
    found: dict[tuple[str, int], Occurrence] = {}
    for name, is_field in sorted(names):
        mentions = lines_holding(graph, name, is_field)
        found |= {(mention.file.path, mention.line): mention for mention in mentions}
    return [mention for place, mention in found.items() if place not in own and place not in known]


class OnlyMentioned(NotFound):
    """A name that no indexed definition has, though some lines hold it."""

    def __init__(self, project: Project, name: str, mentions: list[Occurrence]) -> None:
        self.mentions = mentions
        self.reason = _why_undefined(project, name, mentions)
        fix = f"`references` lists the {count_of(len(mentions), 'line')} with this name."
        super().__init__(self.reason, fix, code="unknown_target")


def located(project: Project, target: str) -> list[Location]:
    """Return what a TARGET, a route, a key or a column names. Raises `OnlyMentioned` for text."""
    try:
        found = project.index.locate(target)
        # `auth.failed` is a key before it is any `failed` in a file or class called `auth`.
        is_loose = "." in target and not any(
            symbol is None or target.endswith(symbol.qualified_name) for _, symbol in found
        )
        return (is_loose and _keys(project, target)) or found
    except KundunError as error:
        if keys := _keys(project, target):
            return keys
        if handlers := RouteService(project).handlers(target, anonymous=True):
            return handlers
        RouteService(project).refuse_unknown(target)
        name = target.strip().strip("`").removesuffix("()")
        with graph_of(project) as graph:
            columns = graph.models.fields_named(name) if error.code == "unknown_target" else []
        if columns:
            return columns
        path, _, name = name.rpartition("::")
        if error.code != "unknown_target" or not re.fullmatch(r"[\w$.?!-]+", name):
            raise
        with graph_of(project) as graph:
            mentions = list(lines_holding(graph, name))
        is_unparsed = any(
            f"/{file.path}".endswith(f"/{path}") and not project.index.symbols(file)
            for file, _ in mentions
        )
        if not mentions or (path and not is_unparsed):
            raise
        raise OnlyMentioned(project, name, mentions) from None


def _keys(project: Project, target: str) -> list[Location]:
    with graph_of(project) as graph:
        return keys_named(graph, target)


def _why_undefined(project: Project, name: str, mentions: list[Occurrence]) -> str:
    languages, files = project.languages, {mention.file for mention in mentions}
    code = {
        file.language or "plain text" for file in files if file.role in (*ROLE_ORDER, "example")
    }
    unparsed = sorted(
        language
        for language in code
        if language not in languages.by_name or languages.by_name[language].extra is not None
    )
    reason = f"No definition of `{name[:80]}` is indexed."
    if extras := ",".join(sorted(filter(None, set(map(languages.missing_extra, unparsed))))):
        return f"{reason} Some of the files that hold it need `kundun-agent[{extras}]`."
    if unparsed:
        return f"{reason} There is no language pack for {', '.join(unparsed)}."
    return f"{reason} It may be a dependency's, a local variable or a key."
