"""Django's URL configuration, the routers of Django REST framework, and management commands."""

import re
from collections.abc import Iterator

from kundun.api import Document, Reference
from kundun_contracts.frameworks import (
    ANY_METHOD,
    QUOTED,
    ROUTE,
    Declaration,
    Framework,
    MissingMember,
    Mount,
    Name,
    Provider,
    Route,
    Use,
    first_argument,
    refers_to,
)
from kundun_lang_python.frameworks.templates import PYTHON, TEMPLATE_FILES
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import Code, Node

PATTERN_FUNCTIONS = ("path", "re_path", "url")
GROUP = re.compile(r"\((?:\?P<(\w+)>)?(?!\?)(?:[^()]|\([^()]*\))*+\)")
RECORD_METHODS = "acreate afirst aget create earliest first last latest"
QUERY_METHODS = """
    all annotate defer distinct exclude filter iterator none only order_by prefetch_related reverse
    select_for_update select_related using
"""
COMMAND_FILES = r"management/commands/([^_/][^/]*)\.py$"


def _converter(group: re.Match[str]) -> str:
    name, takes_slashes = group[1] or "arg", re.search(r"[>(][.][*+]", group[0])
    return f"<path:{name}>" if takes_slashes else f"<{name}>"


def _path(call: Node) -> str:
    """Return a pattern's own path. A regular expression is spelt as `path()` would have it."""
    path = (call[0] or call["route"]).path
    if call.name == "path":
        return path
    path = GROUP.sub(_converter, path.removeprefix("^").removesuffix("$"))
    return path.replace("\\", "").replace("/?", "/").replace("(?:", "(").replace(")?", ")")


def url_patterns(document: Document) -> Iterator[Declaration]:
    if not re.search(r"urlpatterns|urls\b.*\bimport\b.*(?:path|url)\b|[rR]outer\b", document.text):
        return
    code = Code(GRAMMAR, document)
    application = re.search(rf"^app_name\s*=\s*{QUOTED}", document.text, re.MULTILINE)
    namespace = f"{application['name']}:" if application else ""
    for call in code.calls(r"(?<![\w.])(path|re_path|url)\("):
        if not (view := call[1] or call["view"]):
            continue
        outer = [link for link in call.enclosing_calls if link.name in PATTERN_FUNCTIONS]
        path = "".join(map(_path, [*outer, call]))
        router = call.assignment.variable.reference if call.assignment else None
        if view.name == "include":
            included = view[0].item(0) if view[0].type == "tuple" else view.item(0)
            given = view[0].item(1).string if view[0].type == "tuple" else None
            included = (
                included.receiver
                if included.name == "urls" and included.receiver.value
                else included
            )
            target = included.string or included.references[:1]
            yield Mount(path, call.line, target, router, f"{given}:" if given else "")
        elif view.name != "urls":
            handler = [reference for reference in view.references if reference.name != "as_view"]
            name = call["name"].path
            yield Route(ANY_METHOD, path, call.line, handler, name and namespace + name, router)
    for call in code.calls(r"[rR]outer\w*\.(register)\("):
        base, router = call[0].path, call.receiver.reference
        stem = call["basename"].path or call[1].name.removesuffix("ViewSet").lower()
        for ending, name in (("/", "list"), ("/<pk>/", "detail")):
            full_name = f"{namespace}{stem}-{name}"
            yield Route(ANY_METHOD, base + ending, call.line, call[1].references, full_name, router)


def commands(document: Document) -> Iterator[Name]:
    for name in re.findall(COMMAND_FILES, document.path):
        yield Name("command", name, [Reference("Command", "use", 1)])


def default_manager(missing: MissingMember) -> str | None:
    """A model's manager is, like a query set, a collection of that model."""
    is_model = any(name.endswith(("Model", "User")) for name in missing.ancestors)
    is_manager = missing.name in ("objects", "_default_manager", "_base_manager")
    return (
        f"{Reference.SELF}.{Reference.CALL}.{Reference.MANY}" if is_model and is_manager else None
    )


DJANGO = Framework(
    name="Django",
    family="python",
    forwards=default_manager,
    item_methods=RECORD_METHODS.split(),
    collection_methods=QUERY_METHODS.split(),
    strict_slashes=True,
    is_used=refers_to("django"),
    providers=[
        Provider(r"urls[^/]*\.py$|urls/.*\.py$", url_patterns),
        Provider(
            PYTHON,
            url_patterns,
            ("django.urls path", "re_path", "django.conf.urls", "rest_framework routers"),
        ),
        Provider(COMMAND_FILES, commands),
    ],
    uses=[
        Use(ROUTE, rf"\{{%-?\s*url\s+{QUOTED}", TEMPLATE_FILES),
        Use(ROUTE, first_argument(r"\b(?:\w*reverse(?:_lazy)?|redirect|resolve_url)"), PYTHON),
        Use("command", first_argument("call_command"), PYTHON),
    ],
    calls=r"/migrations/|\.(?:clean_|validate_|get_|process_)\w+$",
)
