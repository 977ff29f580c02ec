"""Routes whose parts are spread over files, and what is said of those that cannot be followed."""

import msgspec
import pytest

from kundun.api import Document, KundunError, forms
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import Code
from kundun_treesitter.values import expression

SPRING = "import org.springframework.web.bind.annotation.*"
APPLICATIONS = {
    "aliases, subclasses and constants": (
        {
            "paths.py": 'ROOT = "/v" + "1"\nPARTS = {"keys": f"{ROOT}/keys"}\n',
            "other.py": 'ROOT = "/other"\n',
            "base.py": """
                from fastapi import APIRouter as Plain
                class Guarded(Plain):
                    def __init__(self, area, **rest):
                        super().__init__(prefix="/" + area, **rest)
            """,
            "keys.py": """
                from base import Guarded
                desk = Guarded("desk")
                @desk.api_route("/{n}", methods=["GET", "PUT"])
                def key(n): ...
            """,
            "main.py": """
                from fastapi import FastAPI
                from keys import desk as front
                from paths import PARTS
                app = FastAPI()
                app.include_router(front, prefix=PARTS["keys"])
            """,
        },
        ["GET /v1/keys/desk/{n} key", "PUT /v1/keys/desk/{n} key"],
    ),
    "factories, helpers and loops": (
        {
            "parts.py": """
                from flask import Blueprint
                def pages():
                    made = Blueprint("pages", __name__, url_prefix="/pages")
                    serve(made, "a", first)
                    serve(made, name="b", view=second)
                    return made
                def serve(on, name, view):
                    on.add_url_rule(f"/{name}", view_func=view)
                def first(): ...
                def second(): ...
            """,
            "app.py": """
                from flask import Flask
                from parts import pages
                app = Flask(__name__)
                for part in (pages(),):
                    app.register_blueprint(part)
            """,
        },
        ["GET /pages/a first", "GET /pages/b second"],
    ),
    "wrapped lists and a decorator": (
        {
            "registry.py": """
                from django.urls import path
                found = []
                def page(route):
                    def register(view):
                        found.append(path(route, view))
                        return view
                    return register
            """,
            "views.py": """
                from registry import page
                @page("oars/")
                def oars(request): ...
                def up(request): ...
            """,
            "urls.py": """
                from django.urls import include, path
                import registry, views
                urlpatterns = [path("club/", include(registry.found))]
                urlpatterns = [path("lake/", include(urlpatterns))]
                urlpatterns += [path("up/", views.up)]
            """,
        },
        ["ANY /up/ up", "ANY /lake/club/oars/ oars"],
    ),
    "viewsets": (
        {
            "views.py": """
                from rest_framework import viewsets
                from rest_framework.decorators import action
                class Lending:
                    @action(detail=True, methods=["post"], url_path="lend-out")
                    def lend(self, request): ...
                    @lend.mapping.delete
                    def recall(self, request): ...
                class Tools(Lending, viewsets.ReadOnlyModelViewSet):
                    lookup_field = "tag"
                    def list(self, request): ...
            """,
            "urls.py": """
                from django.urls import include, path
                from rest_framework.routers import SimpleRouter
                from views import Tools
                router = SimpleRouter(trailing_slash=False)
                router.register("tools", Tools, basename="tool")
                urlpatterns = [path("api/", include([*router.urls]))]
            """,
        },
        [
            "GET /api/tools Tools.list",
            "GET /api/tools/<tag> Tools",
            "POST /api/tools/<tag>/lend-out Lending.lend",
            "DELETE /api/tools/<tag>/lend-out Lending.recall",
        ],
    ),
    "ninja": (
        {
            "shed/rakes.py": """
                from ninja import Router
                router = Router()
                @router.get("{n}")
                def rake(request, n): ...
            """,
            "urls.py": """
                from django.urls import path
                from ninja import NinjaAPI
                api = NinjaAPI()
                api.add_router("rakes", "shed.rakes.router")
                urlpatterns = [path("api/", api.urls)]
            """,
        },
        ["GET /api/rakes/{n} rake"],
    ),
    "spring": (
        {
            "Paths.java": 'class Paths { static final String API = "/api"; }',
            "Docks.java": f"""
                {SPRING};
                interface Docks {{ @GetMapping("/{{n}}") String find(long n); }}
            """,
            "Port.java": f"""
                {SPRING};
                @RestController @RequestMapping(Paths.API + "/docks")
                class Port implements Docks {{ public String find(long n) {{ return ""; }} }}
            """,
            "Trams.kt": f"""
                {SPRING}
                const val LINE = "line"
                @RestController
                @RequestMapping(value = ["${{Paths.API}}/$LINE/trams"])
                class Trams(@Value($$"${{a:#{{null}}}}") val port: Int?) {{
                    @RequestMapping("a", method = [RequestMethod.PUT])
                    fun move() {{}}
                }}
            """,
        },
        ["GET /api/docks/{n} Port.find", "PUT /api/line/trams/a Trams.move"],
    ),
    "asp.net": (
        {
            "Attributes.cs": """
                class VersionedAttribute : Attribute, IRouteTemplateProvider {
                    public VersionedAttribute(int n, string rest) { Template = $"v{n}/{rest}"; }
                    public string Template { get; }
                }
                class V2Attribute : VersionedAttribute {
                    public V2Attribute(string rest = "[Controller]") : base(2, rest) {}
                }
                class ByIdAttribute : HttpPutAttribute { public ByIdAttribute() : base("{id}") {} }
                abstract class Rest : ControllerBase { [ById] public virtual void Save(int id) {} }
            """,
            "OvensController.cs": """
                [V2]
                class OvensController : Rest {
                    [AcceptVerbs("GET", Route = "[action]"), ActionName("Heat")]
                    public void Read() {}
                }
            """,
            "Program.cs": """
                var app = builder.Build();
                app.MapGroup("/shop").MapCarts();
                static class Carts {
                    public static void MapCarts(this RouteGroupBuilder on) {
                        on.MapGroup("carts").MapMethods("/{n}", ["PATCH"], Change);
                    }
                    static void Change() {}
                }
            """,
        },
        [
            "PUT /v2/Ovens/{id} Rest.Save",
            "GET /v2/Ovens/Heat OvensController.Read",
            "PATCH /shop/carts/{n} Carts.Change",
        ],
    ),
}


@pytest.mark.parametrize(("files", "expected"), APPLICATIONS.values(), ids=APPLICATIONS)
def test_routes_are_followed_across_files(project, files, expected):
    reply = project(files).call("list_routes")
    rows = reply["results"]
    found = [f"{row['method']} {row['path']} {row['handler'].partition('::')[2]}" for row in rows]
    assert found == expected
    assert reply.keys().isdisjoint({"notes", "unread"})


def test_what_cannot_be_followed_is_partial_or_unread(project):
    reply = project(
        {
            "loose.py": """
                from fastapi import APIRouter
                router = APIRouter(prefix="/loose")
                @router.get("/a")
                def a(): ...
            """,
            "ring.py": "from main import RING as RING_AGAIN\nLINK = RING_AGAIN + RING_AGAIN\n",
            "main.py": """
                import os, fastapi, ring
                app = fastapi.FastAPI()
                RING = ring.LINK + ring.LINK
                @app.get(os.environ["BASE"] + "/b")
                def b(): ...
                @app.get(f"/c/{RING}")
                def c(): ...
                for found in discover():
                    app.include_router(found)
            """,
        }
    ).call("list_routes")
    assert [(row["path"], row["partial"]) for row in reply["results"]] == [
        ("/…/loose/a", True),
        ("/…/b", True),
        ("/c/…", True),
    ]
    assert reply["unread"] == [
        {"relativePath": "main.py", "line": 9, "text": "app.include_router(found)"}
    ]
    assert "3 routes with a partly unknown path" in reply["notes"][0]


def test_a_controller_that_is_not_parsed_is_unread(project):
    text = f"{SPRING}\n@RestController\nclass Gates(val a: Map<@ ) {{\n@GetMapping fun all( }}\n"
    assert [row["line"] for row in project({"Gates.kt": text}).call("list_routes")["unread"]] == [3]


GAPS = """
    import fastapi, os
    app = fastapi.FastAPI()
    @app.get("/boats")
    def boats(): ...
    app.include_router(*plugins())
    def helper(): ...
"""


def test_only_an_answer_that_rests_on_routes_tells_of_the_missing_ones(project):
    site = project({"main.py": GAPS})
    for tool in ("find_references", "analyze_impact", "find_references"):
        assert any(
            "Routes may be missing" in note for note in site.call(tool, target="boats")["notes"]
        )
    assert "Routes" not in str(site.call("find_references", target="helper").get("notes"))


def test_an_unknown_route_as_a_target_is_offered_near_ones(project):
    with pytest.raises(KundunError, match=r"No route matches `GET /boat`.*`GET /boats`"):
        project({"main.py": GAPS}).call("find_references", target="GET /boat")


def test_an_expression_can_be_stored():
    text = "def add(name, on=app):\n    on.get([f'{BASE}/{name}'], view=lambda: 1)\n"
    written = expression(next(Code(GRAMMAR, Document("a.py", "python", text)).calls(r"(get)\(")))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(written), type=forms.Call) == written
