"""The routes of `net/http` and of the routers that are shaped like it."""

import re
from collections.abc import Iterator

from kundun.api import Document
from kundun_contracts.frameworks import (
    ANY_METHOD,
    ROUTE,
    Declaration,
    Framework,
    Mount,
    Provider,
    Route,
    Use,
    wrapper_argument,
)
from kundun_lang_go.grammar import GRAMMAR
from kundun_treesitter import Code, Node

GO = r"\.go$"
VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
REGISTRARS = (*VERBS, *map(str.upper, VERBS), "Any", "All", "Method", "MethodFunc")
REGISTRARS += ("Handle", "HandleFunc", "Handler", "HandlerFunc")
GROUPS = ("Group", "Route", "PathPrefix", "Path", "Party")
ROUTER_VARIABLE = re.compile(
    r"(?<!\w)(\w++)(?: \*?\w+\.(?:I?Router|RouterGroup|Group|Mux|ServeMux)\b"
    r"| :?= [\w.]+\.(?:Group|PathPrefix|Party)\()"
)
MAX_NESTING = 12


def _prefix(router: Node) -> str:
    """Return the prefix of a router that this file makes by groups, variables and closures."""
    prefix = ""
    closures = [
        call for call in router.enclosing_calls if call.name in GROUPS and call[-1].is_function
    ]
    for _ in range(MAX_NESTING):
        if router.is_call and router.name in GROUPS and not router[0].is_function:
            prefix = f"{router[0].path}{prefix}"
        following = router.receiver if router.is_call else router.value
        if not following or (closures and not closures[-1].holds(following)):
            break
        router = following
    if not closures:
        return prefix
    own = closures[-1][0]
    return _prefix(closures[-1].receiver) + ("" if own.is_function else own.path) + prefix


def _routes(call: Node, handler_is_first: bool) -> Iterator[Route]:
    arguments, chain = call.items, {link.name: link for link in call.chain}
    methods = [call.name] if call.name.title() in VERBS else []
    if len(arguments) > 2 and re.fullmatch(r'"[A-Z]+"|http\.Method\w+', arguments[0].text):
        methods = arguments.pop(0).strings
    pattern = arguments.pop(0).path if len(arguments) > 1 else None
    if pattern is None and not chain.keys() & GROUPS:
        return
    verb, _, path = (pattern or "").rpartition(" ")
    if not arguments or not re.match(r"/|$|\$\{\w+\}/", path):
        return
    if "Methods" in chain:
        methods = [method for item in chain["Methods"].items for method in item.strings]
    handler = arguments[0 if handler_is_first else -1]
    for method in methods or [verb.strip() or ANY_METHOD]:
        yield Route(
            method.removeprefix("Method").upper(),
            _prefix(call.receiver) + path,
            call.name_token.line,
            handler.references,
            chain["Name"][0].path if "Name" in chain else "",
            call.chain[0].receiver.reference,
            call.end_line,
            tentative=not handler.is_function and not call.name.isupper() and not verb,
        )


def routes(document: Document) -> Iterator[Declaration]:
    code = Code(GRAMMAR, document)
    pattern = rf"\.\s*({'|'.join(REGISTRARS)})\((?=[^()\n]*,|\n|(?<=Func\()|(?<=Handler\())"
    for call in code.calls(pattern):
        yield from _routes(call, handler_is_first="labstack/echo" in document.text)
    for call in code.calls(r"\.(Mount|Route|StripPrefix)\("):
        router = call.receiver.reference
        yield Mount(_prefix(call.receiver) + call[0].path, call.line, call[1].references, router)
    text = document.text
    if names := "|".join(
        {*ROUTER_VARIABLE.findall(text)} or re.findall(r"\b(\w++)\.Group\(", text)
    ):
        passed = rf"(?:\b(?:{names})\b[,)]|[\w.]+\.(?:Group|PathPrefix)\()"
        for call in code.calls(rf"\b(\w++)\((?=(?:[^()\n]{{0,100}}, *)?{passed})"):
            for argument in call.items if call.name not in (*REGISTRARS, "Mount") else ():
                if re.match(passed, f"{argument.text},"):
                    root = argument.chain[0].receiver if argument.is_call else argument
                    yield Mount(_prefix(argument), call.line, [call.reference], root.reference)


NET_HTTP = Framework(
    name="net/http",
    family="go",
    strict_slashes=True,
    providers=[Provider(GO, routes, (*REGISTRARS, *GROUPS, "Mount"))],
    uses=[
        Use(ROUTE, wrapper_argument(r"route\.Path|Reverse|URLFor|RouteURL"), GO, "likely"),
    ],
)
