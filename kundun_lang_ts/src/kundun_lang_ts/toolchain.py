"""The commands that test and lint a JavaScript project."""

from collections.abc import Iterator

from kundun_contracts.toolchains import CHECK_SCRIPTS, Package, Toolchain
from kundun_lang_ts.languages import PATTERNS

NPM_PLACEHOLDER = "no test specified"
LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def commands(package: Package) -> Iterator[str]:
    runner = next((tool for lock, tool in LOCK_FILES.items() if package.has(lock)), "npm")
    scripts = package.table("package.json", "scripts")
    for name in CHECK_SCRIPTS:
        if name in scripts and NPM_PLACEHOLDER not in str(scripts[name]):
            yield f"{runner} run {name}"


TOOLCHAIN = Toolchain(tuple(PATTERNS), "package.json", commands)
