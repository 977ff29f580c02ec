"""Flask and FastAPI, whose routes are both decorators of a router's variable."""

import re
from collections.abc import Iterator

from kundun.api import Document
from kundun_contracts.frameworks import (
    ROUTE,
    Declaration,
    Framework,
    Mount,
    Name,
    Provider,
    Route,
    Router,
    Use,
    first_argument,
    refers_to,
)
from kundun_lang_python.frameworks.templates import PYTHON, PYTHON_OR_TEMPLATE
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import Code

VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "websocket")
DECORATORS = (*VERBS, "route", "api_route")
REGISTRARS = ("add_url_rule", "add_api_route")
MOUNTS = ("register_blueprint", "include_router", "mount")
ROUTERS = ("Blueprint", "APIRouter")


def routes(document: Document) -> Iterator[Declaration]:
    code = Code(GRAMMAR, document)
    decorators = code.calls(rf"@[\w.]+\.({'|'.join(DECORATORS)})\(")
    for call in (*decorators, *code.calls(rf"\.({'|'.join(REGISTRARS)})\(")):
        path = (call[0] or call["path"] or call["rule"]).path
        function = call.annotated or call["view_func"] or call[-1]
        if not re.match(r"/|$|\$\{", path) or call.receiver.name == "mock":
            continue
        handler = [reference for reference in function.references if reference.name != "as_view"]
        given = call["endpoint"].string or call["name"].string or call[1].string
        name = given or function.item(0).string or function.name
        yield Name(ROUTE, f".{name}", handler)  # as `url_for` has it within the blueprint
        for method in [call.name] if call.name in VERBS else call["methods"].strings or ["GET"]:
            yield Route(method.upper(), path, call.line, handler, name, call.receiver.reference)
    for call in code.calls(rf"\b({'|'.join(ROUTERS)})\("):
        prefix, name = (call["url_prefix"] or call["prefix"]).path, call[0].path
        yield Router(call.assignment.variable.reference, prefix, name and f"{name}.")
    for call in code.calls(rf"\.({'|'.join(MOUNTS)})\("):
        place, mounted = call["url_prefix"] or call["prefix"], call[0]
        if call.name == "mount":
            place, mounted = call[0], call[1]
        target, router = mounted.references[:1], call.receiver.reference
        yield Mount(place.path, call.line, target, router, replaces=bool(call["url_prefix"]))


FLASK_AND_FASTAPI = Framework(
    name="Flask and FastAPI",
    family="python",
    strict_slashes=True,
    is_used=refers_to("flask", "fastapi", "quart"),
    providers=[Provider(PYTHON, routes, (*DECORATORS, *REGISTRARS, *MOUNTS, *ROUTERS))],
    uses=[Use(ROUTE, first_argument(r"\burl_(?:path_)?for"), PYTHON_OR_TEMPLATE)],
    calls=r"/(?:migrations|alembic)/",
)
