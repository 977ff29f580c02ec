"""What TypeScript, JavaScript and components define."""

import pytest

TYPESCRIPT = """
export const enum Tone { Warm, Cold = 2 }
export type Pair<T> = [T, T];
export interface Brush { width: number; dip(options: { hidden: true }): void; dry: () => void }
export namespace Paint.Oil { export function mix(v: unknown) { return <number>v; } }
/** Holds paint. */
@Sealed()
export abstract class Pot<T> {
  static #count = 0;
  constructor(private readonly brush: Brush) {}
  abstract pour(): void;
  get level() { const inner = 1; return inner; }
  spill = async () => {};
}
export const { left, right: other } = split(), tidy = <T>(x: T): T => x;
let text = `function ghost() {}`;
export interface Lens<in T, out U extends Tone = Tone> {}
"""
JAVASCRIPT = """
const fs = require('fs'), { join } = require('path');
exports.list = async () => {};
module.exports.LIMIT = 3;
function Shelf() { this.tilt = function () {}; }
Shelf.prototype.refill = function refill() {};
const actions = { audit() {}, 'relabel': () => {} };
const Row = memo(function Row() { return <tr />; });
const Bin = class { empty() {} };
function* walk() { const step = useCallback(() => {}, []); load({ success: () => {} }); }
export default () => {};
Shelf.prototype.lift = Shelf.prototype.raise = function () {};
Object.assign(Shelf.prototype, { dust() {} });
onload = function () {};
"""
FILES = {"a.ts": TYPESCRIPT, "b.js": JAVASCRIPT}


def test_each_kind_of_definition_has_its_parent_and_line(make_sandbox):
    box = make_sandbox(FILES)
    expected = {
        "Cold": ("case", "Tone", 2),
        "Pair": ("type", None, 3),
        "width": ("field", "Brush", 4),
        "dry": ("method", "Brush", 4),
        "Oil": ("namespace", "Paint", 5),
        "mix": ("function", "Paint.Oil", 5),
        "Pot": ("class", None, 8),
        "#count": ("field", "Pot", 9),
        "brush": ("field", "Pot", 10),
        "pour": ("method", "Pot", 11),
        "level": ("property", "Pot", 12),
        "spill": ("method", "Pot", 13),
        "other": ("constant", None, 15),
        "tidy": ("function", None, 15),
        "text": ("variable", None, 16),
        "list": ("function", None, 3),
        "LIMIT": ("variable", None, 4),
        "tilt": ("method", "Shelf", 5),
        "refill": ("method", "Shelf", 6),
        "relabel": ("method", "actions", 7),
        "Row": ("function", None, 8),
        "empty": ("method", "Bin", 9),
        "step": ("function", "walk", 10),
        "default": ("function", None, 11),
        "lift": ("method", "Shelf", 12),
        "dust": ("method", "Shelf", 13),
        "onload": ("function", None, 14),
        "Lens": ("interface", None, 17),
    }
    found = {
        name: [
            (row["kind"], row.get("parentSymbol"), row["startLine"])
            for row in box.call("find_symbol", name=name)["results"]
            if row["name"] == name
        ]
        for name in expected
    }
    assert found == {name: [place] for name, place in expected.items()}


def test_imports_locals_strings_and_callbacks_define_nothing(make_sandbox):
    box = make_sandbox(FILES)
    names = ("fs", "join", "inner", "hidden", "ghost", "success")
    assert [name for name in names if box.call("find_symbol", name=name)["results"]] == []


def test_a_class_is_read_with_its_comment_and_decorator(make_sandbox):
    box = make_sandbox(FILES)
    assert "/** Holds paint. */\n@Sealed()" in box.call("read_symbol", target="Pot")["source"]
    [tidy] = box.call("find_symbol", name="tidy")["results"]
    assert tidy["signature"] == "const tidy = <T>(x: T): T =>"


@pytest.mark.parametrize(
    ("path", "opening"),
    [
        ("Card.vue", '<script setup lang="ts" generic="T extends Box<string>">'),
        ("Card.vue", "<script>"),
        ("Card.svelte", "<script lang='ts' context='module'>"),
    ],
)
def test_only_the_scripts_of_a_component_are_code(make_sandbox, path, opening):
    markup = "<p>é function ghost() {}</p>\n<!-- <script>function ghost() {}</script> -->"
    box = make_sandbox({path: f"{markup}\n{opening}\nfunction flip() {{}}\n</script>\n"})
    assert [row["startLine"] for row in box.call("find_symbol", name="flip")["results"]] == [4]
    assert box.call("find_symbol", name="ghost")["results"] == []


@pytest.mark.parametrize("path", ["a.ts", "a.js"])
@pytest.mark.parametrize("typed", ["const x = ", "if (x) {", "call(a,", "x.", "const o = { a: 1,"])
def test_half_typed_code_keeps_the_rest_of_its_file(callers, path, typed):
    source = f"""
export function first() {{}}
export function half() {{
  {typed}
}}

export function last() {{
  first();
}}
"""
    assert callers({path: source}, "first") == {"last": "exact"}


@pytest.mark.parametrize("typed", ["const x =", "export function half(", "interface I {"])
def test_a_half_typed_declaration_keeps_the_next(callers, typed):
    source = f"function first() {{}}\n{typed}\nexport function last() {{ first(); }}\n"
    assert callers({"a.ts": source}, "first") == {"last": "exact"}
