"""Which file an import names."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

TARGET = "packages/db/src/store/index.ts"
COMMENTED = """\ufeff{ // see https://example.invalid
  "compilerOptions": { /* aliases */ "paths": { "@db/*": ["nowhere/*", "./packages/db/src/*"], }, },
}"""


def project(module, manifests):
    return {
        TARGET: "export function save() {}",
        "app/src/use.ts": f"import {{ save }} from '{module}';\nfunction run() {{ save(); }}",
        **{
            path: value if isinstance(value, str) else json.dumps(value)
            for path, value in manifests.items()
        },
    }


def options(**values):
    return {"compilerOptions": values}


def package(**values):
    return {"packages/db/package.json": {"name": "@shop/db", **values}}


@pytest.mark.parametrize(
    ("module", "manifests"),
    [
        ("../../packages/db/src/store", {}),
        ("../../packages/db/src/store/index.js", {}),
        ("../../packages/db", package(main="src/store/index.ts")),
        ("@db/store", {"tsconfig.json": COMMENTED}),
        ("db/src/store", {"app/jsconfig.json": options(baseUrl="../packages")}),
        ("db", {"tsconfig.json": options(baseUrl="packages", paths={"db": ["db/src/store"]})}),
        ("@db/store", {"app/tsconfig.json": {"extends": ["../base"]}, "base.json": COMMENTED}),
        (
            "@db/store",
            {
                "app/tsconfig.json": {"extends": "@shop/db/base.json"},
                "packages/db/base.json": options(paths={"@db/*": ["src/*"]}),
                **package(),
            },
        ),
        (
            "@db/store",
            {"tsconfig.json": {"references": [{"path": "./web.json"}]}, "web.json": COMMENTED},
        ),
        ("@shop/db", package(main="dist/store/index.js")),
        ("@shop/db", package(exports={"import": {"default": "./dist/esm/store/index.mjs"}})),
        ("@shop/db/store", package(exports={"./*": "./src/*/index.ts"})),
        ("@shop/db/store", package()),
        ("#store", {"package.json": {"imports": {"#store": "./packages/db/src/store/index.js"}}}),
    ],
)
def test_an_import_finds_its_file(callers, module, manifests):
    assert callers(project(module, manifests), "save") == {"run": "exact"}


@pytest.mark.parametrize(
    ("module", "manifests"),
    [
        ("store", package()),
        ("../../../packages/db/src/store", {}),
        ("@db/store", {"tsconfig.json": COMMENTED[:60]}),
        ("@db/store", {"tsconfig.json": {"extends": "./tsconfig.json"}}),
        ("@db/store", {"tsconfig.json": "[" * 5000}),
    ],
)
def test_an_import_that_nothing_explains_names_no_file(callers, module, manifests):
    assert callers(project(module, manifests), "save") == {}


KEYS = "compilerOptions paths baseUrl extends references path exports main name * . lib"
WORDS = st.sampled_from(KEYS.split())
VALUES = st.recursive(
    WORDS | st.none() | st.integers(0, 1),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=4),
)


@given(manifest=VALUES)
def test_a_manifest_of_any_shape_gives_an_answer(sandbox, manifest):
    for path, text in project("lib", {"tsconfig.json": manifest, "package.json": manifest}).items():
        sandbox.write(path, text if path.endswith(".ts") else json.dumps(manifest))
    assert sandbox.call("find_references", target="save")["total"] == 0


@pytest.mark.parametrize(
    ("dependency", "runner"), [("vitest", "npx vitest run"), ("left-pad", "node --test")]
)
def test_impact_suggests_the_runner_that_the_project_has(make_sandbox, dependency, runner):
    files = {
        "package.json": json.dumps({"devDependencies": {dependency: "1"}}),
        "db.js": "export function save() {}",
        "db.test.js": "import { save } from './db';\ntest('saves', () => save());",
    }
    reply = make_sandbox(files).call("analyze_impact", target="save")
    assert reply["testCommand"] == f"{runner} db.test.js"
