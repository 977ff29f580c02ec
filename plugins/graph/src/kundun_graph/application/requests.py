"""Which route a request reaches, and which requests reach a route."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from kundun.api import File
from kundun_contracts.clients import VERBS, Clients
from kundun_contracts.frameworks import ANY_METHOD, Mount
from kundun_graph.application.clients import candidates_in, requests_by
from kundun_graph.application.declared import declared_in
from kundun_graph.application.linked import links_of
from kundun_graph.application.markup import method_before, requests_in
from kundun_graph.application.names import Usage
from kundun_graph.application.paths import (
    HOLE,
    last_phrase,
    last_word,
    literal_words,
    matcher,
    specificity,
    tails,
    with_holes,
)
from kundun_graph.application.pointing import nearest
from kundun_graph.application.routes import Endpoint, endpoints_in_file, route_table
from kundun_graph.application.urls import Request
from kundun_graph.application.values.scopes import FileScope
from kundun_graph.resolution.graph import Graph, cached, mentioning
from kundun_graph.resolution.links import Certainty

FORMAT_SUFFIX = re.compile(r"\.(?:json|xml|rss|atom|csv|html|txt)$")
ROUTE_IN_TEXT = re.compile(
    rf"(?:\b((?i:{VERBS}|any))\s+)?(?:https?://[^/\s]+|(?<![\w/.:<]))(/[^\s\"'`,;]*)"
)
IMPORT = re.compile(r"import\b|\} from |\s*(?://|/?\*)")
TAG_SLASH = re.compile("</|/>")
WORDLESS = re.compile(r"""["'`]/[^/"'`\s]*["'`]""")
MAX_CONSTANT_LINES = 300
MAX_USERS = 50
MAX_PATHS_IN_TEXT = 20
MAX_FILES_FOR_WORDLESS = 500


def requests_of(
    graph: Graph, file: File, words: Collection[str] = ("",), lines: range | None = None
) -> list[Request]:
    """Return a file's requests, without the lines that declare routes.

    Those that are written without any of some `words`, or outside some `lines`, may be left out.
    """
    is_template = bool(graph.frameworks.template_of(file))
    if file.role not in ("source", "test", "example") and not is_template:
        return []
    is_code = bool(links_of(graph, Clients, file.path))
    positions = (
        position
        for position, candidate in enumerate(candidates_in(graph, file) if is_code else ())
        if lines is None or candidate.line in lines
        if any(word.lower() in candidate.text for word in words)
    )
    found = [request for position in positions for request in _evaluated(graph, file, position)]
    found += _in_markup(graph, file, is_template or not is_code, {one.line for one in found})
    stated = {(request.line, request.path) for request in found if request.is_stated}
    found = [
        request
        for request in found
        if request.is_stated or not any(_holds(request, *other) for other in stated)
    ]
    if not found:
        return []
    own = declared_in(graph, file)
    declaring = {endpoint.route.line for endpoint in endpoints_in_file(graph, file)}
    declaring |= {declared.item.line for declared in own if isinstance(declared.item, Mount)}
    return [one for one in found if declaring.isdisjoint((one.line, one.call_line))]


@cached
def _evaluated(graph: Graph, file: File, position: int) -> tuple[Request, ...]:
    return tuple(requests_by(*_shared_scope(graph, file), candidates_in(graph, file)[position]))


@cached
def _shared_scope(graph: Graph, file: File) -> tuple[FileScope]:
    """Return the scope of all a file's requests, so that a client is evaluated only once."""
    return (FileScope(graph, graph.unit(file), results={}),)


def _in_markup(graph: Graph, file: File, with_calls: bool, taken: set[int]) -> list[Request]:
    def read() -> Iterator[Request]:
        return requests_in(graph.frameworks.document(file).text, file.role == "test", with_calls)

    found = graph.frameworks.read(file, ("markup", with_calls), read)
    return [request for request in found if request.line not in taken]


def _holds(string: Request, line: int, path: str) -> bool:
    """Return whether a string is just what the request in a line is given."""
    return string.line == line or (abs(string.line - line) == 1 and path.endswith(string.path))


@cached
def requests_near(graph: Graph, word: str) -> tuple[tuple[File, Request], ...]:
    """Return the requests that may have a word, which may be in a constant or a base URL."""
    files = graph.files.handwritten(graph.files.holding(word))
    holding = [file for file in files if _has_in_path(graph, file, word.lower())]
    words = {file: {word} for file in holding}
    for user, name in (use for file in holding for use in _uses_of_constants(graph, file, word)):
        words.setdefault(user, {word}).add(name)
    return tuple(
        (file, request)
        for file, wanted in words.items()
        for request in requests_of(graph, file, wanted)
    )


def _uses_of_constants(graph: Graph, file: File, word: str) -> Iterator[tuple[File, str]]:
    """Yield the names of a file's variables that have a word in a path, each with a user."""
    in_path = re.compile(rf"(?i)/{re.escape(word)}\b")
    for definition in graph.unit(file).definitions if links_of(graph, Clients, file.path) else ():
        symbol = definition.symbol
        if not definition.is_value or definition.is_local or file.role == "example":
            continue
        source = graph.index.lines(file)[symbol.start_line - 1 : symbol.end_line]
        if len(source) <= MAX_CONSTANT_LINES and any(map(in_path.search, source)):
            users = mentioning(graph, definition.unit.rules.family, symbol.name, False)
            yield from ((user, symbol.name) for user in users if len(users) <= MAX_USERS)


def requests_to(graph: Graph, endpoint: Endpoint) -> Iterator[tuple[File, Request, Certainty]]:
    word = last_phrase(endpoint.path)
    for file, request in requests_near(graph, word) if word else wordless_requests(graph):
        if _may_reach(request, endpoint):
            reached, certainty = reached_by(graph, file, request)
            if endpoint in reached:
                yield file, request, certainty


@cached
def wordless_requests(graph: Graph) -> tuple[tuple[File, Request], ...]:
    """Return the requests of the tests that may reach a route such as `/` or `/{slug}`."""
    tests = graph.files.handwritten(graph.index.paths(role="test"))[:MAX_FILES_FOR_WORDLESS]
    files = (file for file in tests if WORDLESS.search(graph.index.text(file)))
    return tuple((file, request) for file in files for request in requests_of(graph, file))


def _has_in_path(graph: Graph, file: File, word: str) -> bool:
    """Return whether a line that may hold a request has a word. It spares most files a parse."""
    graph.files.checkpoint()
    marks = "|".join(one.marks for one in links_of(graph, Clients, file.path)) or r"/|url\(|path\("
    text, end = graph.index.text(file).lower() + "\n", 0
    while (start := text.find(word, end)) >= 0:
        end = text.index("\n", start) + 1
        line = text[text.rfind("\n", 0, start) + 1 : end - 1]
        if not IMPORT.match(line) and re.search(marks, TAG_SLASH.sub("", line)):
            return True
    return False


def _may_reach(request: Request, endpoint: Endpoint) -> bool:
    """Return whether a request is worth comparing with all the other routes."""
    word = last_word(endpoint.path).lower()
    if word not in request.path.lower() and not _mentions(word, request.base or ""):
        return False
    if matcher(endpoint.path).fullmatch(FORMAT_SUFFIX.sub("", request.path)):
        return True
    endings = (endpoint.path, *(tail for _, tail in tails(endpoint.path)))
    return any(matcher(ending).fullmatch(request.path) for ending in endings)


def reached_by(graph: Graph, file: File, request: Request) -> tuple[list[Endpoint], Certainty]:
    """Return the routes that a request means, and how surely."""
    _, method, path, base, is_stated, _ = request
    whole = _matching(graph, method, path)
    # A route such as `/{slug}` matches nearly anything, so it is the last resort.
    specific = tuple(endpoint for endpoint in whole if literal_words(endpoint.path))
    if not is_stated:
        return _nearest(file, _accepting(specific, "GET") or specific), "likely"
    if base is not None:
        ending = _by_ending(graph, method, path, base)
        is_named = bool(ending) and _mentions(ending[0].path, base)
        return _nearest(file, ending if is_named else specific or ending), "likely"
    ending = () if specific or not path else _by_ending(graph, method, path, None)
    found = _nearest(file, ending or whole)
    is_sure = not ending and len({endpoint.declared for endpoint in found}) == 1
    return found, "exact" if is_sure else "likely"


def _nearest(file: File, endpoints: Iterable[Endpoint]) -> list[Endpoint]:
    near = nearest(file, (endpoint.declared for endpoint in endpoints))
    return [endpoint for endpoint in endpoints if endpoint.declared in near]


def _accepting(endpoints: Iterable[Endpoint], method: str) -> list[Endpoint]:
    accepted = (ANY_METHOD, method, *(["GET"] if method == "HEAD" else []))
    return [endpoint for endpoint in endpoints if not method or endpoint.route.method in accepted]


def _most_specific(endpoints: list[Endpoint]) -> tuple[Endpoint, ...]:
    best = max((specificity(endpoint.path) for endpoint in endpoints), default=None)
    return tuple(endpoint for endpoint in endpoints if specificity(endpoint.path) == best)


@cached
def _matching(graph: Graph, method: str, path: str) -> tuple[Endpoint, ...]:
    """Return the most specific routes that match a whole path."""
    spellings = {path, FORMAT_SUFFIX.sub("", path)}
    return _most_specific(
        [
            endpoint
            for endpoint in _accepting(_with_words_of(graph, path), method)
            if any(map(matcher(endpoint.path).fullmatch, spellings))
        ]
    )


def _with_words_of(graph: Graph, path: str, base: str | None = None) -> Iterator[Endpoint]:
    """Yield the routes whose last word is in a path or its base. No other can match."""
    path = path.lower()
    for word, endpoints in graph.table(_by_last_word).items():
        yield from endpoints if word in path or (base and _mentions(word, base)) else ()


def _by_last_word(graph: Graph) -> dict[str, list[Endpoint]]:
    found: dict[str, list[Endpoint]] = {}
    for endpoint in route_table(graph).endpoints:
        found.setdefault(last_word(endpoint.path).lower(), []).append(endpoint)
    return found


@cached
def _by_ending(graph: Graph, method: str, path: str, base: str | None) -> tuple[Endpoint, ...]:
    """Return the routes that end in a path, for a client with a base URL.

    A base that is named after the route's last word before the path, as `page` is in
    `page.url("/edit")`, may hold parameters. Any other stands for a literal prefix.
    """
    named: list[Endpoint] = []
    literal: list[Endpoint] = []
    for endpoint in _accepting(_with_words_of(graph, path, base), method):
        for head, tail in tails(endpoint.path):
            if HOLE in with_holes(head):
                is_named = bool(base and _mentions(last_word(head), base))
                is_alike = bool(literal_words(tail)) == bool(path.strip(f"/{HOLE}"))
                if is_named and is_alike and matcher(tail).fullmatch(path):
                    named.append(endpoint)
            elif literal_words(tail) and matcher(tail).fullmatch(path):
                literal.append(endpoint)
    return tuple(named) or _most_specific(literal)


@lru_cache(maxsize=10_000)
def _mentions(path: str, variable: str) -> bool:
    """Return whether a path has the word that ends a variable's name, in singular or plural."""
    word = "".join(re.findall(r"[A-Z]?[a-z]{3,}", variable)[-1:]).lower()
    return bool(word) and word[: max(len(word) - 1, 4)] in path.lower()


def named_by(graph: Graph, usage: Usage) -> list[Endpoint]:
    """Return the routes that a use of a route's name means, by the request's method if any."""
    endpoints = _nearest(usage.file, route_table(graph).by_name.get(usage.name, []))
    return _accepting(endpoints, method_before(usage.before) or "GET") or endpoints


def endpoints_in(graph: Graph, text: str) -> list[Endpoint]:
    """Return the routes that a text is the name of, or whose paths it holds."""
    text = text.strip().strip("`")
    paths = ROUTE_IN_TEXT.findall(text)[:MAX_PATHS_IN_TEXT]
    if not paths:
        is_name = bool(re.fullmatch(r"\S+", text))
        return list(route_table(graph).by_name.get(text, [])) if is_name else []
    found: list[Endpoint] = []
    for verb, written in paths:
        method = verb.upper().replace(ANY_METHOD, "")
        written = re.split(r"[?#](?![}/]|$)", written)[0].rstrip(".:")
        written = written.rstrip(")") if "(" not in written else written
        accepting = _accepting(route_table(graph).endpoints, method)
        spelt = [endpoint for endpoint in accepting if endpoint.name.endswith(f" {written}")]
        matching = spelt or _matching(graph, method, with_holes(written).rstrip("/"))
        # In prose a path is as likely a file's, which a route such as `/{slug}` would match.
        is_meant = bool(verb or (spelt and text == written))
        found += (endpoint for endpoint in matching if is_meant or literal_words(endpoint.path))
    return sorted(found, key=lambda endpoint: endpoint.declared.file.role != "source")
