"""The aliases in a bundler's config. It is code, so only those with a literal path are read."""

import posixpath
import re
from collections.abc import Iterator

from kundun.api import Index
from kundun_contracts.imports import folders_above, join

TOOLS = ("vite", "vitest", "webpack", "rspack", "rollup", "vue", "svelte", "nuxt", "astro", "next")
CONFIG_NAMES = [
    f"{tool}.config.{end}" for tool in TOOLS for end in ("js", "ts", "mjs", "mts", "cjs")
]
TABLE = re.compile(r"\balias\w*(?:\s*[:=]\s*|\s*\(\s*\{\s*entries\s*:\s*)[\[{]")
# `"@ui": resolve(__dirname, "src", "ui")` or `{ find: "@ui", replacement: "/src/ui" }`
ENTRY = re.compile(
    r"""(?:find\s*:\s*["'](?P<found>[^"'\n]+)["']\s*,\s*replacement|["']?(?P<key>[\w@~#$/.-]+)["']?)"""
    r"""\s*:\s*(?P<value>(?:[^,(){}]|\((?:[^()]|\([^()]*\))*+\))++)"""
)
STRING = re.compile(r"""["'`]([^"'`\n]*)["'`]""")


def bundler_aliased(index: Index, folder: str, module: str) -> Iterator[str]:
    """Yield the places that the configs in a folder and above it give a module."""
    for above in folders_above(folder):
        for alias, place in _aliases_in(index, above).items():
            if module == alias or module.startswith(f"{alias}/"):
                yield join(place, module[len(alias) :].lstrip("/"))


def _aliases_in(index: Index, folder: str) -> dict[str, str]:
    def load() -> dict[str, str]:
        configs = filter(None, (index.file(join(folder, name)) for name in CONFIG_NAMES))
        return {
            alias: join(folder, place)
            for config in configs
            for alias, place in _read(index.text(config))
        }

    return index.derived((__name__, folder), load)


def _read(text: str) -> Iterator[tuple[str, str]]:
    from kundun_treesitter import closing_bracket  # loads tree-sitter, which few questions need

    for table in TABLE.finditer(text):
        end = closing_bracket(text, table.end()) or table.end()
        for entry in ENTRY.finditer(text, table.end(), end):
            if parts := [part.lstrip("/") for part in STRING.findall(entry["value"])]:
                yield (entry["found"] or entry["key"]).rstrip("/$") or "$", posixpath.join(*parts)
