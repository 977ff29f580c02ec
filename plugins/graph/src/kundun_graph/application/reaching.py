"""Which routes a request, a route's name or a path in some text means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from kundun.api import File
from kundun_contracts.clients import VERBS
from kundun_contracts.frameworks import ANY_METHOD
from kundun_graph.application.markup import method_before
from kundun_graph.application.names import Usage
from kundun_graph.application.paths import (
    HOLE,
    last_word,
    literal_words,
    matcher,
    specificity,
    tails,
    with_holes,
)
from kundun_graph.application.pointing import nearest
from kundun_graph.application.routes import Endpoint, route_table
from kundun_graph.application.urls import Request
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.links import Certainty

FORMAT_SUFFIX = re.compile(r"\.(?:json|xml|rss|atom|csv|html|txt)$")
ROUTE_IN_TEXT = re.compile(
    rf"(?:\b((?i:{VERBS}|any))\s+)?(?:https?://[^/\s]+|(?<![\w/.:<]))(/[^\s\"'`,;]*)"
)
MAX_PATHS_IN_TEXT = 20


def may_reach(request: Request, endpoint: Endpoint) -> bool:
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
    method, path, base = request.method, request.path, request.base
    whole = _matching(graph, method, path)
    # A route such as `/{slug}` matches nearly anything, so it is the last resort.
    specific = tuple(endpoint for endpoint in whole if literal_words(endpoint.path))
    if not request.is_stated:
        return _nearest(file, _accepting(specific, "GET") or specific), "likely"
    if base is not None:
        ending = _by_ending(graph, method, path, base)
        is_named = bool(ending) and _mentions(ending[0].path, base)
        return _nearest(file, ending if is_named else specific or ending), "likely"
    ending = () if specific or not path else _by_ending(graph, method, path, None)
    found = _nearest(file, ending or whole)
    is_sure = not ending and len({endpoint.declared for endpoint in found}) == 1
    return found, "exact" if is_sure else "likely"


def _nearest(file: File, endpoints: Sequence[Endpoint]) -> list[Endpoint]:
    near = set(nearest(file, (endpoint.declared for endpoint in endpoints)))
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
        if word in path or (base and _mentions(word, base)):
            yield from endpoints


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
