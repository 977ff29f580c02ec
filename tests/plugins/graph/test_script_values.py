"""What the evaluator makes of JavaScript, as the path of a route shows it."""

PATHS = {
    "a template": ("const v = 1; const path = `/v${v}`", ["/v1"]),
    "a destructured object": ("const { a: { path } } = { a: { path: '/deep' } }", ["/deep"]),
    "a destructured list": ("const [a, path] = ['/a', '/b']", ["/b"]),
    "a required member": ("const { base: path } = require('./whole')", ["/whole"]),
    "a required module": ("const path = require('./text')", ["/text"]),
    "a default export": ("import all from './object'; const path = all.base", ["/object"]),
    "a default function": ("import make from './maker'; const path = make('m')", ["/made/m"]),
    "a frozen object": ("import { P } from './named'; const path = P.base", ["/frozen"]),
    "an enum": ("import { E } from './named'; const path = E.Base", ["/enum"]),
    "an arrow function": ("import { at } from './named'; const path = at('x')", ["/at/x"]),
    "a field": ("import { Box } from './named'; const path = new Box().base", ["/late"]),
    "a ternary": ("const path = flag() ? '/a' : '/b'", ["/a", "/b"]),
    "a reassignment": ("let path = '/a'; if (flag()) { path = '/b' }", ["/a", "/b"]),
    "an inner namesake": ("const path = '/a'; if (flag()) { const path = '/b' }", ["/a"]),
    "a setting's default": ("const path = process.env.BASE ?? '/api'", ["/api"]),
    "an unknown's default": ("const path = load() || '/api'", ["/…"]),
    "an omitted option": ("const f = (o) => o?.base ?? '/d'; const path = f()", ["/d"]),
    "path.join": ("import p from 'node:path'; const path = p.posix.join('/a/', 'b')", ["/a/b"]),
    "a joined list": ("const path = ['', 'a', 'b'].join('/')", ["/a/b"]),
    "a call in place": ("const path = ((name) => '/' + name)('now')", ["/now"]),
}
MODULES = {
    "whole.js": "module.exports = { base: '/' + 'whole' }",
    "text.js": "module.exports = `/text`",
    "object.ts": "export default { base: '/object' }",
    "maker.ts": "export default (name) => `/made/${name}`",
    "named.ts": """
        export const P = Object.freeze({ base: '/frozen' })
        export enum E { Base = '/enum' }
        export const at = (name: string) => `/at/${name}`
        export class Box {
          base: string
          open() { this.base = '/late' }
        }
    """,
}


def test_a_path_is_evaluated(project):
    files = {
        f"{name}.ts": f"import express from 'express'\n{code.replace('; ', chr(10))}\n"
        "express().get(path, () => {})\n"
        for name, (code, _) in PATHS.items()
    }
    found = {name: [] for name in PATHS}
    for route in project(files | MODULES).call("list_routes", limit=200)["results"]:
        found[route["relativePath"].removesuffix(".ts")].append(route["path"])
    assert found == {name: paths for name, (_, paths) in PATHS.items()}
