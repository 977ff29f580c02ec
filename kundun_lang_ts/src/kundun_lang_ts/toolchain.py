"""The commands that test and lint a JavaScript project."""

import posixpath
import shlex
from collections.abc import Iterator, Sequence

from kundun.api import File, Index
from kundun_contracts.toolchains import CHECK_SCRIPTS, Package, Toolchain
from kundun_lang_ts import manifests
from kundun_lang_ts.languages import PATTERNS

NPM_PLACEHOLDER = "no test specified"
LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
TEST_RUNNERS = {
    "vitest": "npx vitest run",
    "jest": "npx jest",
    "mocha": "npx mocha",
    "ava": "npx ava",
    "@playwright/test": "npx playwright test",
}


def commands(package: Package) -> Iterator[str]:
    runner = next((tool for lock, tool in LOCK_FILES.items() if package.has(lock)), "npm")
    scripts = package.table("package.json", "scripts")
    for name in CHECK_SCRIPTS:
        if name in scripts and NPM_PLACEHOLDER not in str(scripts[name]):
            yield f"{runner} run {name}"


def test_command(index: Index, files: Sequence[File]) -> str:
    """Return a command for the runner that the tests' package or the root uses, else Node's own."""
    if runtime := _runtime_test_command(index, files):
        return runtime
    folders = (*(posixpath.dirname(file.path) for file in files), "")
    packages = filter(None, (manifests.package_in(index, folder) for folder in folders))
    runners = (
        command
        for package in packages
        for name, command in TEST_RUNNERS.items()
        if manifests.depends_on(package, name)
    )
    return f"{next(runners, 'node --test')} {shlex.join(file.path for file in files)}"


def _runtime_test_command(index: Index, files: Sequence[File]) -> str:
    """Return the command of Bun or Deno, for tests that are written for it. Else nothing."""
    paths = [file.path for file in files]
    modules = {taken.module for file in files for taken in index.facts(file).imports}
    if "bun:test" in modules:  # to Bun, a path without a dot in front is a filter
        return shlex.join(["bun", "test", *(f"./{path}" for path in paths)])
    calls_deno = any("Deno.test" in index.text(file) for file in files)
    if calls_deno or any("@std/testing" in module for module in modules):
        return shlex.join(["deno", "test", *paths])
    return ""


TOOLCHAIN = Toolchain(tuple(PATTERNS), "package.json", commands)
