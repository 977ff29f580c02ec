"""The routes of `net/http`, and of gin, chi, echo, gorilla and the routers shaped like them."""

import re
from collections.abc import Iterator

from kundun.api import Document, forms
from kundun_contracts.frameworks import (
    ANY_METHOD,
    ROUTE,
    Declaration,
    Framework,
    Mount,
    Provider,
    Route,
    Routing,
    Use,
    wrapper_argument,
)
from kundun_contracts.values import Value
from kundun_lang_go.grammar import GRAMMAR
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression, passed_handler, value_reader

GO = r"\.go$"
VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "Connect", "Trace")
HANDLERS = ("Handle", "HandleFunc", "Handler", "HandlerFunc")
WITH_METHODS = ("Method", "MethodFunc", "Match", "Add")
REGISTRARS = (*VERBS, *map(str.upper, VERBS), "Any", "All", *WITH_METHODS, *HANDLERS)
GROUPS = ("Group", "Route", "PathPrefix", "Path", "Party", "Combo")
CHAINED = (
    *(*GROUPS, *REGISTRARS, "With", "Use", "Subrouter", "NewRoute", "Methods", "Name", "Host"),
    *("Schemes", "Headers", "Queries", "MatcherFunc", "StrictSlash", "SkipClean", "UseEncodedPath"),
)
"""The methods that give a router again, or a group of it."""
LIBRARY = r"(?:gin|chi|echo|mux|fiber|httprouter|iris|macaron|flamego)"
CONSTRUCTOR = re.compile(
    rf"(?:.*/)?{LIBRARY}(?:[./]v\d+)?\.(?:New\w*|Default|Classic)\(\)"
    r"|net/http(?:\.NewServeMux\(\)|\.DefaultServeMux|\.ServeMux\(\))?"
)
ROOT_TYPE = re.compile(
    r"\*?(?:gin\.Engine|echo\.Echo|http\.ServeMux|fiber\.App|httprouter\.Router)\b"
)
ROUTER_TYPE = re.compile(rf"\*?{LIBRARY}\.(?:I?Rout(?:er|es)|RouterGroup|Group|Mux|Party)\b")
NO_ROUTERS = re.compile(
    r"net/|.*(?:[cC]lient|Context|resty|httpexpect|gock|httpmock|redis|[cC]ache)"
)
CONTEXT = re.compile(r"ctx|\w+Ctx|context\.\w+\(\)|[\w.()]+\.Context\(\)")
LOGGER = re.compile(r"(?i)s?log(?:ger|rus)?")  # it has a `Trace`
ROUTER_WORD = re.compile(r"(?i)rout|mux|group|engine|app|serve|web|api|handler")
METHOD = re.compile(r'(?:\[\]string\{\s*)?(?:"[A-Z]+"|\w+\.Method[A-Z]\w+|echo\.[A-Z]+\b)')
PATTERN = re.compile(
    r"(?:(?:\$\{Method(\w+)\}|([A-Z]+|\$\{\w*\}))[ \t]+)?(?:\w[\w.-]*\.\w+(?=/))?(.*)"
)
MAX_CHAIN = 50


def routes(document: Document) -> Iterator[Declaration]:
    code = Code(GRAMMAR, document)
    plain = "|".join(name for name in REGISTRARS if name != "Add")
    # `Get("key")` has no handler, and `Add` is a route only with a method.
    pattern = rf"""\.\s*((?:{plain})(?=\((?!\s*(?:"[^"\n]*")?\s*\)))|Add(?=\([^,\n]+,[^,\n]+,))"""
    for call in code.calls(pattern):
        if route := _route(call, handler_is_first="labstack/echo" in document.text):
            yield route
    for call in code.calls(r"\.\s*(Mount|Route|Group|StripPrefix)\("):
        if mount := _mount(call):
            yield mount


def _enclosing_prefix(call: Node) -> list[forms.Expression]:
    """Return the prefixes of the groups around a call that pass no router, as Macaron's do."""
    groups = (outer for outer in call.enclosing_calls if outer.name == "Group" and outer[1])
    return [
        expression(group[0])
        for group in groups
        if group[1].is_function and not group[1].field("parameters").parts
    ]


def _route(call: Node, handler_is_first: bool) -> Route | None:
    arguments, chain = call.items, {link.name: link for link in call.chain}
    methods = None
    if len(arguments) > 2 and (call.name in (*WITH_METHODS, *HANDLERS)):
        methods = expression(arguments.pop(0))
    elif call.name in WITH_METHODS:
        return None
    if "Methods" in chain:
        given = tuple(("", expression(item)) for item in chain["Methods"].items)
        methods = forms.Collection(call.line, call.end_byte, given)
    has_path = len(arguments) > 1 and "Combo" not in chain
    if not arguments or not (has_path or chain.keys() & GROUPS):
        return None
    if call.name == "Add" and not (METHOD.match(call[0].text) or handler_is_first):
        return None
    if CONTEXT.fullmatch(call[0].text):  # a client or a store, as in `Get(ctx, key)`
        return None
    path = expression(arguments.pop(0)) if has_path else ""
    handler = arguments[0 if handler_is_first else -1]
    if _stripping(handler) or handler.string is not None or handler.type == "nil":
        return None
    if "PathPrefix" in chain and not has_path and "Subrouter" not in chain:
        path = "/*"
    is_plain_path = isinstance(path, str) and bool(re.match(r"(?:[A-Z]+ +[\w.-]*)?/", path))
    return Route(
        call.name.upper() if call.name.title() in VERBS else ANY_METHOD,
        forms.joined(*_enclosing_prefix(call), path),
        call.name_token.line,
        handler.references,
        expression(chain["Name"][0]) if "Name" in chain else "",
        expression(call.receiver),
        call.end_line,
        tentative=not ((is_plain_path and handler.is_function) or call.name.isupper()),
        served_by=passed_handler(handler),
        methods=methods,
    )


def _stripping(handler: Node) -> bool:
    return handler.name == "StripPrefix" and "FileServer" not in handler.text


def _mount(call: Node) -> Mount | None:
    router, prefix, mounted = call.receiver, call[0] if call[1] else call.nothing, call[-1]
    if call.name == "StripPrefix":
        serving = (outer.receiver for outer in call.enclosing_calls if outer.name in HANDLERS)
        router = next(serving, call.nothing)
    elif call.name == "Group":  # chi's takes only a function, and gin's a path and middleware
        if call[1] or not mounted.is_function:
            return None
    elif not call[1]:
        return None
    return Mount(
        expression(prefix),
        call.name_token.line,
        mounted.references,
        expression(router) if router else None,
        mounted=expression(mounted),
    )


def routing(router: Value) -> Routing | None:
    prefix = ""
    for _ in range(MAX_CHAIN):
        if not (router.made_by(*CHAINED) and router.receiver):
            break
        if router.name in GROUPS and not (own := router.argument(0)).is_function:
            prefix = f"/{own.text}{prefix}" if own.text else prefix
        router = router.receiver
    if CONSTRUCTOR.fullmatch(router.origin) or ROOT_TYPE.match(router.declared_type):
        # `http.Get` and `http.Post` are a client's.
        return Routing(prefix, is_certain=router.origin != "net/http", base=router)
    if ROUTER_TYPE.match(router.declared_type):
        return Routing(prefix, is_root=False, is_certain=True, base=router)
    if NO_ROUTERS.match(router.origin or router.declared_type) or LOGGER.fullmatch(router.name):
        return None
    is_other_type = router.location and not ROUTER_WORD.search(router.declared_type or router.name)
    return None if is_other_type else Routing(prefix, base=router)


def refine(route: Route) -> Route | None:
    """Take the method and the host out of a pattern such as `GET example.com/a`."""
    parts = PATTERN.match(str(route.path))
    assert parts
    stated, path = parts[1] or parts[2] or "", parts[3]
    if route.tentative and not stated and not re.match(r"/|$|\$\{\w*\}", path):
        return None
    return route._replace(
        method=stated.upper() if stated.isalpha() else route.method,
        path=path and f"/{path}",
        tentative=route.tentative and not stated,
    )


NET_HTTP = Framework(
    name="net/http",
    family="go",
    strict_slashes=True,
    providers=[Provider(GO, routes, (*REGISTRARS, *GROUPS, "Mount", "StripPrefix"))],
    readers=[value_reader(GRAMMAR, GO)],
    routing=routing,
    refine=refine,
    uses=[Use(ROUTE, wrapper_argument(r"route\.Path|Reverse|URLFor|RouteURL"), GO, "likely")],
)
