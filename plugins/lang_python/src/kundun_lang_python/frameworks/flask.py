"""Flask, FastAPI and Django Ninja, whose routes are all decorators of a router."""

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
    Routing,
    Use,
    first_argument,
    refers_to,
)
from kundun_contracts.values import Value
from kundun_lang_python.frameworks.templates import PYTHON, PYTHON_OR_TEMPLATE
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression, named

VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace", "websocket")
DECORATORS = (*VERBS, "route", "api_route", "api_operation")
REGISTRARS = ("add_url_rule", "add_api_route", "add_route", "add_resource", "add_api_operation")
MOUNTS = ("register_blueprint", "include_router", "mount", "add_router")
APPLICATIONS = ("Flask", "FastAPI", "Quart", "Starlette", "APIFlask", "Api")
NO_ROUTERS = re.compile(r"(?:unittest|mock|requests|httpx|responses|respx|aiohttp)\b")


def handlers(view: Node) -> list[Reference]:
    return [reference for reference in view.references if reference.name != "as_view"]


def routes(document: Document) -> Iterator[Declaration]:
    code = Code(GRAMMAR, document)
    decorators = "|".join(DECORATORS)
    for call in code.calls(rf"@[\w.]+\.({decorators})\("):
        yield from _route(call, call.annotated)
    for call in code.calls(rf"\.({decorators})\((?=[^\n]*\)\(\w)"):  # as in `app.get("/")(show)`
        if call.role == "function" and (call[0].string or "").startswith("/"):
            yield from _route(call, call.parent[0])
    for call in code.calls(rf"\.({'|'.join(REGISTRARS)})\("):
        if view := _registered_view(call):
            yield from _route(call, view)
    for call in code.calls(rf"\.({'|'.join(MOUNTS)})\("):
        place = call["url_prefix"] or call["prefix"]
        mounted = call[0] or call["router"] or call["blueprint"]
        if call.name in ("mount", "add_router"):
            place = call[0] or call["path"] or place
            mounted = call[1] or call["app"] or call["router"]
        if mounted and "://" not in place.text:  # as a session of `requests` mounts its adapters
            yield Mount(
                expression(place),
                call.line,
                (),
                expression(call.receiver),
                replaces=bool(call["url_prefix"]),
                mounted=expression(mounted),
            )


def _registered_view(call: Node) -> Node:
    if call.name == "add_resource":
        return call[0]
    if call.name == "add_api_route" and not call[1]:
        return call["endpoint"]
    return call["view_func"] or call[-1]


def _route(call: Node, view: Node) -> Iterator[Declaration]:
    is_second = call.name in ("api_operation", "add_resource")
    path = call[1 if is_second else 0] or call["path"] or call["rule"]
    if not path or (call.name == "patch" and re.match(r"\w+\.\w", path.string or "")):
        return
    given = call["endpoint"].string or call["name"].string or call["url_name"].string
    given = given or (None if is_second else call[1].string)
    default = view.name.lower() if call.name == "add_resource" else view.name  # Flask-RESTful's way
    name = given or view.item(0).string or default
    methods = call[0] if call.name == "api_operation" else call["methods"]
    is_class = view.name == "as_view" or call.name == "add_resource"
    usual_method = ANY_METHOD if is_class else "GET"
    yield Name(ROUTE, f".{name}", handlers(view))  # as `url_for` has it within the blueprint
    yield Route(
        call.name.upper() if call.name in VERBS else usual_method,
        expression(path),
        call.line,
        handlers(view),
        name,
        expression(call.receiver),
        end_line=call.end_line,
        served_by=named(view) if view is call.annotated else expression(view),
        methods=expression(methods) if methods else None,
    )


def routing(router: Value) -> Routing | None:
    if made := router.made_by("Blueprint", "APIBlueprint"):
        name = made.argument(0, "name").text
        return Routing(made.argument("url_prefix").text, f"{name}.", is_root=False)
    if made := router.made_by("APIRouter"):
        return Routing(made.argument("prefix").text, is_root=False)
    if router.made_by("NinjaAPI", "NinjaExtraAPI", "Router"):
        return Routing("/", is_root=False)  # Ninja puts a slash between any two parts
    if made := router.made_by(*APPLICATIONS):
        return Routing(made.argument("prefix").text if made.name == "Api" else "")
    if router.name == "router" and router.receiver.made_by(*APPLICATIONS):
        return Routing()
    unfamiliar = router.argument("prefix", "url_prefix")
    return None if NO_ROUTERS.match(router.origin) else Routing(unfamiliar.text, is_root=False)


FLASK_AND_FASTAPI = Framework(
    name="Flask, FastAPI and Django Ninja",
    family="python",
    strict_slashes=True,
    is_used=refers_to("flask", "fastapi", "quart", "ninja"),
    providers=[Provider(PYTHON, routes, (*DECORATORS, *REGISTRARS, *MOUNTS))],
    routing=routing,
    uses=[Use(ROUTE, first_argument(r"\burl_(?:path_)?for"), PYTHON_OR_TEMPLATE)],
    calls=r"/(?:migrations|alembic)/",
)
