"""Laravel's routes, commands and generated model members."""

import re
from collections.abc import Iterator

from kundun.api import Document, Reference
from kundun_contracts.frameworks import (
    ANY_METHOD,
    ROUTE,
    Declaration,
    Framework,
    Mount,
    Name,
    Provider,
    Route,
    Use,
    first_argument,
    named_by_path,
    refers_to,
)
from kundun_lang_php.frameworks.forwarding import (
    QUERY_METHODS,
    RECORD_METHODS,
    generated_members,
    laravel_member,
)
from kundun_lang_php.frameworks.templates import callable_references, class_expression
from kundun_lang_php.grammar import GRAMMAR, INCLUDED_PATH
from kundun_treesitter import Code, Node

VERBS = "get|post|put|patch|delete|options|any|match|view|redirect|fallback"
RESOURCE_ACTIONS = (
    ("index", "GET", ""),
    ("create", "GET", "/create"),
    ("store", "POST", ""),
    ("show", "GET", "/{}"),
    ("edit", "GET", "/{}/edit"),
    ("update", "PUT", "/{}"),
    ("update", "PATCH", "/{}"),
    ("destroy", "DELETE", "/{}"),
)
PHP = r"\.php$"


def _settings(call: Node) -> dict[str, Node]:
    """Return what a call's chain and its array of attributes say, by the name of the setting."""
    found = {link.name: link[0] for link in call.chain}
    return found | (call[0].options if call.name == "group" else call[1].options | call[2].options)


def _inherited(groups: list[Node], *keys: str) -> list[Node]:
    settings = map(_settings, groups)
    return [given[key] for given in settings for key in keys if key in given]


def _groups(inner: Node) -> list[Node]:
    return [call for call in inner.enclosing_calls if call.name == "group"]


def _prefixes(calls: list[Node]) -> tuple[str, str]:
    """Return the path and the name that some groups, and perhaps a route, add up to."""
    path = "/".join(prefix.path for prefix in _inherited(calls, "prefix"))
    return path, "".join(name.path for name in _inherited(calls, "name", "as"))


def _handler(call: Node, action: Node) -> list[Reference]:
    action = action.option("uses") or action
    if action.is_function or call.name in ("view", "redirect"):
        return []
    if action.string is None and action.item(1):
        return callable_references(action)
    controller, _, method = class_expression(action.item(0) or action).partition("@")
    shared = _inherited(_groups(call), "controller")
    if action.string and shared and not method:
        controller, method = class_expression(shared[-1]), controller
    return [Reference(method or "__invoke", "use", action.line, -1, controller)]


def _plain_routes(call: Node) -> Iterator[Route]:
    prefix, name = _prefixes([*_groups(call), call])
    is_named = bool(_inherited([call], "name", "as"))
    methods, path = [call.name.upper()], call[0].path
    if call.name == "match":
        methods, path = [method.upper() for method in call[0].strings], call[1].path
    elif call.name in ("any", "redirect"):
        methods = [ANY_METHOD]
    elif call.name in ("view", "fallback"):
        methods, path = ["GET"], path if call.name == "view" else "{*fallback}"
    handler, line = _handler(call, call[-1]), call.name_token.line
    for method in methods:
        yield Route(
            method,
            f"{prefix}/{path}",
            line,
            handler,
            name if is_named else "",
            end_line=call.end_line,
        )


def _resource_routes(call: Node, resource: str, controller: Node) -> Iterator[Route]:
    prefix, name = _prefixes(_groups(call))
    given = {link.name: [s for item in link.items for s in item.strings] for link in call.chain}
    given |= {key: value.strings for key, value in call[2].options.items()}
    omitted = given.get("except", []) + (["create", "edit"] if call.name.startswith("api") else [])
    folder, _, resource = resource.rpartition("/")
    *parents, own = resource.split(".")
    base = "".join(f"/{parent}/{_parameter(parent)}" for parent in parents)
    for action, method, ending in RESOURCE_ACTIONS:
        if action in given.get("only", [action]) and action not in omitted:
            is_shallow = "shallow" in given and "{}" in ending
            outer = "" if is_shallow else base
            path = f"{prefix}/{folder}{outer}/{own}{ending.format(_parameter(own))}"
            handler = [Reference(action, "use", controller.line, -1, class_expression(controller))]
            full_name = f"{name}{own if is_shallow else resource}.{action}"
            yield Route(method, path, controller.line, handler, full_name)


def _parameter(plural: str) -> str:
    return "{" + re.sub("ies$", "y", plural).removesuffix("s").replace("-", "_") + "}"


def _is_on_router(call: Node) -> bool:
    return bool(re.search(r"(?:\bRoute|[rR]outer)$", call.chain[0].receiver.text))


def routes(document: Document) -> Iterator[Declaration]:
    if not re.search(r"Route::|[rR]outer->|withRouting", document.text):
        return
    code = Code(GRAMMAR, document)
    for call in filter(_is_on_router, code.calls(rf"(?:::|->)({VERBS})\(")):
        if call[1] or call.name == "fallback":
            yield from _plain_routes(call)
    for call in filter(_is_on_router, code.calls(r"(?:::|->)((?:apiR|r)esources?)\(")):
        for resource, controller in (call[0].options or {call[0].path: call[1]}).items():
            yield from _resource_routes(call, resource, controller)
    for token in code.tokens(r"""(\.php)['"]"""):
        if included := INCLUDED_PATH.search(f"'{token.text}'"):
            prefix, name = _prefixes(_groups(token))
            for call in token.enclosing_calls:
                if call.name == "withRouting" and call["api"].holds(token):
                    prefix = call["apiPrefix"].path or "api"
            yield Mount(prefix, token.line, included[1].lstrip("/"), name_prefix=name)


def commands(document: Document) -> Iterator[Name]:
    command = re.search(r"""\$(?:signature|name)\s*=\s*["']\s*([\w:-]+)""", document.text)
    for method in Code(GRAMMAR, document).tokens(r"function (handle)\(") if command else ():
        yield Name("artisan command", command[1] if command else "", [method.reference])


LARAVEL = Framework(
    name="Laravel",
    family="php",
    is_used=refers_to("Illuminate", "Route", "Laravel"),
    providers=[
        Provider(PHP, routes, ("Route", "Router", "withRouting")),
        Provider(r"(?:^|/)routes/.*\.php$", routes),
        Provider(PHP, commands, ("Command",)),
        named_by_path("inertia page", r"resources/[jt]s/[pP]ages/(.+)\.(?:vue|svelte|[jt]sx)$"),
    ],
    uses=[
        Use(
            ROUTE,
            first_argument(r"(?<!request->)\b(?:to_)?route|ToRoute|[sS]ignedRoute"),
            r"\.(?:php|vue|[jt]sx?)$",
        ),
        Use(
            "artisan command",
            r"""(?:artisan|call|callSilently|command|queue)\(\s*["'](?P<name>[\w:-]+)""",
            PHP,
        ),
        Use("inertia page", first_argument(r"Inertia::render|\binertia"), PHP),
    ],
    generates=generated_members,
    forwards=laravel_member,
    item_methods=RECORD_METHODS.split(),
    collection_methods=QUERY_METHODS.split(),
    calls=r"(?:^|/)database/|(?:Policies|Observers|Listeners|Providers|Middleware|Jobs|Casts)/"
    r"|\.(?:boot|initialize)[A-Z]\w*$",
)
