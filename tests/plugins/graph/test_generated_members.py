"""Members that a framework generates or forwards, and names that a build tool binds."""

import pytest

PROJECTS = {
    "lombok": (
        {
            "Yard.java": """
                import lombok.Data;
                class Oak { void fell() {} }
                class Elm { void fell() {} }
                enum Kind { OLD; void mark() {} }
                @Data class Yard { private Oak tallest; }
                class Use {
                  void got(Yard yard) { yard.getTallest().fell(); }
                  void set(Yard yard) { yard.setTallest(null); }
                  void parsed() { Kind.valueOf("OLD").mark(); }
                }
            """
        },
        {"Oak.fell": "Use.got", "Elm.fell": "", "tallest": "Use.got Use.set", "mark": "Use.parsed"},
    ),
    "laravel": (
        {
            "app.php": """
                <?php
                use Illuminate\\Database\\Eloquent\\Model;
                class Oak extends Model { function fell() {} function scopeOld($query) {} }
                class Elm extends Model { function fell() {} }
                class Mill { function saw() {} }
                class Mills extends Facade {
                    static function getFacadeAccessor() { return Mill::class; }
                }
                class Haul { function handle() {} }
                trait Dries { function dry() {} }
                class Plank { use Dries { dry as season; } }
                function queried() { Oak::where('a', 1)->latest()->first()->fell(); }
                function scoped() { Oak::old(); }
                function faced() { Mills::saw(); }
                function queued() { Haul::dispatch(); }
                function renamed(Plank $plank) { $plank->season(); }
            """
        },
        {"Oak.fell": "queried", "Elm.fell": "", "scopeOld": "scoped",
         "saw": "faced", "handle": "queued", "dry": "renamed"},
    ),
    "laravel's container": (
        {
            "mills.php": """
                <?php namespace Wood\\Mills;
                class Oak { function fell() {} }
                class Saw { function cut(): Oak {} }
                class Axe { function cut() {} }
                class Adze { function cut() {} }
            """,
            "provider.php": """
                <?php namespace Wood;
                use Illuminate\\Support\\ServiceProvider;
                use Wood\\Mills\\Saw as Blade;
                class Tools extends ServiceProvider {
                    public $singletons = ['tools.axe' => Mills\\Axe::class];
                    function register() {
                        $this->app->bind('saw', static fn (): Blade => new Blade());
                        $this->app->singleton('adze', function ($app) {
                            $adze = $app->make(\\Wood\\Mills\\Adze::class);
                            return $adze;
                        });
                    }
                }
            """,
            "config/app.php": "<?php return ['aliases' => ['saw' => A::class, 'E' => Elm::class]];",
            "app.php": """
                <?php
                class Elm { function fell() {} }
                class Saws extends Facade { static function getFacadeAccessor() { return 'saw'; } }
                class Axes extends Facade {
                    /** @return string */
                    static function getFacadeAccessor(): string { return "tools.axe"; }
                }
                function sawn() { Saws::cut()->fell(); }
                function hewn() { Axes::cut(); }
                function asked() { app('adze')->cut(); }
                function aliased() { app('E')->fell(); }
                function unbound($request) { $request->get('adze')->cut(); }
            """,
        },
        {"Saw.cut": "sawn", "Oak.fell": "sawn", "Elm.fell": "aliased",
         "Axe.cut": "hewn", "Adze.cut": "asked"},
    ),
    "rails": (
        {
            "app.rb": """
                class Oak < ApplicationRecord; def fell; end; end
                class Elm < ApplicationRecord; def fell; end; end
                class HaulJob < ApplicationJob; def perform; end; end
                class StackJob < ApplicationJob; def perform; end; end
                def found = Oak.find(1).fell
                def queried = Oak.where(old: true).order(:age).each { |tree| tree.fell }
                def queued = HaulJob.set(wait: 1).perform_later
            """
        },
        {"Oak.fell": "found queried", "Elm.fell": "",
         "HaulJob.perform": "queued", "StackJob.perform": ""},
    ),
    "django": (
        {
            "app.py": """
                from django.db import models
                from django.shortcuts import get_object_or_404
                class Oak(models.Model):
                    def fell(self): ...
                class Elm(models.Model):
                    neighbour = models.ForeignKey(Oak)
                    def fell(self): ...
                def looped(): [tree.fell() for tree in Oak.objects.filter().order_by()]
                def fetched(): get_object_or_404(Oak).fell()
                def related(elm: Elm): elm.neighbour.fell()
            """
        },
        {"Oak.fell": "looped fetched related", "Elm.fell": ""},
    ),
    "stores": (
        {
            "a.ts": """
                import { create } from 'zustand'
                import { defineStore } from 'pinia'
                const useOaks = create((set) => ({ fell: () => set({}) }))
                const useElms = defineStore('elms', { actions: { fell() {} } })
                function selected() { const fell = useOaks(state => state.fell); fell() }
                function direct() { useOaks.getState().fell() }
                function hooked() { useElms().fell() }
            """
        },
        {"useOaks.fell": "selected direct", "useElms.fell": "hooked"},
    ),
    "bundlers": (
        {
            "package.json": '{"dependencies": {"tools": "workspace:@wood/kit@*"}}',
            "webpack.config.js": "module.exports = { resolve: "
"{ alias: { Lib$: 'x', Mill: path.join(__dirname, 'src', 'mill') } } }",
            "web/vite.config.ts": "export default { resolve: "
"{ alias: [{ find: '#y', replacement: '/yard' }] } }",
            "nuxt.config.ts": "export default {}",
            "composables/axe.ts": "export function useAxe() {}",
            "kit/package.json": '{"name": "@wood/kit", "main": "index.js"}',
            "kit/index.js": "export function oil() {}",
            "src/mill/saw.js": "export function saw() {}",
            "web/yard/Oak.jsx": "export default function Oak() {}",
            "web/use.jsx": """
                import { saw } from 'Mill/saw'
                import { oil } from 'tools'
                const Tree = lazy(() => import('#y/Oak'))
                function Use() { saw(); oil(); useAxe(); return <Tree /> }
            """,
        },
        {"saw": "Use", "oil": "Use", "useAxe": "Use", "Oak": "Use"},
    ),
    "cargo": (
        {
            "kit/Cargo.toml": '[package]\nname = "wood-kit"\n',
            "kit/src/lib.rs": "cfg_io! {\n    /// Oils.\n"
"    pub fn oil() { wipe() }\n}\nfn wipe() {}\n",
            "Cargo.toml": '[package]\nname = "a"\n[dependencies]\n'
'tools = { package = "wood-kit", path = "kit" }\n',
            "src/lib.rs": '#[path = "sys/unix.rs"]\nmod mill;\n'
'fn stack() {}\nfn run() { mill::saw(); tools::oil(); }\n',
            "src/sys/unix.rs": "pub fn saw() { crate::stack() }",
        },
        {"saw": "run", "oil": "run", "wipe": "oil", "stack": "saw"},
    ),
    "go package clause": (
        {
            "go.mod": "module wood.invalid/m\n",
            "api/oak/v1/a.go": "package oakpb\nfunc Fell() {}\n",
            "main.go": 'package main\nimport "wood.invalid/m/api/oak/v1"\n'
'func run() { oakpb.Fell() }\n',
        },
        {"Fell": "run"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PROJECTS)
def test_calls_reach_what_stands_behind_a_name(project, callers, name):
    files, expected = PROJECTS[name]
    sandbox = project(files)
    found = {target: set(callers(sandbox, target)) for target in expected}
    assert found == {target: set(names.split()) for target, names in expected.items()}
