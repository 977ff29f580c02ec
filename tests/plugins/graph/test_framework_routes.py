"""The ways to declare a route in each framework of JavaScript, Go, PHP and Ruby."""

import pytest

APPLICATIONS = {
    "express": (
        {
            "app.js": """
                const express = require('express')
                const { attach } = require('./attach')
                const site = express()
                site.use(express.json(), (req, res, next) => next())
                site.use(['/v1', '/latest'], guard, require('./birds'))
                const inner = express.Router()
                site.use('/inner', inner)
                attach(inner)
                const table = [{ at: '/a', router: require('./birds') }]
                table.forEach(({ at, router }) => site.use(at, router))
                site.get('port')
                new Map().get('/key', fallback)
            """,
            "attach.js": """
                function count() {}
                function attach(target) { target.get(['/count', '/sum'], count) }
                module.exports = { attach }
            """,
            "birds.js": """
                function song() {}
                module.exports = require('express').Router().get('/song{/:bird}', song)
            """,
        },
        """
        GET /inner/count count
        GET /inner/sum count
        GET /v1/song{/:bird} song
        GET /latest/song{/:bird} song
        GET /a/song{/:bird} song
        """,
    ),
    "koa": (
        {
            "app.ts": """
                import Koa from 'koa'
                import mount from 'koa-mount'
                import Router from '@koa/router'
                import maps from './maps'
                const api = new Koa()
                const all = new Router({ prefix: '/v2' })
                all.use('/', maps.routes(), maps.allowedMethods())
                api.use(all.routes())
                new Koa().use(mount('/api', api))
            """,
            "maps.ts": """
                import Router from '@koa/router'
                const maps = new Router()
                maps.prefix('/atlas')
                maps.post('maps.list', async (ctx) => {})
                maps.del('one', '/:id', async (ctx) => {})
                maps.register('fold', ['get'], [guard, async (ctx) => {}])
                export default maps
            """,
            "maps.test.ts": """
                const server = start()
                server.post('/api/maps.burn', body, () => {})
            """,
        },
        """
        POST /api/v2/atlas/maps.list
        DELETE /api/v2/atlas/:id
        GET /api/v2/atlas/fold
        """,
    ),
    "hono": (
        {
            "app.ts": """
                import { Hono } from 'hono'
                import bells from './bells'
                const app = new Hono<{ Bindings: Env }>().basePath('/api')
                app.on(['PUT', 'PATCH'], '/tower', (c) => c.text(''))
                app.route('/bells', bells)
            """,
            "bells.ts": """
                import { Hono } from 'hono'
                function ring() {}
                export default new Hono().get('/:id', (c) => c.text('')).post(ring)
            """,
        },
        """
        PUT /api/tower
        PATCH /api/tower
        GET /api/bells/:id
        POST /api/bells/:id ring
        """,
    ),
    "fastify": (
        {
            "app.js": """
                import Fastify from 'fastify'
                import fp from 'fastify-plugin'
                import locks from './locks.js'
                const app = Fastify()
                app.register(async (v1) => {
                  v1.register(locks, { prefix: '/locks' })
                  v1.register(import('./keys.js'), { prefix: '/keys' })
                  v1.register(fp((same) => same.get('/up', () => 1)), { prefix: '/no' })
                }, { prefix: '/v1' })
            """,
            "keys.js": """
                function cut() {}
                export default async function (f) {
                  f.route({ method: ['POST', 'PUT'], url: '/', handler: cut })
                }
            """,
            "locks.js": """
                function pick() {}
                const locks = async (f) => { f.get('/:id', { schema: {}, handler: pick }) }
                export default locks
            """,
        },
        """
        GET /v1/up
        POST /v1/keys cut
        PUT /v1/keys cut
        GET /v1/locks/:id pick
        """,
    ),
    "nest": (
        {
            "main.ts": """
                import { RequestMethod, VersioningType } from '@nestjs/common'
                const exclude = [{ path: 'kites/up', method: RequestMethod.GET }]
                app.setGlobalPrefix('api', { exclude })
                app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' })
            """,
            "base.ts": """
                import { Delete } from '@nestjs/common'
                export enum Area { Kites = 'kites' }
                export class Base {
                  @Delete(':id')
                  drop() {}
                }
            """,
            "kites.ts": """
                import { Controller, Get, Post, Version } from '@nestjs/common'
                import { Area, Base } from './base'
                @Controller(Area.Kites)
                export class Kites extends Base {
                  @Get('up')
                  up() {}
                  @Version('2')
                  @Post(['up', 'high'])
                  raise() {}
                }
            """,
        },
        """
        DELETE /api/v1/kites/:id Base.drop
        GET /v1/kites/up Kites.up
        POST /api/v2/kites/up Kites.raise
        POST /api/v2/kites/high Kites.raise
        """,
    ),
    "nest's router module": (
        {
            "main.ts": "app.setGlobalPrefix('api')",
            "all.ts": """
                import { Controller, Get, Module } from '@nestjs/common'
                import { RouterModule } from '@nestjs/core'
                @Controller({ path: 'staff' })
                class Staff {
                  @Get()
                  list() {}
                }
                @Module({ controllers: [Staff] })
                class Office {}
                const children = [{ path: 'in', module: Office }]
                RouterModule.register([{ path: 'admin', children }])
            """,
        },
        "GET /api/admin/in/staff Staff.list",
    ),
    "nest's versions before a module's path": (
        {
            "main.ts": """
                app.setGlobalPrefix('api', { exclude: ['admin/staff/up'] })
                app.enableVersioning({ defaultVersion: '1' })
            """,
            "all.ts": """
                import { Controller, Get, Module, Version } from '@nestjs/common'
                @Controller('staff')
                class Staff {
                  @Get('up')
                  up() {}
                  @Version('2')
                  @Get()
                  list() {}
                }
                @Module({ controllers: [Staff] })
                class Office {}
                RouterModule.register([{ path: 'admin', module: Office }])
            """,
        },
        """
        GET /v1/admin/staff/up Staff.up
        GET /api/v2/admin/staff Staff.list
        """,
    ),
    "several nest applications": (
        {
            **{
                f"{folder}/{name}.ts": f"""
                    import {{ Controller, Get, Module }} from '@nestjs/common'
                    @Controller('{name}')
                    class List {{
                      @Get()
                      all() {{}}
                    }}
                    @Module({{ controllers: [List] }})
                    export class Part {{}}
                """
                for folder, name in [("a", "ants"), ("b", "bees"), ("c", "cats"), ("lib", "dogs")]
            },
            "a/main.ts": "const app = await NestFactory.create(load())\napp.setGlobalPrefix('a')",
            "b/main.ts": """
                import { Part } from '../lib/dogs'
                import { setUp } from './setup'
                @Module({ imports: [Part] })
                class Root {}
                const app = await NestFactory.create(Root)
                setUp(app)
            """,
            "b/setup.ts": "export function setUp(app) { app.setGlobalPrefix('b') }",
            "c/main.ts": "const app = await NestFactory.create(load())",
        },
        """
        GET /a/ants List.all
        GET /b/bees List.all
        GET /cats List.all
        GET /b/dogs List.all
        """,
    ),
    "concerns across drawn files": (
        {
            "config/routes.rb": """
                Rails.application.routes.draw do
                  concern(:liked) { post :like }
                  draw :shared
                  namespace(:admin) { draw :admin }
                end
            """,
            "config/routes/shared.rb": "concern :noted do\n  get :notes\n  concerns :liked\nend",
            "config/routes/admin.rb": "resources :pots, only: [], concerns: :noted",
        },
        """
        POST /admin/pots/:pot_id/like
        GET /admin/pots/:pot_id/notes
        """,
    ),
    "controllers in a loop": (
        {
            "app/All.php": "<?php class Pots { function index() {} function __invoke() {} }",
            "routes/web.php": """
                <?php
                use Illuminate\\Support\\Facades\\Route;
                foreach (['pots' => Pots::class] as $path => $controller) {
                    Route::get($path, [$controller, 'index']);
                    Route::post($path, $controller);
                    Route::resource('jars', $controller)->only('index');
                }
                foreach (['index'] as $action) {
                    Route::put($action, [Pots::class, $action]);
                }
            """,
        },
        """
        GET /pots Pots.index
        POST /pots Pots.__invoke
        GET /jars Pots.index
        PUT /index Pots.index
        """,
    ),
    "a struct that serves chi's routes": (
        {
            "main.go": """
                package main
                import ("net/http"; "github.com/go-chi/chi/v5"; "example.org/log")
                type API struct{ http.Handler }
                func New() *API {
                    api := &API{}
                    api.Handler = api.routes()
                    return api
                }
                func (api *API) routes() http.Handler {
                    r := chi.NewRouter()
                    crud(r, "/pots", pots)
                    crud(r, "/jars", jars)
                    log.Trace("made", pots)
                    return r
                }
                func crud(r chi.Router, prefix string, show http.HandlerFunc) {
                    r.Route(prefix, func(r chi.Router) {
                        r.Route("/{id}", func(r chi.Router) { r.Get("/a", show) })
                    })
                }
                func pots() {}
                func jars() {}
                func main() { chi.NewRouter().Mount("/api", New()) }
            """,
        },
        """
        GET /api/pots/{id}/a pots
        GET /api/jars/{id}/a jars
        """,
    ),
    "a helper that is a default export": (
        {
            "add/add.js": "export default function add(app, path) { app.get(path, () => 1) }",
            "add/index.js": "export { default } from './add'",
            "app.js": "import express from 'express'\nimport to from './add'\nto(express(), '/a')",
        },
        "GET /a",
    ),
    "a long chain and tRPC in Hono": (
        {
            "pots.ts": "import { Hono } from 'hono'\n"
            f"export default new Hono().get('/a', (c) => c){'.use(log)' * 30}",
            "server.ts": """
                import { Hono } from 'hono'
                import { initTRPC } from '@trpc/server'
                import { trpcServer } from '@hono/trpc-server'
                import pots from './pots'
                const t = initTRPC.create()
                const router = t.router({ up: t.procedure.query(() => 1) })
                new Hono().route('/pots', pots).use('/trpc/*', trpcServer({ router }))
            """,
        },
        """
        GET /pots/a
        GET /trpc/up
        """,
    ),
    "fastify's autoload": (
        {
            "src/app.js": """
                import Fastify from 'fastify'
                import autoload from '@fastify/autoload'
                import { join } from 'node:path'
                Fastify().register(autoload, {
                  dir: join(import.meta.dirname, 'routes'),
                  routeParams: true,
                  options: { prefix: '/v1' },
                })
            """,
            "src/routes/home.js": "export default async (app) => { app.get('/', () => 1) }",
            "src/routes/pots/_id/a.js": "export default (app) => { app.put('/lid', () => 1) }",
        },
        """
        GET /v1
        PUT /v1/pots/:id/lid
        """,
    ),
    "next": (
        {
            "package.json": '{"dependencies": {"next": "15"}}',
            "next.config.mjs": "export default { basePath: '/shop' }",
            "app/a/route.ts": "function put() {}\nexport { put as PUT }\n// export const GET = 1",
            "app/b/route.ts": "export * from '../a/route'",
            "app/c/route.ts": "export const { GET, other: POST } = handlers",
        },
        """
        PUT /shop/a put
        PUT /shop/b put
        GET /shop/c
        POST /shop/c
        """,
    ),
    "sveltekit": (
        {
            "package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}',
            "src/routes/(app)/[id]/+page.server.ts": """
                export function load() {}
                export const actions = { save: async () => {} } satisfies Actions
            """,
            "src/routes/@[user]/+page.svelte": "<h1>User</h1>",
            "src/routes/about/+page.svelte": "<h1>About</h1>",
            "src/routes/api/[...rest]/+server.js": "export const DELETE = () => {}",
        },
        """
        GET /[id] load
        POST /[id] actions.save
        GET /@[user]
        GET /about
        DELETE /api/[...rest] DELETE
        """,
    ),
    "trpc": (
        {
            "app.ts": """
                import { fetchRequestHandler } from '@trpc/server/adapters/fetch'
                import { pots } from './pots'
                import { t } from './trpc'
                const own = t.router({ a: { up: t.procedure.query(() => 1) } })
                const router = t.mergeRouters(t.router({ pots }), own)
                export const serve = (req) => fetchRequestHandler({ endpoint: '/rpc', req, router })
            """,
            "pots.ts": """
                import { t } from './trpc'
                const fire = t.procedure.input(schema).mutation(() => 1)
                export const pots = t.router({ fire })
            """,
            "trpc.ts": "import { initTRPC } from '@trpc/server'\n"
            "export const t = initTRPC.create()",
            "web.ts": "export const go = () => trpc.pots.fire.useMutation()",
        },
        """
        GET /rpc/a.up
        POST /rpc/pots.fire
        """,
    ),
    "gin and echo": (
        {
            "go.mod": "module example.com/m",
            "main.go": """
                package main
                import ("github.com/gin-gonic/gin"; "example.com/m/paths")
                type server struct { engine *gin.Engine }
                func show(c *gin.Context) { c.Get("key") }
                func (s *server) routes() {
                    boats(s.engine.Group(paths.API).Group("boats", guard))
                }
                func boats(g *gin.RouterGroup) {
                    g.GET(":id", guard, show)
                    g.Match([]string{"PUT", "POST"}, "", show)
                }
            """,
            "paths/paths.go": 'package paths\nconst API = "api/" + version\nconst version = "v1"',
            "web/echo.go": """
                package web
                import "github.com/labstack/echo/v4"
                func oar() {}
                func guard() {}
                func start() { echo.New().Group("/oars", guard).DELETE("/:id", oar, guard) }
            """,
        },
        """
        GET /api/v1/boats/:id show
        PUT /api/v1/boats show
        POST /api/v1/boats show
        DELETE /oars/:id oar
        """,
    ),
    "chi": (
        {
            "main.go": """
                package main
                import "github.com/go-chi/chi/v5"
                type mill struct{}
                func (m *mill) grind() {}
                func (m *mill) Routes() chi.Router {
                    r := chi.NewRouter()
                    r.Group(func(r chi.Router) { serve(r.With(guard), "grind", m.grind) })
                    return r
                }
                func serve(r chi.Router, name string, run func()) {
                    r.Post("/"+name, func(w, req) { run() })
                }
                func sacks(r chi.Router) { r.Method("PUT", "/{id}", weigh) }
                func weigh() {}
                func main() {
                    r, m := chi.NewRouter(), &mill{}
                    r.Mount("/mill", m.Routes())
                    r.Route("/sacks", sacks)
                }
            """
        },
        """
        POST /mill/grind mill.grind
        PUT /sacks/{id} weigh
        """,
    ),
    "gorilla and net/http": (
        {
            "main.go": """
                package main
                import ("net/http"; "github.com/gorilla/mux")
                func show() {}
                func main() {
                    inner := http.NewServeMux()
                    inner.HandleFunc(http.MethodPost+" /send", show)
                    http.Handle("/in/", http.StripPrefix("/in", inner))
                    http.HandleFunc("GET example.com/{$}", show)
                    http.Post("/not/a/route", "text/plain", body)
                    api := mux.NewRouter().PathPrefix("/api").Subrouter()
                    for _, page := range []page{{path: "/a", run: show}} {
                        api.Methods("GET").Path(page.path).HandlerFunc(page.run)
                    }
                }
            """
        },
        """
        POST /in/send show
        GET /{$} show
        GET /api/a show
        """,
    ),
    "laravel": (
        {
            "routes/web.php": """
                <?php
                use App\\Pens;
                Route::apiResources(['pens' => Pens::class], ['only' => ['show']]);
                Route::resource('boxes', Pens::class)->only('show')->parameters(['boxes' => 'b']);
                Route::apiSingleton('classes.cap', Pens::class)->destroyable()->except('update');
                Route::prefix(Pens::AREA)->group(function () {
                    foreach (['nib' => 1] as $part => $size) {
                        Route::put("$part/$size", [Pens::class, 'show']);
                    }
                    foreach (['red', 'blue'] as $ink) {
                        Route::get("ink/$ink", [Pens::class, 'show']);
                    }
                });
            """,
            "app/Pens.php": "<?php namespace App;\n"
            "class Pens { const AREA = 'desk'; function show() {} }",
        },
        """
        GET /pens/{pen} Pens.show
        GET /boxes/{b} Pens.show
        GET /classes/{class}/cap Pens.show
        DELETE /classes/{class}/cap
        PUT /desk/nib/1 Pens.show
        GET /desk/ink/red Pens.show
        GET /desk/ink/blue Pens.show
        """,
    ),
    "symfony": (
        {
            "config/routes.yaml": "api:\n    resource: ../src/Api/\n    prefix: /api\n",
            "config/routes/more.php": """
                <?php
                use App\\Home;
                return function ($routes) {
                    $routes->add('old', '/old')
                        ->controller([Home::class, 'show'])->methods(['GET']);
                };
            """,
            "src/Api/Tea.php": """
                <?php
                use Symfony\\Component\\Routing\\Attribute\\Route;
                class Tea {
                    const PATH = '/tea';
                    #[Route(self::PATH, methods: [Request::METHOD_POST])]
                    function brew() {}
                }
            """,
            "src/Home.php": """
                <?php
                namespace App;
                use Symfony\\Component\\Routing\\Attribute\\Route;
                class Home {
                    #[Route(['en' => '/about', 'pt' => '/sobre'])]
                    function show() {}
                }
            """,
        },
        """
        GET /old Home.show
        POST /api/tea Tea.brew
        ANY /about Home.show
        ANY /sobre Home.show
        """,
    ),
    "rails": (
        {
            "config/routes.rb": """
                Rails.application.routes.draw do
                  namespace(:staff) { draw :staff }
                  with_options only: :new do
                    resources :beds, path_names: { new: "dig" }
                  end
                  %w[help terms].each { |page| get "/#{page}", to: "beds#index" }
                  mount Jobs::Web => "/jobs"
                end
            """,
            "config/routes/staff.rb": "resources :beds, only: :index",
            "app/controllers/beds_controller.rb": "class BedsController\n def index; end\nend",
            "app/controllers/staff/beds_controller.rb": "class Staff::BedsController\n"
            " def index; end\nend",
        },
        """
        GET /beds/dig
        GET /help BedsController.index
        GET /terms BedsController.index
        ANY /jobs(/*path)
        GET /staff/beds Staff.BedsController.index
        """,
    ),
}


def described(route):
    handler = route.get("handler", "").partition("::")[2]
    return f"{route['method']} {route['path']} {handler}".strip()


@pytest.mark.parametrize(("files", "expected"), APPLICATIONS.values(), ids=APPLICATIONS)
def test_routes_are_whole(project, files, expected):
    reply = project(files).call("list_routes")
    lines = [line.strip() for line in expected.strip().splitlines()]
    assert [described(route) for route in reply["results"]] == lines
    assert "notes" not in reply


def test_half_typed_routes_fail_no_reader(project):
    cuts = {
        f"{name}/{size}/{path}": text[:size]
        for name, (files, _) in APPLICATIONS.items()
        for path, text in files.items()
        for size in range(len(text), 40, -97)
    }
    notes = project(cuts).call("list_routes").get("notes", [])
    assert [note for note in notes if not note.startswith("Routes may be missing")] == []


def test_long_chains_and_recursive_choices_end(project):
    links = "".join(f".get('/{n}', (c) => c)" for n in range(60))
    branches = "".join(f"if (n == {n}) return pick(n + {n})\n" for n in range(8))
    files = {
        "chain.ts": f"import {{ Hono }} from 'hono'\nnew Hono(){links}",
        "pick.ts": f"function pick(n) {{\n{branches}}}\npick(1).get('/a', () => 1)",
    }
    found = project(files).call("list_routes", limit=100)["results"]
    assert [route["path"] for route in found] == [*(f"/{n}" for n in range(60)), "/…/a"]


def test_an_optional_part_may_be_left_out(project):
    birds = project(APPLICATIONS["express"][0])
    for request in ("GET /a/song", "GET /a/song/wren"):
        found = birds.call("list_routes", query=request)["results"]
        assert [route["path"] for route in found] == ["/a/song{/:bird}"]


def test_a_client_of_trpc_refers_to_the_procedure(project):
    found = project(APPLICATIONS["trpc"][0]).call("find_references", target="POST /rpc/pots.fire")
    assert [row["relativePath"] for row in found["results"]] == ["web.ts"]


def test_what_cannot_be_followed_is_admitted(project):
    reply = project(
        {
            "app.js": """
                const express = require('express')
                express().use('/plugins', plugins[name])
                express.Router().get('/lost', () => {})
            """,
            "main.go": 'package main\nfunc add(r chi.Router) { r.Get("/a", add) }',
            "routes/web.php": "<?php Route::prefix('a')->group(base_path('routes/gone.php'));",
            "config/routes.rb": "Rails.application.routes.draw do\n"
            " draw :gone\n devise_for :users\n concerns :lost\nend",
        }
    ).call("list_routes")
    assert [(route["path"], route["partial"]) for route in reply["results"]] == [
        ("/…/lost", True),
        ("/…/a", True),
    ]
    assert [f"{row['relativePath']}:{row['line']}" for row in reply["unread"]] == [
        "app.js:2",
        "config/routes.rb:2",
        "config/routes.rb:3",
        "config/routes.rb:4",
        "routes/web.php:1",
    ]
