"""The procedures of tRPC, each served at its dotted path below an adapter."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import Document, forms
from kundun_contracts.frameworks import (
    ROUTE,
    Declaration,
    Framework,
    Mount,
    Pending,
    Provider,
    Route,
    Routing,
    Unread,
    Use,
    refers_to,
)
from kundun_contracts.values import Value
from kundun_lang_ts.frameworks.file_routes import folder_path
from kundun_lang_ts.frameworks.routers import SCRIPTS
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.languages import FAMILY
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression

PROCEDURES = {"query": "GET", "subscription": "GET", "mutation": "POST"}
MIDDLEWARE = ("createExpressMiddleware", "createKoaMiddleware", "trpcServer")
SERVERS = ("createHTTPServer", "createHTTPHandler", "fetchRequestHandler", "createNextApiHandler")
CLIENT_METHODS = (
    r"query|mutate|subscribe|fetch|prefetch|use(?:Suspense)?(?:Infinite)?Query|useMutation"
    r"|useSubscription|(?:infiniteQ|q)ueryOptions|mutationOptions"
)
MAX_NESTING = 8


def declarations(document: Document) -> Iterator[Declaration]:
    code = Code(GRAMMAR, document)
    for call in code.calls(r"\b(\w*[rR]outer)\((?=\s*\{)"):
        yield from _entries(call[0], "", expression(call))
    for call in code.calls(r"\b(mergeRouters)\("):
        for merged in call.items:
            yield Mount("", call.line, (), expression(call), mounted=expression(merged))
    for call in code.calls(rf"\b({'|'.join((*MIDDLEWARE, *SERVERS))})(?:<\w+>)?\("):
        whole = expression(call)
        folder = folder_path(document.path) if call.name == "createNextApiHandler" else ""
        yield Pending("adapter", call.line, [whole, expression(call[0]), folder])
    for call in code.calls(r"\.(register)\((?=\s*fastifyTRPCPlugin)"):
        options = forms.Member(call.line, 0, expression(call[1]), "trpcOptions")
        yield Pending("adapter", call.line, [expression(call[0]), options, ""])


def _entries(record: Node, prefix: str, router: forms.Expression) -> Iterator[Declaration]:
    for key, value in record.entries:
        path = prefix + (key.text.strip("\"'") if key else value.name)
        if value.type == "object":
            yield from _entries(value, f"{path}.", router)
        elif value.is_call and value.name in PROCEDURES:
            method, handler = PROCEDURES[value.name], value[-1].references
            yield Route(method, path, key.line, handler, path, router, value.end_line)
        elif value.type == "spread_element":
            yield Pending("entry", value.line, [router, prefix[:-1], expression(value[0])])
        else:
            yield Pending("entry", value.line, [router, path, expression(value)])


def expand(pending: Pending, values: Sequence[Value]) -> Iterator[Declaration]:
    if pending.kind == "entry":
        router, path, value = values
        if routing(router):
            yield from _entry(router, path.text, value, pending.line, MAX_NESTING)
        return
    adapter, options, folder = values
    own = options.member("basePath") or options.member("endpoint") or folder
    prefix = "" if adapter.name in MIDDLEWARE else own.text
    yield Mount(f"{prefix}/", pending.line, (), adapter, mounted=options.member("router"))


def _entry(router: Value, path: str, value: Value, line: int, depth: int) -> Iterator[Declaration]:
    """Yield what an entry stands for: a procedure, a router, or a plain object of more."""
    below = f"{path}." if path else ""
    if value.name in PROCEDURES:
        handler = value.argument(0)
        yield Route(PROCEDURES[value.name], path, line, (), path, router, served_by=handler)
    elif routing(value):
        yield Mount(below, line, (), router, below, mounted=value)
    elif value.entries and depth:
        for key, inner in value.entries.items():
            yield from _entry(router, below + key, inner, line, depth - 1)
    else:
        yield Unread(line)


def routing(router: Value) -> Routing | None:
    if router.name in SERVERS:
        return Routing()
    is_router = re.fullmatch(r"@trpc/server\..*\.(?:router|mergeRouters)\(\)", router.origin)
    is_mounted = is_router or router.name in (*MIDDLEWARE, "fastifyTRPCPlugin")
    return Routing(is_root=False, is_certain=True) if is_mounted else None


TRPC = Framework(
    name="tRPC",
    family=FAMILY,
    strict_slashes=True,
    is_used=refers_to("initTRPC"),
    providers=[Provider(SCRIPTS, declarations)],
    uses=[
        Use(
            ROUTE,
            r"\b(?i:\w*(?:trpc|api|client|utils|caller))\.(?P<name>\w+(?:\.\w+)*?)"
            rf"\s*\.(?:{CLIENT_METHODS})\(",
            rf"{SCRIPTS}|\.(?:vue|svelte)$",
        )
    ],
    routing=routing,
    expand=expand,
)
