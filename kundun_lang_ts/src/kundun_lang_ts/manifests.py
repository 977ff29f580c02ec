"""Where `tsconfig.json` and `package.json` say that a module is.

A manifest may be half-typed or of any shape, so each value is checked where it is read.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pyjson5

from kundun.api import Index
from kundun_contracts.imports import folders_above, join

Json = Mapping[str, Any]

CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
BUILT_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]s$")
DEPENDENCY_GROUPS = ("devDependencies", "dependencies")
RENAMED = re.compile(r"(?:npm|workspace):(@?[a-z][^@]*)")
MAX_CONFIGS = 20


class Config(NamedTuple):
    """A parsed manifest. Its paths are relative to its folder."""

    folder: str
    values: Json


class AliasOptions(NamedTuple):
    with_paths: Config | None
    base_url: str | None


def read(index: Index, path: str) -> Config | None:
    def load() -> Config | None:
        if (file := index.file(path)) is None:
            return None
        try:
            values = pyjson5.decode(index.text(file))
        except pyjson5.Json5Exception:
            values = None
        return Config(posixpath.dirname(path), _mapping(values))

    return index.derived((__name__, path), load)


def nearest(index: Index, folder: str, *names: str) -> str:
    """Return the path of the first of these files in a folder or above it, or nothing."""

    def find() -> str:
        paths = (join(above, name) for above in folders_above(folder) for name in names)
        return next((path for path in paths if read(index, path)), "")

    return index.derived((nearest, folder, names), find)


def package_in(index: Index, folder: str) -> Config | None:
    """Return the `package.json` of a folder, or the nearest above it."""
    return read(index, nearest(index, folder, "package.json"))


def aliased(index: Index, folder: str, module: str) -> Iterator[str]:
    """Yield the places that `paths` and `baseUrl` give a module."""
    path = nearest(index, folder, *CONFIG_NAMES)
    for table, base in index.derived((aliased, path), lambda: list(_alias_options(index, path))):
        if table:
            for target in _mapped(_mapping(table.values["paths"]), module):
                yield join(table.folder if base is None else base, target)
        if base is not None:
            yield join(base, module)


def _alias_options(index: Index, path: str) -> Iterator[AliasOptions]:
    """Yield the options of a config and of those that it refers to."""
    if (config := read(index, path)) is None:
        return
    # A config may leave its options to those that it refers to, as Vite's templates do.
    referred = (
        _mapping(reference).get("path") for reference in _list(config.values.get("references"))
    )
    others = [join(config.folder, place) for place in referred if isinstance(place, str)]
    for start in (path, *others):
        layers = _compiler_options(index, start)
        yield AliasOptions(
            with_paths=next((layer for layer in layers if "paths" in layer.values), None),
            base_url=next(
                (_base_url(layer) for layer in layers if "baseUrl" in layer.values), None
            ),
        )


def _base_url(options: Config) -> str:
    return join(options.folder, str(options.values["baseUrl"]))


def _compiler_options(index: Index, path: str) -> list[Config]:
    """Return the options of a config and of those that it extends, the one that prevails first."""
    options: list[Config] = []
    pending = [path]
    while pending and len(options) < MAX_CONFIGS:
        path = pending.pop()
        spellings = (path, f"{path}.json", join(path, CONFIG_NAMES[0]))
        if config := next(filter(None, (read(index, spelling) for spelling in spellings)), None):
            options.append(Config(config.folder, _mapping(config.values.get("compilerOptions"))))
            for parent in _strings(config.values.get("extends")):
                package, inner = _package_of(index, parent)
                pending.append(
                    join(package.folder, inner) if package else join(config.folder, parent)
                )
    return options


def packaged(index: Index, folder: str, module: str) -> Iterator[str]:
    """Yield the places that the project's own packages give a module, in a workspace or not."""
    if module.startswith("#"):
        if own := package_in(index, folder):
            targets = _mapped(_mapping(own.values.get("imports")), module)
            yield from (join(own.folder, target) for target in targets)
        return
    package, inner = _package_of(index, _real_name(index, folder, module))
    if package:
        yield from entry_points(package, inner)


def _real_name(index: Index, folder: str, module: str) -> str:
    """Return a module under its package's own name, where `npm:` or `workspace:` renames that."""
    own = package_in(index, folder)
    for group in DEPENDENCY_GROUPS if own else ():
        for name, version in _mapping(own and own.values.get(group)).items():
            renamed = RENAMED.match(str(version))
            if renamed and f"{module}/".startswith(f"{name}/"):
                return renamed[1] + module[len(name) :]
    return module


def entry_points(package: Config, inner: str = "") -> Iterator[str]:
    """Yield the places of a package's main module, or of one inside it, sources before builds."""
    exports = package.values.get("exports")
    by_path = exports if any(key.startswith(".") for key in _mapping(exports)) else {".": exports}
    targets = list(_mapped(_mapping(by_path), f"./{inner}" if inner else "."))
    if not inner:
        targets += _strings([package.values.get(key) for key in ("source", "module", "main")])
    for target in (*targets, inner):
        inside = join("", target)
        parts = BUILT_ENDING.sub("", inside).split("/")
        # `dist/esm/cart.js` was built from `src/cart.ts`.
        for place in (inside, *("/".join(["src", *parts[skip:]]) for skip in range(len(parts)))):
            yield join(package.folder, place)


def depends_on(package: Config, name: str) -> bool:
    groups = (package.values.get(key) for key in DEPENDENCY_GROUPS)
    return any(name in _mapping(group) for group in groups)


def _package_of(index: Index, module: str) -> tuple[Config | None, str]:
    """Return the project's package that a module is in, and the rest of the module's path."""

    def load() -> dict[str, Config]:
        manifests = sorted(
            index.files_ending("package.json"), key=lambda manifest: -len(manifest.path)
        )
        packages = filter(None, (read(index, manifest.path) for manifest in manifests))
        return {str(package.values.get("name")): package for package in packages}

    parts = module.split("/")
    length = 2 if module.startswith("@") else 1
    return index.derived(__name__, load).get("/".join(parts[:length])), "/".join(parts[length:])


def _mapped(table: Json, module: str) -> Iterator[str]:
    """Yield the targets of a module in a table whose keys may hold a `*`, longest prefix first."""
    yield from _strings(table.get(module))
    for key in sorted(table, key=lambda key: -key.find("*")):
        start, star, end = key.partition("*")
        if star and module.startswith(start) and module[len(start) :].endswith(end):
            middle = module[len(start) :].removesuffix(end)
            yield from (target.replace("*", middle) for target in _strings(table[key]))


def _strings(value: object) -> Iterator[str]:
    """Yield every string in a value, through lists and tables of conditions."""
    if isinstance(value, str):
        yield value
    for inner in (*_list(value), *_mapping(value).values()):
        yield from _strings(inner)


def _mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []
