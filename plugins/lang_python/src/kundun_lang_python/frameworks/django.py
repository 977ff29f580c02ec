"""Django's URL configuration, the routers of Django REST framework, and management commands."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from kundun.api import Document, Reference, forms
from kundun_contracts.frameworks import (
    ANY_METHOD,
    QUOTED,
    ROUTE,
    Declaration,
    Framework,
    MissingMember,
    Mount,
    Name,
    Pending,
    Provider,
    Route,
    Routing,
    Use,
    first_argument,
    refers_to,
)
from kundun_contracts.values import Value
from kundun_lang_python.frameworks.flask import handlers
from kundun_lang_python.frameworks.templates import PYTHON, TEMPLATE_FILES
from kundun_lang_python.frameworks.viewsets import viewset_routes
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression, final_value, place_of

NEW_ROUTER = re.compile(r"\b(\w++) *= *[\w.]*Router\(")
VIEWSET = "viewset"
MAX_LISTS = 500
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


def _spelt(pattern: str) -> str:
    """Return a regular expression as `path()` would have it."""
    path = GROUP.sub(_converter, pattern.removeprefix("^").removesuffix("$"))
    return path.replace("\\", "").replace("/?", "/").replace("(?:", "(").replace(")?", ")")


def _list_around(call: Node) -> forms.Expression | None:
    """Return the list that a pattern is written in, or is added to."""
    for outer in call.ancestors:
        if outer.is_call and outer.name in ("append", "extend", "insert"):
            return expression(outer.receiver)
        is_added = outer.parent.parent.name == "extend" and outer.parent.parent.is_call
        if outer.type in ("list", "tuple") and not is_added:
            return place_of(outer)
        if outer.type.endswith("_statement"):
            break
    return None


def url_patterns(document: Document) -> Iterator[Declaration]:
    if not re.search(
        r"urlpatterns|urls\b.*\bimport\b[^=]*(?:path|url)\b|[rR]outer\b", document.text
    ):
        return
    code = Code(GRAMMAR, document)
    application = re.search(rf"^app_name\s*=\s*{QUOTED}", document.text, re.MULTILINE)
    namespace = f"{application['name']}:" if application else ""
    for call in code.calls(r"(?:(?<![\w.])|\burls\.)(path|re_path|url)\("):
        if view := call[1] or call["view"]:
            yield _pattern(call, view, namespace)
    # An imported router is known only by its name.
    routers = [r"(?i:router|api)\w*", *(rf"\b{name}" for name in NEW_ROUTER.findall(document.text))]
    for call in code.calls(rf"(?:{'|'.join(routers)})\.(register)\("):
        if viewset := call[1] or call["viewset"]:
            basename = call[2] or call["basename"] or call["base_name"]
            given = (call.receiver, call[0] or call["prefix"], viewset, basename)
            yield Pending(VIEWSET, call.line, (*map(expression, given), namespace))
    for token in code.tokens(r"(\*)[\w.]*(?:urls|patterns)\b"):
        if token.type == "list_splat":
            yield Mount("", token.line, (), _list_around(token), mounted=expression(token.parts[0]))
    for token in islice(code.tokens(r"^\s*(urlpatterns)\b"), 1):
        for other in _taken_from_elsewhere(final_value(token.root, "urlpatterns")):
            yield Mount("", other.line, (), mounted=other)


def _pattern(call: Node, view: Node, namespace: str) -> Declaration:
    written = call[0] or call["route"]
    path = expression(written)
    if call.name != "path":
        path = _spelt(path) if isinstance(path, str) else _spelt_parts(path)
    router = _list_around(call)
    if view.name == "urls" and not view.is_call:
        return Mount(path, call.line, (), router, mounted=expression(view))
    if view.name != "include":
        name = forms.joined(namespace, expression(call["name"])) if call["name"] else ""
        served_by = expression(view) if any(forms.variables_in(expression(view))) else None
        return Route(ANY_METHOD, path, call.line, handlers(view), name, router, served_by=served_by)
    is_named = view[0].type == "tuple" and view[0].item(1).string
    given = (view["namespace"].string or view[0].item(1).string) if is_named else None
    included = expression(view[0].item(0) if is_named else view[0])
    return Mount(path, call.line, (), router, f"{given}:" if given else "", mounted=included)


def _spelt_parts(pattern: forms.Expression) -> forms.Expression:
    if not isinstance(pattern, forms.Joined):
        return pattern
    return forms.joined(*(_spelt(one) if isinstance(one, str) else one for one in pattern.parts))


def _taken_from_elsewhere(
    patterns: forms.Expression | None,
) -> Iterator[forms.Member | forms.Named | forms.Call]:
    """Yield what `urlpatterns` holds besides its own lists, such as a router's `urls`."""
    pending = [patterns]
    for _ in range(MAX_LISTS):
        part = pending.pop() if pending else None
        if isinstance(part, forms.Joined):
            pending += part.parts
        elif isinstance(part, forms.Member | forms.Named | forms.Call):
            yield part


def routing(router: Value) -> Routing:
    """A list of patterns is served with its module, but a router only where its `urls` are."""
    return Routing(is_root=not router.made_by("SimpleRouter", "DefaultRouter"))


def expand(pending: Pending, values: Sequence[Value]) -> Iterator[Route]:
    router, prefix, viewset, basename, namespace = values
    path = prefix.text.removeprefix("^")
    for route in viewset_routes(pending.line, router, path, viewset, basename.text, namespace.text):
        yield route._replace(path=_spelt(str(route.path)))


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
    routing=routing,
    expand=expand,
    uses=[
        Use(ROUTE, rf"\{{%-?\s*url\s+{QUOTED}", TEMPLATE_FILES),
        Use(ROUTE, first_argument(r"\b(?:\w*reverse(?:_lazy)?|redirect|resolve_url)"), PYTHON),
        Use("command", first_argument("call_command"), PYTHON),
    ],
    calls=r"/migrations/|\.(?:clean_|validate_|get_|process_)\w+$",
)
