"""The routes of NestJS: controllers, with what the application and its router module put before."""

import posixpath
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product

from kundun.api import Document
from kundun_contracts.frameworks import (
    ANY_METHOD,
    Declaration,
    Framework,
    Mount,
    Pending,
    Provider,
    Route,
    Routing,
    refers_to,
)
from kundun_contracts.values import Value
from kundun_lang_ts.frameworks.routers import SCRIPTS, VERBS, method_of
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.languages import FAMILY
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression, named
from kundun_treesitter.variables import function_around

MAPPINGS = (*map(str.title, VERBS), "Sse", "Search")
NEUTRAL = "VERSION_NEUTRAL"
PATH_PART = re.compile(r"(?P<wildcard>\(\.\*\)|\{?/?\*\w*\}?)|(?P<parameter>:\w+)|.")
MAX_NESTING = 8
MAX_MODULES = 2_000
SETTINGS = ("setGlobalPrefix", "enableVersioning")


def declarations(document: Document) -> Iterator[Pending | Mount]:
    code = Code(GRAMMAR, document)
    for controller in code.annotations(r"@(\w*Controller)\("):
        yield Pending("controller", controller.name_token.line, [named(controller)])
    yield from _applications(code)
    for call in code.calls(r"\bRouterModule\.(register)\("):
        yield Pending("modules", call.line, [expression(call[0])])


def _applications(code: Code) -> Iterator[Pending | Mount]:
    settings: dict[tuple[str, Node], dict[str, Node]] = {}
    for call in code.calls(rf"\.({'|'.join(SETTINGS)})\("):
        settings.setdefault((call.receiver.text, function_around(call)), {})[call.name] = call
    for calls in settings.values():
        first = next(iter(calls.values()))
        given = (expression(calls[name]) if name in calls else "" for name in SETTINGS)
        yield Pending("application", first.line, [expression(first.receiver), *given])
    if settings:
        return
    # An application with no prefix, unless a helper gets it and may set one.
    for made in code.calls(r"\bNestFactory\.(create)[(<]"):
        passed = (item for call in code.calls(r"(?<![\w.])(\w+)\(") for item in call.items)
        if not any(item.value.holds(made) for item in passed):
            folder = posixpath.dirname(code.document.path)
            yield Mount("", made.line, None, within=folder and f"{folder}/")


def expand(pending: Pending, values: Sequence[Value]) -> Iterator[Declaration]:
    if pending.kind == "controller":
        return _routes(values[0], pending.line)
    if pending.kind == "application":
        app, prefixing, versioning = values
        return _application(app, prefixing, versioning, pending.line)
    return _modules(values[0], "", pending.line, MAX_NESTING)


def _texts(given: Value | None) -> list[str]:
    """Return a string, or those of a list."""
    if not given:
        return []
    items = [given] if given.name else given.items
    return [NEUTRAL if item.name == NEUTRAL else item.text for item in items]


def _routes(controller: Value, line: int) -> Iterator[Route]:
    if not (marks := controller.annotated("Controller")):
        return
    options = marks[0].argument(0).entries
    prefixes = _texts(options.get("path") if options else marks[0].argument(0)) or [""]
    own = {method.identity for method in controller.methods}
    methods = {one.name: one for holder in controller.lineage[::-1] for one in holder.methods}
    for method in methods.values():
        stated = (mark.argument(0) for mark in method.annotated("Version"))
        versions = _texts(next(stated, options.get("version"))) or [""]
        for mapping in method.annotated(*MAPPINGS):
            paths = _texts(mapping.argument(0)) or [""]
            for version, prefix, path in product(versions, prefixes, paths):
                yield Route(
                    "GET" if mapping.name == "Sse" else method_of(mapping.name),
                    f"{prefix}/{path}",
                    mapping.line if method.identity in own else line,
                    router=version or None,
                    served_by=method,
                )


def _version(version: Value) -> Routing:
    """A route's router is its version, if it has one."""
    return Routing("" if version.name == NEUTRAL or not version.is_text else f"v{version.text}")


def _is_selected(
    exclusions: Sequence[tuple[str, str]], is_excluded: bool, has_version: bool, route: Route
) -> bool:
    """Return whether a route is excluded from the global prefix, and has a version, as is asked."""
    path = re.sub("/+", "/", str(route.path)).strip("/")
    is_listed = any(
        method in (ANY_METHOD, route.method) and re.fullmatch(pattern, path)
        for method, pattern in exclusions
    )
    return is_listed == is_excluded and (route.router is not None) == has_version


def _as_pattern(part: re.Match[str]) -> str:
    if part["wildcard"]:
        return ".*"
    return "[^/]+" if part["parameter"] else re.escape(part[0])


def _exclusion(given: Value) -> tuple[str, str]:
    options = given.entries
    path = options.get("path", given).text.strip("/")
    pattern = PATH_PART.sub(_as_pattern, path)
    return method_of(options["method"].name) if "method" in options else ANY_METHOD, pattern


def _application(app: Value, prefixing: Value, versioning: Value, line: int) -> Iterator[Mount]:
    """Yield its prefixes for its own controllers, and for those that no application lists."""
    controllers = _controllers(app.argument(0)) if app.name == "create" else []
    for mount in _prefixes(prefixing, versioning, line):
        yield mount
        yield from (mount._replace(mounted=controller) for controller in controllers)


def _controllers(root: Value) -> list[Value]:
    """Return the controllers of a module and of all that it imports."""
    found: list[Value] = []
    seen: set[Hashable] = set()
    pending = [root]
    while pending and len(seen) < MAX_MODULES:
        module = pending.pop()
        if module.identity in seen:
            continue
        seen.add(module.identity)
        marks = [mark.argument(0) for mark in module.annotated("Module")]
        # What `forRoot()` returns is an object with a module and more of the same options.
        for options in (one.entries for one in marks or [module]):
            pending += (one for key in ("module", "imports") for one in _listed(options, key))
            found += (one for one in _listed(options, "controllers") if one.location)
    return found


def _listed(options: Mapping[str, Value], key: str) -> Sequence[Value]:
    return options[key].items if key in options else ()


def _prefixes(prefixing: Value, versioning: Value, line: int) -> Iterator[Mount]:
    prefix = prefixing.argument(0).text if prefixing.name else ""
    excluded = prefixing.argument(1).entries.get("exclude") if prefixing.name else None
    exclusions = tuple(map(_exclusion, excluded.items)) if excluded else ()
    options = versioning.argument(0).entries if versioning.name else {}
    is_in_path = bool(versioning.name) and ("type" not in options or options["type"].name == "URI")
    defaults = _texts(options.get("defaultVersion")) if is_in_path else []
    for is_excluded in (False, True):
        outer = "" if is_excluded else prefix
        selects = partial(_is_selected, exclusions, is_excluded)
        yield Mount(outer, line, None, replaces=not is_in_path, only=partial(selects, True))
        for version in defaults or [NEUTRAL]:
            whole = outer if version == NEUTRAL else f"{outer}/v{version}"
            yield Mount(whole, line, None, only=partial(selects, False))


def _modules(table: Value, prefix: str, line: int, depth: int) -> Iterator[Mount]:
    """Yield a mount for each controller of the modules in `RouterModule.register`."""
    for entry in table.items if depth else ():
        options = entry.entries
        path = f"{prefix}/{options['path'].text}" if "path" in options else prefix
        if not entry.is_known:
            yield Mount(path, line, (), mounted=entry)
        for mark in options.get("module", entry).annotated("Module"):
            for controller in mark.argument(0).member("controllers").items:
                yield Mount(path, line, (), mounted=controller, is_inner=True)
        if "children" in options:
            yield from _modules(options["children"], path, line, depth - 1)


NEST = Framework(
    name="NestJS",
    family=FAMILY,
    is_used=refers_to("nestjs"),
    providers=[
        Provider(
            SCRIPTS,
            declarations,
            ("Controller", *SETTINGS, "NestFactory", "RouterModule"),
        )
    ],
    routing=_version,
    expand=expand,
)
