"""The routes of each framework, and the requests that reach them."""

import pytest

RAILS_ROUTES = """
    Rails.application.routes.draw do
      root "home#index"
      get "/top(/:page)" => "home#index", as: :top
      namespace :admin do
        concern(:taggable) { resources :tags, only: :index }
        resources :stories, only: [:show], concerns: :taggable do
          post :hide, on: :member
          resources :votes, only: :create
        end
      end
    end
"""
APPLICATIONS = {
    "laravel": (
        {
            "bootstrap/app.php": "<?php $app->withRouting(api: __DIR__.'/../routes/api.php');",
            "routes/api.php": """
                <?php
                use App\\Pages as P;
                Route::prefix('v1')->name('v1.')->group(function () {
                    Route::apiResource('books.pages', P::class)->only(['show']);
                    Route::match(['get', 'post'], '/old', 'Pages@show')->name('old');
                    Route::controller(P::class)->group(fn () => Route::put('/p/{id?}', 'show'));
                });
                Route::get('/ping', function () { return 1; });
            """,
            "app/Pages.php": "<?php namespace App; class Pages { function show() {} }",
        },
        [
            "GET /api/v1/books/{book}/pages/{page} v1.books.pages.show Pages.show",
            "GET /api/v1/old v1.old Pages.show",
            "POST /api/v1/old v1.old Pages.show",
            "PUT /api/v1/p/{id?} Pages.show",
            "GET /api/ping",
        ],
    ),
    "symfony": (
        {
            "src/Blog.php": """
                <?php
                namespace App;
                use Symfony\\Component\\Routing\\Attribute\\Route;
                #[Route('/blog', name: 'blog_')]
                class Blog {
                    #[Route('/{slug}', name: 'show', methods: ['GET'])]
                    function show() {}
                    /**
                     * @Route("/old", name="old", methods={"POST"})
                     */
                    function old() {}
                }
            """,
            "config/routes.yaml": "home:\n    path: /\n    controller: App\\Blog::show\n",
        },
        [
            "GET /blog/{slug} blog_show Blog.show",
            "POST /blog/old blog_old Blog.old",
            "ANY / home Blog.show",
        ],
    ),
    "django": (
        {
            "site/urls.py": """
                from django.urls import include, path
                urlpatterns = [path("shop/", include("shop.urls"))]
            """,
            "shop/urls.py": """
                from django.urls import include, path, re_path
                from shop.views import Cart, pay as settle
                app_name = "shop"
                api = [path("<int:n>/", guard(settle), name="pay")]
                urlpatterns = [
                    path("v1/", include(api)),
                    re_path(r"^cart/(?P<id>\\d+)/$", Cart.as_view()),
                ]
            """,
            "shop/views.py": "class Cart: ...\ndef pay(request): ...\n",
        },
        ["ANY /shop/v1/<int:n>/ shop:pay pay", "ANY /shop/cart/<id>/ Cart"],
    ),
    "django rest framework": (
        {
            "urls.py": """
                from django.urls import include, path
                class UserViewSet: ...
                v1 = DefaultRouter()
                v1.register(r"users", UserViewSet)
                urlpatterns = [path("api/", include(v1.urls))]
            """
        },
        ["ANY /api/users/ user-list UserViewSet", "ANY /api/users/<pk>/ user-detail UserViewSet"],
    ),
    "flask": (
        {
            "app.py": """
                from flask import Flask
                from auth import bp
                app = Flask(__name__)
                app.register_blueprint(bp, url_prefix="/account")
            """,
            "auth.py": """
                bp = Blueprint("auth", __name__, url_prefix="/auth")
                @bp.route("/in", methods=["POST"])
                def enter(): ...
            """,
        },
        ["POST /account/in auth.enter enter"],
    ),
    "fastapi": (
        {
            "config.py": 'API = "/api"\n',
            "main.py": """
                import config, fastapi, items
                app = fastapi.FastAPI()
                app.include_router(items.router, prefix=config.API)
            """,
            "items.py": """
                router = APIRouter(prefix="/items")
                @router.get("/{id}")
                async def read(id): ...
            """,
        },
        ["GET /api/items/{id} read read"],
    ),
    "rails": (
        {
            "config/routes.rb": RAILS_ROUTES,
            "app/controllers/home_controller.rb": "class HomeController\n def index; end\nend",
            "app/controllers/admin/stories_controller.rb": "class Admin::StoriesController\n"
            " def show; end\n def hide; end\nend",
        },
        [
            "GET / root HomeController.index",
            "GET /top(/:page) top HomeController.index",
            "GET /admin/stories/:story_id/tags admin_story_tags",
            "GET /admin/stories/:id admin_story Admin.StoriesController.show",
            "POST /admin/stories/:id/hide hide_admin_story Admin.StoriesController.hide",
            "POST /admin/stories/:story_id/votes admin_story_votes",
        ],
    ),
    "express": (
        {
            "app.js": """
                const app = require("express")();
                app.use("/users", require("./users"));
                axios.get("/not/a/route", options);
            """,
            "users.js": """
                const router = require("express").Router();
                const remove = guarded(async () => {});
                function show() {}
                router.route("/:id").get(auth, show).delete(remove);
                module.exports = router;
            """,
        },
        ["GET /users/:id show", "DELETE /users/:id remove"],
    ),
    "nest": (
        {
            "main.ts": "app.setGlobalPrefix('api');",
            "cats.ts": """
                import { Controller, Get } from "@nestjs/common";
                @Controller("cats")
                export class Cats {
                  @Get(":id") @Public()
                  find() {}
                }
            """,
        },
        ["GET /api/cats/:id Cats.find"],
    ),
    "next": (
        {
            "package.json": '{"dependencies": {"next": "15"}}',
            "app/(shop)/items/[id]/page.tsx": "export default function Item() {}",
            "app/api/cart/route.ts": "export async function POST() {}",
        },
        ["GET /items/[id] Item", "POST /api/cart POST"],
    ),
    "go": (
        {
            "main.go": """
                package main
                type api struct{}
                func (a *api) show() {}
                func list() {}
                func users(g *gin.RouterGroup) { g.GET("/:id", list) }
                func main() {
                    a := &api{}
                    mux.HandleFunc("POST /feeds/{id}", guard(a.show))
                    v1 := engine.Group("/v1")
                    users(v1.Group("/users"))
                    r.Route("/admin", func(r chi.Router) { r.Get("/all", list) })
                    m.HandleFunc("/old", list).Methods(http.MethodPut).Name("old")
                    client.Post("/not/a/route", a)
                }
            """
        },
        [
            "GET /v1/users/:id list",
            "POST /feeds/{id} api.show",
            "GET /admin/all list",
            "PUT /old old list",
        ],
    ),
    "asp.net": (
        {
            "OrdersController.cs": """
                [Route("api/[controller]")]
                public class OrdersController {
                    [HttpGet("{id}")] public Order Find(int id) => null;
                }
            """,
            "Program.cs": 'var v1 = app.MapGroup("/v1");\nv1.MapPost("/pay", () => 1);',
        },
        ["GET /api/Orders/{id} Orders.Find OrdersController.Find", "POST /v1/pay"],
    ),
    "spring": (
        {
            "Owners.java": """
                import org.springframework.web.bind.annotation.*;
                @RequestMapping("/owners")
                class Owners {
                    @GetMapping({"/{id}", "/me"}) String show() { return ""; }
                    @RequestMapping(method = RequestMethod.POST) void add() {}
                }
            """
        },
        ["GET /owners/{id} Owners.show", "GET /owners/me Owners.show", "POST /owners Owners.add"],
    ),
}


def described(route):
    handler = route.get("handler", "").partition("::")[2]
    return " ".join(filter(None, (route["method"], route["path"], route.get("name"), handler)))


@pytest.mark.parametrize(("files", "expected"), APPLICATIONS.values(), ids=APPLICATIONS)
def test_routes_have_whole_paths_names_and_handlers(project, files, expected):
    reply = project(files).call("list_routes")
    assert [described(route) for route in reply["results"]] == expected
    assert "notes" not in reply


@pytest.mark.parametrize("files", [files for files, _ in APPLICATIONS.values()], ids=APPLICATIONS)
def test_half_typed_routes_fail_no_reader(project, files):
    cuts = {
        f"{size}/{path}": text[:size]
        for path, text in files.items()
        for size in range(9, len(text), 37)
    }
    notes = project(files | cuts).call("list_routes").get("notes", [])
    assert [note for note in notes if not note.startswith("Routes may be missing")] == []


SHOP = {
    "routes/web.php": """
        <?php
        Route::get('/pages/{id}', [Pages::class, 'show'])->name('page');
        Route::get('/pages/new', [Pages::class, 'blank']);
        Route::post('/pages/{id}', [Pages::class, 'save']);
        Route::get('/ping', function () { return uptime(); });
    """,
    "Pages.php": """
        <?php
        class Pages {
            function show() { return view('page'); }
            function blank() {}
            function save() {}
        }
        function uptime() {}
        function title() {}
    """,
    "resources/views/page.blade.php": "<h1>{{ title() }}</h1>",
    "resources/views/list.blade.php": "<a href=\"{{ route('page', 1) }}\">",
    "web.js": "fetch(`/pages/${id}`, { method: 'POST' });\n// fetch('/pages/1');\n",
    "tests/ReadTest.php": """
        <?php
        class ReadTest {
            function test_old() { $this->get('/pages/' . $page->id . '?full=1'); }
        }
    """,
    "tests/NewTest.php": "<?php\nclass NewTest { function test_a() { $this->get('/pages/new'); } }",
    "tests/UpTest.php": "<?php\nclass UpTest { function test_a() { $this->get('/ping'); } }",
}


def places(reply):
    return {f"{row['relativePath']}:{row['line']}" for row in reply["results"]}


def test_a_request_refers_to_the_most_specific_route_of_its_method(project):
    shop = project(SHOP)
    found = {
        name: places(shop.call("find_references", target=name))
        for name in ("show", "blank", "save")
    }
    assert found == {
        "show": {"routes/web.php:2", "tests/ReadTest.php:3", "resources/views/list.blade.php:1"},
        "blank": {"routes/web.php:3", "tests/NewTest.php:2"},
        "save": {"routes/web.php:4", "web.js:1"},
    }


def test_a_route_stands_for_its_handler(project):
    shop = project(SHOP)
    for target in (
        "GET /pages/7",
        "get /pages/{id}",
        "page",
        "GET https://shop.example/pages/7?a=1",
    ):
        assert shop.call("read_symbol", target=target)["symbol"] == "Pages.show"
    assert "uptime()" in shop.call("read_symbol", target="GET /ping")["source"]
    assert places(shop.call("find_references", target="GET /ping")) == {"tests/UpTest.php:2"}
    assert [
        route["path"] for route in shop.call("list_routes", query="POST /pages/3")["results"]
    ] == ["/pages/{id}"]


def test_impact_follows_templates_and_routes_to_tests(project):
    shop = project(SHOP)
    reply = shop.call("analyze_impact", target="title")
    assert reply["tests"][0]["relativePath"] == "tests/ReadTest.php"
    assert [route["path"] for route in reply["routes"]] == ["/pages/{id}"]
    assert "resources/views/page.blade.php" in reply["templates"]
    tests = shop.call("analyze_impact", target="uptime")["tests"]
    assert tests[0]["relativePath"] == "tests/UpTest.php"


def test_an_edit_to_a_prefix_moves_the_routes_of_other_files(project):
    site = project(APPLICATIONS["django"][0])
    assert site.call("list_routes")["results"][0]["path"].startswith("/shop/")
    site.write("site/urls.py", (site.root / "site/urls.py").read_text().replace("shop/", "store/"))
    assert site.call("list_routes")["results"][0]["path"].startswith("/store/")


def test_tests_are_found_through_commands_and_fixtures(project):
    site = project(
        {
            "app/core.py": "import django\ndef sweep(): ...\ndef seed(): ...\n",
            "app/management/commands/tidy.py": """
                from app.core import sweep
                class Command:
                    def handle(self): sweep()
            """,
            "tests/conftest.py": "from app.core import seed\ndef rows(): seed()\n",
            "tests/test_night.py": "def test_it(): call_command('tidy')\n",
            "tests/test_day.py": "def test_it(rows): ...\n",
        }
    )
    for target, test in (("sweep", "tests/test_night.py"), ("seed", "tests/test_day.py")):
        assert site.call("analyze_impact", target=target)["tests"][0]["relativePath"] == test


def test_a_restful_resource_is_named_after_its_class_in_lower_case(project):
    app = """
        from flask import Flask
        from flask_restful import Api, Resource
        api = Api(Flask(__name__))
        class TodoList(Resource):
            def get(self): ...
        api.add_resource(TodoList, "/todos")
        api.add_resource(TodoList, "/all", endpoint="Everything")
    """
    routes = project({"app.py": app}).call("list_routes")["results"]
    assert [route["name"] for route in routes] == ["todolist", "Everything"]


def test_a_go_call_that_begins_with_a_context_is_no_route(project):
    client = """
        package client
        func query(base string) string { return base }
        func (c *Client) Entries(ctx context.Context) { c.request.Get(ctx, query("/entries")) }
    """
    assert project({"client.go": client}).call("list_routes")["total"] == 0
