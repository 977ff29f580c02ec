"""Find requests: those of a file, and those that reach a route."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from kundun.api import File
from kundun_contracts.clients import Clients
from kundun_contracts.frameworks import Mount
from kundun_graph.application.clients import candidates_in, requests_by
from kundun_graph.application.declared import declared_in
from kundun_graph.application.linked import links_of
from kundun_graph.application.markup import requests_in
from kundun_graph.application.paths import last_phrase
from kundun_graph.application.reaching import may_reach, reached_by
from kundun_graph.application.routes import Endpoint, endpoints_in_file
from kundun_graph.application.urls import Request
from kundun_graph.application.values.scopes import FileScope
from kundun_graph.resolution.graph import Graph, cached, mentioning
from kundun_graph.resolution.links import Certainty

IMPORT = re.compile(r"import\b|\} from |\s*(?://|/?\*)")
MARKUP_MARKS = r"/|url\(|path\("
# What stands around a word, in lower case, where it may be a part of a path or name its base.
BEFORE_SEGMENT = re.compile(r"""(?:[/"'`}]|/[^\s/]*[.-])$""")
BUILDER = re.compile(r"\w*\W{0,4}(?:get_?)?(?:url|uri|path)\(")
ROOTED = re.compile(r"""(?:["'`}]|%s)/(?!>)""")
WORDLESS = re.compile(r"""["'`]/[^/"'`\s]*["'`]""")
MAX_SEGMENT = 80
MAX_CONSTANT_LINES = 300
MAX_USERS = 50
MAX_FILES_FOR_WORDLESS = 500


def _may_have_requests(graph: Graph, file: File) -> bool:
    return file.role in ("source", "test", "example") or bool(graph.frameworks.template_of(file))


def requests_of(
    graph: Graph, file: File, words: Collection[str] = ("",), lines: range | None = None
) -> list[Request]:
    """Return a file's requests, without the lines that declare routes.

    Those that are written without any of some `words`, or outside some `lines`, may be left out.
    """
    if not _may_have_requests(graph, file):
        return []
    wanted = [word.lower() for word in words]
    found = [
        request
        for position, candidate in enumerate(candidates_in(graph, file))
        if lines is None or candidate.line in lines
        if any(word in candidate.text for word in wanted)
        for request in _evaluated(graph, file, position)
    ]
    taken = {request.line for request in found}
    found += (request for request in _in_markup(graph, file) if request.line not in taken)
    if not (found := _without_arguments(found)):
        return []
    own = declared_in(graph, file)
    declaring = {endpoint.route.line for endpoint in endpoints_in_file(graph, file)}
    declaring |= {declared.item.line for declared in own if isinstance(declared.item, Mount)}
    return [request for request in found if declaring.isdisjoint((request.line, request.call_line))]


@cached
def _evaluated(graph: Graph, file: File, position: int) -> tuple[Request, ...]:
    (scope,) = _shared_scope(graph, file)
    return tuple(requests_by(scope, candidates_in(graph, file)[position]))


@cached
def _shared_scope(graph: Graph, file: File) -> tuple[FileScope]:
    """Return the scope of all a file's requests, so that a client is evaluated only once."""
    return (FileScope(graph, graph.unit(file), results={}),)


def _in_markup(graph: Graph, file: File) -> tuple[Request, ...]:
    """Return a file's links and, if no `Clients` reads all of it, its calls."""
    with_calls = bool(graph.frameworks.template_of(file)) or not links_of(graph, Clients, file.path)

    def read() -> Iterator[Request]:
        return requests_in(graph.frameworks.document(file).text, file.role == "test", with_calls)

    return graph.frameworks.read(file, ("markup", with_calls), read)


def _without_arguments(requests: list[Request]) -> list[Request]:
    """Leave out the mere strings that a request on their line, or on one beside it, is given."""
    stated: dict[int, list[str]] = {}
    for request in requests:
        if request.is_stated:
            stated.setdefault(request.line, []).append(request.path)

    def is_argument(string: Request) -> bool:
        beside = (*stated.get(string.line - 1, ()), *stated.get(string.line + 1, ()))
        return string.line in stated or any(path.endswith(string.path) for path in beside)

    return [request for request in requests if request.is_stated or not is_argument(request)]


@cached
def requests_near(graph: Graph, word: str) -> tuple[tuple[File, Request], ...]:
    """Return the requests that may have a word, which may be in a constant or a base URL."""
    files = graph.files.handwritten(graph.files.holding(word))
    holding = [file for file in files if _has_in_path(graph, file, word.lower())]
    words = {file: {word} for file in holding}
    in_path = re.compile(rf"(?i)/{re.escape(word)}\b")
    for file in holding:
        for name in _constants_with(graph, file, in_path):
            users = mentioning(graph, graph.rules(file.language).family, name, False)
            for user in users if len(users) <= MAX_USERS else ():
                words.setdefault(user, {word}).add(name)
    return tuple(
        (file, request)
        for file, wanted in words.items()
        for request in requests_of(graph, file, wanted)
    )


def _constants_with(graph: Graph, file: File, path: re.Pattern[str]) -> Iterator[str]:
    """Yield the names of a file's variables in whose source a path is found."""
    if file.role == "example" or not links_of(graph, Clients, file.path):
        return
    lines = graph.index.lines(file)
    for definition in graph.unit(file).definitions:
        symbol = definition.symbol
        is_short = symbol.end_line - symbol.start_line < MAX_CONSTANT_LINES
        is_constant = definition.is_value and is_short and not definition.is_local
        if is_constant and any(map(path.search, lines[symbol.start_line - 1 : symbol.end_line])):
            yield symbol.name


def requests_to(graph: Graph, endpoint: Endpoint) -> Iterator[tuple[File, Request, Certainty]]:
    word = last_phrase(endpoint.path)
    for file, request in requests_near(graph, word) if word else _wordless_requests(graph):
        if may_reach(request, endpoint):
            reached, certainty = reached_by(graph, file, request)
            if endpoint in reached:
                yield file, request, certainty


@cached
def _wordless_requests(graph: Graph) -> tuple[tuple[File, Request], ...]:
    """Return the requests of the tests that may reach a route such as `/` or `/{slug}`."""
    tests = graph.files.handwritten(graph.index.paths(role="test"))[:MAX_FILES_FOR_WORDLESS]
    return tuple(
        (file, request)
        for file in tests
        if WORDLESS.search(graph.index.text(file))
        for request in requests_of(graph, file, {"/", *_constants_with(graph, file, WORDLESS)})
    )


def _has_in_path(graph: Graph, file: File, word: str) -> bool:
    """Return whether a line that may hold a request has a word. It spares most files a parse."""
    graph.files.checkpoint()
    if not _may_have_requests(graph, file):
        return False
    marks = "|".join(clients.marks for clients in links_of(graph, Clients, file.path))
    # Markup is quickly read, and its links may spell the word in another number: `book.url()`.
    is_markup = bool(graph.frameworks.template_of(file))
    text, end = graph.index.text(file).lower() + "\n", 0
    while (start := text.find(word, end)) >= 0:
        end = text.index("\n", start) + 1
        line = text[text.rfind("\n", 0, start) + 1 : end - 1]
        is_in_place = not IMPORT.match(line) and (is_markup or _may_be_in_path(word, line))
        if is_in_place and re.search(marks or MARKUP_MARKS, line):
            return True
    return False


def _may_be_in_path(word: str, line: str) -> bool:
    """Return whether a line has a word as a segment, in a URL's builder, or beside a whole path."""
    for before, after in pairwise(line.split(word)):
        is_segment = BEFORE_SEGMENT.search(before[-MAX_SEGMENT:]) and not after[:1].isalpha()
        if is_segment or BUILDER.match(after):
            return True
    return bool(ROOTED.search(line))
