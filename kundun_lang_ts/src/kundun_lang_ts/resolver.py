"""How this family's imports map to files, and what else the call graph must know of it."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import partial

import attrs

from kundun.api import File, Index, Location, Resolver
from kundun_lang_ts import manifests
from kundun_lang_ts.bundlers import bundler_aliased
from kundun_lang_ts.languages import FAMILY, PATTERNS
from kundun_lang_ts.manifests import join
from kundun_lang_ts.proofs import PROOFS
from kundun_lang_ts.toolchain import runtime_test_command

ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".vue", ".svelte", ".d.ts")
# TypeScript imports a source by the name of what it compiles to.
SOURCES_OF = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
# What these usually mean, where no config that can be read says so.
USUAL_ALIASES = {"@": ("src", ""), "~": ("src", "app", ""), "$lib": ("src/lib",)}
MADE_BY_TOOLS = re.compile(r"[?#!*{]|/[$+]types|generated|\b(?:gen|dist|build|node_modules)\b")
TEST_RUNNERS = {
    "vitest": "npx vitest run",
    "jest": "npx jest",
    "mocha": "npx mocha",
    "ava": "npx ava",
    "@playwright/test": "npx playwright test",
}
COLLECTION_METHODS = "concat filter reverse slice sort splice toReversed toSorted values"
CALLBACK_METHODS = "every filter find findIndex findLast flatMap forEach map some sort toSorted"
LIBRARY_METHODS = """
    at concat entries every fill filter find findIndex flat flatMap forEach includes indexOf join
    keys lastIndexOf map pop push reduce reverse shift slice some sort splice unshift values length
    add clear delete get has set size charAt charCodeAt endsWith match matchAll normalize padEnd
    padStart repeat replace replaceAll search split startsWith substring substr toLowerCase
    toUpperCase trim trimEnd trimStart toFixed toString toJSON toISOString valueOf getTime test exec
    hasOwnProperty then catch finally call apply bind next log warn error info debug on once off
    emit removeListener addEventListener removeEventListener dispatchEvent preventDefault focus
    click append appendChild remove querySelector getAttribute setAttribute json text write read end
    pipe close open send abort
"""


def resolve(index: Index, file: File, module: str) -> list[File]:
    folder, module = posixpath.dirname(file.path), module.partition("?")[0]

    def search() -> list[File]:
        return next(filter(None, map(partial(_file_at, index), _places(index, folder, module))), [])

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
        yield join(join(home, target), rest)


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
    is_known = alias in (".", "..") or any(index.files(below=posixpath.dirname(p)) for p in places)
    stems = (posixpath.splitext(p)[0] if p.endswith(ENDINGS) else p for p in places)
    return [stem.removesuffix("/index") for stem in stems] if is_known else []


def test_command(index: Index, files: Sequence[File]) -> str:
    """Return a command for the runner that the tests' package or the root uses, else Node's own."""
    if runtime := runtime_test_command(index, files):
        return runtime
    own = (manifests.nearest(index, posixpath.dirname(file.path), "package.json") for file in files)
    packages = filter(None, (manifests.read(index, path) for path in (*own, "package.json")))
    runners = (
        command
        for package in packages
        for name, command in TEST_RUNNERS.items()
        if manifests.depends_on(package, name)
    )
    return f"{next(runners, 'node --test')} {shlex.join(file.path for file in files)}"


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition is exported, or a member, in a package that can be published."""
    file, symbol = location
    package = manifests.read(
        index, manifests.nearest(index, posixpath.dirname(file.path), "package.json")
    )
    if symbol is None or package is None or package.values.get("private"):
        return False
    if symbol.parent:
        return not symbol.signature.startswith(("private", "#"))
    is_library = not package.values.keys().isdisjoint(("main", "module", "exports"))
    return is_library and "export" in index.lines(file)[symbol.start_line - 1]


RESOLVER = Resolver(
    family=FAMILY,
    resolve=resolve,
    constructors=("constructor",),
    dynamic_members=("[key]",),
    common_methods=frozenset(LIBRARY_METHODS.split()),
    item_methods=frozenset(("get", "find", "findLast", "at", "pop", "shift")),
    collection_methods=frozenset(COLLECTION_METHODS.split()),
    adding_methods=frozenset(("push", "unshift", "add", "set")),
    keys_are_members=True,
    key_methods=frozenset(["keys"]),
    entry_methods=frozenset(["entries"]),
    folding_methods=frozenset(("reduce", "reduceRight")),
    callback_methods=frozenset(CALLBACK_METHODS.split()),
    passing_methods=frozenset(["then"]),
    map_loops="entries",
    proofs=attrs.evolve(PROOFS, module_places=module_places),
    test_command=test_command,
    entry_points=r"default|constructor|to(?:JSON|String)|valueOf|then|(?:ng|component)[A-Z]\w+|on(?:Module|Application)\w+|\w+Callback",
    is_public=is_public,
    loose_arity=("javascript", "vue", "svelte"),
)
