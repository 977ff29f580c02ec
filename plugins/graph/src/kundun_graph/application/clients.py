"""The requests that code makes, through a client's base URL and the project's own wrappers.

Evaluation starts at the call that has the path, and goes inwards. So the files that hold a route's
last word are all that a question about that route must read.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kundun.api import File, forms
from kundun_contracts.clients import VERBS, ClientCall, Clients
from kundun_contracts.values import Value
from kundun_graph.application.linked import links_of
from kundun_graph.application.urls import Request, path_of
from kundun_graph.application.values.evaluated import HOLE, OMITTED, Evaluated, Scope
from kundun_graph.resolution.graph import Graph, cached

URL_METHOD = re.compile(r"(?i)(\w*?)_?(?:get)?(?:url|uri|path)")
CLIENT_NAME = re.compile(r"(?i)http|api|client|axios|request|^ky$")
MAX_WRAPPERS = 3
MAX_DEPTH = 4


class Candidate(NamedTuple):
    """A call or a string that may be a request. `text` has its strings and names, in lower case."""

    clients: Clients
    line: int
    form: forms.Expression
    text: str


class Sent(NamedTuple):
    method: str
    url: str


def _read(
    graph: Graph, file: File, clients: Clients, lines: range | None = None
) -> tuple[tuple[int, forms.Expression], ...]:
    document = graph.frameworks.document
    return graph.frameworks.read(
        file, (clients, lines), lambda: clients.read(document(file), lines)
    )


@cached
def candidates_in(graph: Graph, file: File) -> tuple[Candidate, ...]:
    """Return what may be requests. Only in a test does a mere string count."""
    return tuple(
        Candidate(clients, line, form, " ".join(_words(form, MAX_DEPTH)).lower())
        for clients in links_of(graph, Clients, file.path)
        for line, form in _read(graph, file, clients)
        if isinstance(form, forms.Call) or file.role == "test"
    )


def _words(form: forms.Expression, depth: int) -> Iterator[str]:
    """Yield the strings and names in an expression, which takes no other file."""
    yield form if isinstance(form, str) else getattr(form, "name", "")
    inner: list[forms.Expression] = []
    if isinstance(form, forms.Call):
        inner = [form.callee, *(value for _, value in form.arguments[:3])]
    elif isinstance(form, forms.Collection):
        inner = [value for key, value in form.entries if "url" in key.lower()]
    elif isinstance(form, forms.Joined):
        inner = [*form.parts]
    elif isinstance(form, forms.Member):
        inner = [form.variable, form.holder]
    for part in inner if depth else ():
        yield from _words(part, depth - 1)


def requests_by(scope: Scope, candidate: Candidate) -> Iterator[Request]:
    clients, line, form, _ = candidate
    is_test = scope.unit.file.role == "test"
    if not isinstance(form, forms.Call):
        if found := path_of(_url(form, scope), is_relative=False):
            yield Request(line, "", *found, is_stated=False)
        return
    for method, url in dict.fromkeys(_sent(clients, Evaluated(form, scope), MAX_WRAPPERS)):
        if found := path_of(url, is_relative=is_test and bool(method)):
            yield Request(line, method, *found, is_stated=True, call_line=form.line)


def _sent(clients: Clients, call: Evaluated, wrappers: int) -> list[Sent]:
    """Return what a call sends: what the function that it calls does, or else as it is written."""
    assert isinstance(call.form, forms.Call)
    request, scope = clients.request(call.form), call.scope
    passed_on = list(_sent_by(call, wrappers - 1)) if wrappers else []
    is_bare = not isinstance(call.form.callee, forms.Member)
    if not request and call.form.arguments and is_bare and clients.base_of(call.callee):
        first, *rest = (value for _, value in call.form.arguments)  # the client itself is called
        request = ClientCall(first, "GET", rest[0] if rest else None)
    if not request:
        return passed_on
    given = scope.evaluate(request.url)
    options = given if given.is_list else scope.evaluate(request.options)
    method = _method(scope.evaluate(request.method), options)
    if method and request.options is None:  # a `post` may well call its cache's `get`
        passed_on = [sent for sent in passed_on if sent.method in (method, "")]
    if passed_on:
        return [sent._replace(method=sent.method or method) for sent in passed_on]
    return [Sent(method, _below_base(clients, call, _url(request.url, scope)))]


def _sent_by(call: Evaluated, wrappers: int) -> Iterator[Sent]:
    """Yield the requests that the function of a call makes to a URL which it is given."""
    function = call.callee.definition
    if not (function and function.is_callable):
        return
    texts = (_text(value) for value in (*call.items, *call.entries.values()))
    if not (given := [text.strip("/") for text in texts if HOLE.sub("", text).strip("/")]):
        return
    graph, file, symbol = call.scope.graph, function.unit.file, function.symbol
    scope = call.scope.within(function, call)
    scope = scope._replace(this=call.receiver if call.receiver.lineage else None)
    lines = range(symbol.start_line, symbol.end_line + 1)
    for clients in links_of(graph, Clients, file.path):
        for _, form in _read(graph, file, clients, lines):
            if not _passes_a_parameter(form, scope):
                continue
            for sent in _sent(clients, Evaluated(form, scope), wrappers):
                is_ours = any(text in sent.url for text in given)
                if is_ours and path_of(sent.url, is_relative=False):
                    yield sent


def _passes_a_parameter(form: forms.Expression, scope: Scope) -> bool:
    arguments = [value for _, value in form.arguments] if isinstance(form, forms.Call) else []
    return any(map(scope.bound, forms.variables_in(*arguments)))


def _method(written: Evaluated, options: Evaluated) -> str:
    """Return a request's method, or nothing if that is not known."""
    if options and options.form != "" and options.form is not OMITTED:
        stated = options.argument("method", "type") if options.is_list else options
        written = stated or written
    name = written.name.upper().removeprefix("METHOD") if written.is_known else ""
    return name if name.lower() in VERBS.split("|") else ""


def _below_base(clients: Clients, call: Evaluated, url: str) -> str:
    if re.match(r"\w+://", url):
        return url
    client = call.receiver or call.callee
    if base := clients.base_of(client):
        return f"{base.text.rstrip('/')}/{url.lstrip('/')}"
    # A client whose making is not seen has some base, or a relative path would lead nowhere.
    assert isinstance(call.form, forms.Call)
    is_client = CLIENT_NAME.search(_receiver_name(call.form)) or "axios" in client.origin
    is_relative = re.match(r"[a-z][\w-]*/", url) and call.scope.unit.file.role != "test"
    return f"${{}}/{url}" if is_client and is_relative else url


def _receiver_name(call: forms.Call) -> str:
    return call.callee.holder_name if isinstance(call.callee, forms.Member) else ""


def _text(value: Value) -> str:
    """Return the text of a string, or of the `url` among some options."""
    url = value if value.is_text else value.argument("url")
    return (url if url.is_known else value).text


def _url(given: forms.Expression, scope: Scope) -> str:
    """Return a URL's text. One that `page.url("/edit")` builds starts with `${page}`."""
    if isinstance(given, forms.Joined):
        return "".join(_url(part, scope) for part in given.parts).replace("}//", "}/")
    text = _text(scope.evaluate(given))
    if not isinstance(given, forms.Call) or HOLE.sub("", text).strip("/"):
        return text
    name = getattr(given.callee, "name", "")
    if not (builder := URL_METHOD.fullmatch(name)):
        return text
    owner = builder[1] if builder[1].lower() not in ("", "get") else _receiver_name(given)
    rest = _url(given.arguments[0][1], scope).lstrip("/") if given.arguments else ""
    if owner:
        return f"${{{owner}}}/{rest}"
    return f"/{rest}" if rest else text
