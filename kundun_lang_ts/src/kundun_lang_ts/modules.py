"""Find the file that an import names."""

import posixpath
import re
from collections.abc import Iterator

from kundun.api import File, Index
from kundun_contracts.imports import join
from kundun_lang_ts import manifests
from kundun_lang_ts.bundlers import bundler_aliased
from kundun_lang_ts.languages import PATTERNS

ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".vue", ".svelte", ".d.ts")
# TypeScript imports a source by the name of what it compiles to.
SOURCES_OF = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
# What these usually mean, where no config that can be read says so.
USUAL_ALIASES = {"@": ("src", ""), "~": ("src", "app", ""), "$lib": ("src/lib",)}
MADE_BY_TOOLS = re.compile(r"[?#!*{]|/[$+]types|generated|\b(?:gen|dist|build|node_modules)\b")


def resolve(index: Index, file: File, module: str) -> list[File]:
    folder, module = posixpath.dirname(file.path), module.partition("?")[0]

    def search() -> list[File]:
        found = (_file_at(index, place) for place in _places(index, folder, module))
        return next(filter(None, found), [])

    return index.derived((__name__, folder, module), search)


def _file_at(index: Index, place: str) -> list[File]:
    def find() -> list[File]:
        files = map(index.file, _paths(place))
        return next(([file] for file in files if file and file.language in PATTERNS), [])

    return index.derived((_file_at, place), find)


def _places(index: Index, folder: str, module: str) -> Iterator[str]:
    """Yield where a module may be, the likeliest first, with or without an extension."""
    alias, _, rest = module.partition("/")
    if alias in (".", ".."):
        place = join(folder, module)
        yield place + ("/index" if module.endswith(("/", ".")) else "")
        if package := manifests.read(index, join(place, "package.json")):
            yield from manifests.entry_points(package)
        return
    yield from manifests.aliased(index, folder, module)
    yield from bundler_aliased(index, folder, module)
    yield from manifests.packaged(index, folder, module)
    for target in USUAL_ALIASES.get(alias, ()):
        home = posixpath.dirname(manifests.nearest(index, folder, "package.json"))
        yield join(home, target, rest)


def _paths(place: str) -> Iterator[str]:
    stem, ending = posixpath.splitext(place := place.lstrip("/"))
    yield from (stem + source for source in SOURCES_OF.get(ending, ()))
    yield place
    yield from (start + suffix for start in (place, join(place, "index")) for suffix in ENDINGS)
    if ending in SOURCES_OF:
        yield f"{stem}.d.ts"


def module_places(index: Index, file: File, module: str) -> list[str]:
    """Return where a relative module may be, or one whose alias leads into the project."""
    alias, folder = module.partition("/")[0], posixpath.dirname(file.path)
    if alias not in (".", "..", *USUAL_ALIASES) or MADE_BY_TOOLS.search(module):
        return []
    places = list(_places(index, folder, module))
    is_relative = alias in (".", "..")
    if not is_relative and not any(index.files(below=posixpath.dirname(place)) for place in places):
        return []
    stems = (posixpath.splitext(place)[0] if place.endswith(ENDINGS) else place for place in places)
    return [stem.removesuffix("/index") for stem in stems]
