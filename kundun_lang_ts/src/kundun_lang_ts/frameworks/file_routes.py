"""Next.js and SvelteKit, whose routes are the paths of files and the names that these export."""

import re
from collections.abc import Callable, Iterator, Sequence

from kundun.api import Document, Index, Reference, forms
from kundun_contracts.frameworks import (
    ANY_METHOD,
    Declaration,
    Framework,
    Mount,
    Pending,
    Provider,
    Route,
    Unread,
)
from kundun_contracts.values import Value
from kundun_lang_ts import manifests
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.languages import FAMILY
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
NEXT_FILES = r"(?:^|/)(?:app/((?:.+/)?)(page|route)|pages/((?!_).+?)(?<!\.test))\.[jt]sx?$"
SLOT = r"(?<![^/])@[^/]*"
SVELTE_FILES = (
    r"(?:^|/)src/routes/((?:.+/)?)\+(server|page\.server|page)(?:@[^/]*)?\.(?:[jt]s|svelte)$"
)


def _exports(document: Document) -> Iterator[tuple[str, Node]]:
    """Yield each name that a file exports, with its node. `*` comes with the module's string."""
    for token in Code(GRAMMAR, document).tokens(r"(?<![\w.])(export)\s"):
        if token.type != "export_statement":
            continue
        declared = token.field("declaration")
        if token.has_token("default"):
            yield Reference.DEFAULT, token
        elif token.has_token("*"):
            yield "*", token.field("source")
        for part in token.child("export_clause").parts:
            yield part.field("alias", "name").text, part.field("name")
        for target in (part.field("name") for part in (declared, *declared.parts)):
            for part in target.parts if target.type == "object_pattern" else [target]:
                yield (part.field("value") or part).text, part.field("value") or part


def _handlers(document: Document, path: str) -> Iterator[Declaration]:
    """Yield a route for each method that a file exports."""
    for name, node in _exports(document):
        if name in (*METHODS, "fallback"):
            yield Route(name if name in METHODS else ANY_METHOD, path, node.line, [node.reference])
        elif name == "*":
            yield Pending("exports", node.line, [path, forms.Imported(node.line, 0, node.path)])


def _exported_again(pending: Pending, values: Sequence[Value]) -> Iterator[Declaration]:
    path, module = values
    if module.origin:
        yield Unread(pending.line)
        return
    for method in METHODS:
        if (handler := module.member(method)) and not (handler.origin or "()").endswith(method):
            yield Route(method, path, pending.line, served_by=handler)


def _without_groups(folders: str) -> str:
    return "/".join(part for part in folders.split("/") if part and not part.startswith("("))


def folder_path(file_path: str) -> str:
    """Return the path at which Next.js serves the folder of a file in `pages`."""
    return "".join(page.rpartition("/")[0] for _, _, page in re.findall(NEXT_FILES, file_path))


def next_routes(document: Document) -> Iterator[Declaration]:
    for folders, role, page in re.findall(NEXT_FILES, document.path):
        written = folders or re.sub(r"(?:^|/)index$", "", page)
        if re.search(r"(?:^|/)(?:_|\(\.)", written):  # private, or intercepting another route
            return
        path = _without_groups(re.sub(SLOT, "", written)).replace("%5F", "_")
        if role == "route":
            yield from _handlers(document, path)
            continue
        method = ANY_METHOD if re.match("api(?:/|$)", page) else "GET"
        for name, node in _exports(document):
            if name == Reference.DEFAULT:
                yield Route(method, path, node.line, [Reference(name, "use", node.line)])


def _base_path(key: str) -> Callable[[Document], Iterator[Mount]]:
    """Return what reads the prefix of all routes from a configuration file."""

    def read(document: Document) -> Iterator[Mount]:
        folder = document.path.rpartition("/")[0]
        for token in Code(GRAMMAR, document).tokens(rf"\b({key})\s*[:,]"):
            is_pair = token.parent.type == "pair"
            value = token.parent.field("value") if is_pair else token
            is_setting = token.role == "key" or token.type == "shorthand_property_identifier"
            if is_setting and value.type != "false":  # a redirect may opt out of it
                yield Mount(expression(value), token.line, None, within=folder and f"{folder}/")

    return read


def _depends_on(name: str) -> Callable[[Index], bool]:
    def is_used(index: Index) -> bool:
        files = index.files_ending("package.json")
        packages = (manifests.read(index, file.path) for file in files)
        return any(package and manifests.depends_on(package, name) for package in packages)

    return is_used


NEXT = Framework(
    name="Next.js",
    family=FAMILY,
    is_used=_depends_on("next"),
    providers=[
        Provider(NEXT_FILES, next_routes),
        Provider(r"(?:^|/)next\.config\.[cm]?[jt]s$", _base_path("basePath")),
    ],
    expand=_exported_again,
    calls=r"::(?:get(?:Static|ServerSide)\w+|generate[A-Z]\w+|middleware|proxy|register)$"
    r"|(?:^|/)(?:instrumentation(?:-client)?|mdx-components)\.\w+::(?:on[A-Z]\w+|useMDXComponents)$"
    r"|(?:^|/)app/(?:.+/)?(?:layout|template|loading|(?:global-)?(?:error|not-found)|forbidden"
    r"|unauthorized|robots|sitemap|manifest|default|(?:apple-)?icon\d*|(?:opengraph|twitter)-image)\.",
)


def svelte_routes(document: Document) -> Iterator[Declaration]:
    for folders, role in re.findall(SVELTE_FILES, document.path):
        path = _without_groups(folders)
        if role == "server":
            yield from _handlers(document, path)
        elif document.path.endswith(".svelte"):
            yield Route("GET", path, 1, end_line=document.text.count("\n") + 1)
        else:
            yield from _page_code(document, path)


def _page_code(document: Document, path: str) -> Iterator[Route]:
    """Yield a page's `load`, and its form actions, each of which has its name in the query."""
    for name, node in _exports(document):
        if name == "load":
            yield Route("GET", path, node.line, [node.reference])
        elif name == "actions":
            written = node.parent.field("value")
            actions = written[0] if written.type == "satisfies_expression" else written
            for key, value in actions.unwrapped.entries:
                action = key or value.name_token
                own = "" if action.text == "default" else f"?/{action.text}"
                yield Route("POST", path, action.line, [action.reference], own and path + own)


SVELTEKIT = Framework(
    name="SvelteKit",
    family=FAMILY,
    is_used=_depends_on("@sveltejs/kit"),
    providers=[
        Provider(SVELTE_FILES, svelte_routes),
        Provider(r"(?:^|/)svelte\.config\.[cm]?[jt]s$", _base_path("base")),
    ],
    expand=_exported_again,
    calls=r"(?:^|/)src/(?:routes/(?:.+/)?\+[^/]+|hooks(?:\.server|\.client)?\.\w+|params/\w+\.\w+)"
    r"::(?:load|entries|actions\b.*|handle\w*|reroute|init|match)$",
)
