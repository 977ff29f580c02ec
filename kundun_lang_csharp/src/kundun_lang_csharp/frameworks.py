"""ASP.NET Core: controllers, minimal APIs, Razor Pages and the names of views."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from kundun.api import Document, Reference
from kundun_contracts.frameworks import (
    ANY_METHOD,
    ROUTE,
    Declaration,
    Framework,
    Pending,
    Provider,
    Route,
    Routing,
    Template,
    Unread,
    Use,
    first_argument,
    named_by_path,
)
from kundun_contracts.values import Value
from kundun_lang_csharp.grammar import GRAMMAR
from kundun_treesitter import Code, Lines
from kundun_treesitter.values import concrete_classes, expression

VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
ATTRIBUTES = ("Route", *(f"Http{verb}" for verb in VERBS))
HTTP_ATTRIBUTES = tuple(f"Http{verb}{ending}" for verb in VERBS for ending in ("", "Attribute"))
MAPS = tuple(f"Map{verb}" for verb in VERBS)
RAZOR_FILES = r"\.(?:cshtml|razor)$"
CSHARP_OR_RAZOR = r"\.(?:cs|cshtml|razor)$"
PUBLIC_METHOD = r"\bpublic\s+(?!static|class|const)(?:[\w<>\[\],.?]++\s++){1,5}?(\w++)\("
TOKEN = re.compile(r"\[(controller|action|area)\]", re.IGNORECASE)


def controllers(document: Document) -> Iterator[Pending]:
    for name in concrete_classes(GRAMMAR, document):
        yield Pending("controller", name.line, [name])


def _templates(definition: Value) -> list[str]:
    """Return the templates of `[Route]`, and of the project's own providers of a template."""
    routes = [
        call.argument(0, "template").text
        for call in definition.annotated("Route", "RouteAttribute")
    ]
    return routes + [
        own.member("Template").text or "${Template}"
        for own in definition.annotations
        if any(base.name == "IRouteTemplateProvider" for base in own.lineage)
    ]


def _verbs(action: Value) -> Iterator[tuple[str, Value]]:
    """Yield each method that an action takes, with the template that its attribute gives."""
    for call in action.annotated(*HTTP_ATTRIBUTES):
        verb = call.name.removeprefix("Http").removesuffix("Attribute")
        yield verb.upper(), call.argument(0, "template")
    for own in action.annotations:
        if any(base.name == "IActionHttpMethodProvider" for base in own.lineage):
            given = (verb.name.upper() for verb in own.member("HttpMethods").items if verb.is_known)
            yield from ((verb, own.member("Template")) for verb in given)
    for call in action.annotated("AcceptVerbs"):
        verbs = (verb for given in call.items for verb in given.items)
        yield from ((verb.name.upper(), call.argument("Route")) for verb in verbs)


def _actions(lineage: Sequence[Value]) -> Iterator[list[Value]]:
    """Yield each public method of a controller, followed by those that it overrides."""
    chains: dict[tuple[str, int], list[list[Value]]] = {}
    for holder in lineage:
        for method in holder.methods:
            symbol = method.location and method.location.symbol
            if not symbol or symbol.is_static or not re.search(r"\bpublic\b", symbol.signature):
                continue
            alike = chains.setdefault((symbol.name, len(symbol.parameters or ())), [])
            overriding = (chain for chain in alike if _overrides(chain[-1]))
            if holder is not lineage[0] and (chain := next(overriding, None)):
                chain.append(method)
            else:
                alike.append([method])
    return (chain for alike in chains.values() for chain in alike)


def _overrides(method: Value) -> bool:
    symbol = method.location and method.location.symbol
    return bool(symbol and "override " in symbol.signature)


def _first_argument(definitions: Sequence[Value], attribute: str) -> str:
    calls = (call for definition in definitions for call in definition.annotated(attribute))
    return next((call.argument(0).text for call in calls), "")


def controller_routes(pending: Pending, values: Sequence[Value]) -> Iterator[Route | Unread]:
    controller = values[0]
    if not controller.location:  # the class was not parsed
        yield Unread(pending.line)
    lineage = [base for base in controller.lineage if not re.match("I[A-Z][a-z]", base.name)]
    prefixes = next(filter(None, map(_templates, lineage)), [])
    is_named = any(base.name.endswith(("Controller", "ControllerBase")) for base in lineage)
    if any(base.annotated("NonController") for base in lineage):
        return
    own = {method.identity for method in controller.methods}
    words = {"controller": controller.name.removesuffix("Controller")}
    words["area"] = _first_argument(lineage, "Area")
    for chain in _actions(lineage):
        verbs = next(filter(None, (list(_verbs(method)) for method in chain)), [])
        shared: list[str | None] = [*next(filter(None, map(_templates, chain)), [])]
        is_action = verbs or shared or (is_named and not _overrides(chain[-1]))
        if not is_action or any(method.annotated("NonAction") for method in chain):
            continue
        action = chain[0]
        words["action"] = _first_argument(chain, "ActionName") or action.name.removesuffix("Async")
        line = action.line if action.identity in own else pending.line
        name = f"{words['controller']}.{words['action']}"
        ways: list[tuple[str, list[str | None]]]
        ways = [(verb, [given.text] if given else shared or [None]) for verb, given in verbs]
        for verb, paths in ways or [(ANY_METHOD, shared or [None])]:
            for whole in (whole for path in paths for whole in _under(prefixes, path)):
                filled = TOKEN.sub(lambda token: words[token[1].lower()], whole)
                yield Route(verb, filled, line, (), name, served_by=action)


def _under(prefixes: list[str], path: str | None) -> list[str]:
    """Return an action's whole templates. With none at all, it has the conventional route."""
    if path is None:
        return [prefix.lstrip("~") for prefix in prefixes] or ["[area]/[controller]/[action]/{id?}"]
    if path.startswith(("/", "~/")):
        return [path.lstrip("~")]
    return [f"{prefix.lstrip('~')}/{path}" for prefix in prefixes or [""]]


def minimal_routes(document: Document) -> Iterator[Declaration]:
    for call in Code(GRAMMAR, document).calls(r"\.(Map(?:[A-Z]\w*)?)\("):
        if call.name in (*MAPS, "MapMethods") and call[1]:
            name = "".join(link[0].path for link in call.chain if link.name == "WithName")
            yield Route(
                call.name[3:].upper(),
                expression(call[0]),
                call.name_token.line,
                call[-1].references,
                name,
                expression(call.receiver),
                call.end_line,
                methods=expression(call[1]) if call.name == "MapMethods" else None,
            )


def routing(builder: Value) -> Routing:
    """Return the prefix of the groups that a builder was made through."""
    prefix = ""
    while builder.receiver:
        if builder.name == "MapGroup":
            prefix = f"{builder.argument(0, 'prefix').text}/{prefix}"
        builder = builder.receiver
    return Routing(prefix)


def page_routes(document: Document) -> Iterator[Route]:
    text, lines = document.text, Lines(document.text)
    model = re.search(r"^@model ([\w.]+)", text, re.MULTILINE)
    page = re.sub(r"^.*?(?:Areas(/\w+)/)?Pages/|\.cshtml$", r"\1/", document.path).rstrip("/")
    for directive in re.finditer(r'^@page\b(?: +"(.*)")?', text, re.MULTILINE):
        given, line = directive[1] or "", lines.at(directive.start())
        path = given if given.startswith("/") else f"{page.removesuffix('/Index')}/{given}"
        if not model:
            stem = PurePosixPath(document.path).stem
            yield Route("GET", path, line, [Reference(stem, "use", 1)], page)
            continue
        for verb in ("Get", "Post"):
            methods = (f"On{verb}", f"On{verb}Async")
            handler = [Reference(method, "use", line, -1, model[1]) for method in methods]
            yield Route(verb.upper(), path, line, handler, page, tentative=verb == "Post")


def _own_controller(path: str) -> str:
    folders = re.search(r"(\w+)Controller\.cs$|Views/(\w+)/", path)
    return folders[1] or folders[2] if folders else ""


def _view_of_action(match: re.Match[str], path: str) -> str:
    actions = re.findall(PUBLIC_METHOD, match.string[max(match.start() - 5000, 0) : match.start()])
    return f"{_own_controller(path)}/{actions[-1].removesuffix('Async') if actions else ''}"


def _action(match: re.Match[str], path: str) -> str:
    stated = re.search(r'asp-controller="(\w+)"|,\s*"(\w+)"', match[0] + (match["rest"] or ""))
    return f"{stated[1] or stated[2] if stated else _own_controller(path)}.{match['name']}"


ASP_NET = Framework(
    name="ASP.NET Core",
    family="csharp",
    templates=[Template(RAZOR_FILES, comments=r"@\*.*?(?:\*@|\Z)")],
    providers=[
        Provider(r"Controller\.cs$", controllers),
        Provider(r"\.cs$", controllers, ATTRIBUTES),
        Provider(r"\.cs$", minimal_routes, (*MAPS, "MapMethods")),
        Provider(RAZOR_FILES, page_routes),
        named_by_path("razor view", r"((?:[^/]+/)?([^/]+))(?=\.cshtml$)"),
    ],
    routing=routing,
    expand=controller_routes,
    uses=[
        Use("razor view", first_argument(r"\b(?:Partial)?View|Partial(?:Async)?"), CSHARP_OR_RAZOR),
        Use("razor view", r'<partial\s[^<>]*?name="(?P<name>[\w/]+)"', RAZOR_FILES),
        Use(
            "razor view",
            r'\bLayout\s*=\s*"(?:[^"]*/)?(?P<name>\w+)',
            RAZOR_FILES,
            reference_kind="inherit",
        ),
        Use("razor view", r'\b(?P<name>View)\((?!")', r"Controller\.cs$", spell=_view_of_action),
        Use(
            ROUTE,
            r'<\w+\s[^<>]*?asp-action="(?P<name>\w+)"(?P<rest>[^<>]*)',
            RAZOR_FILES,
            spell=_action,
        ),
        Use(
            ROUTE,
            r'Action\((?:"|nameof\((?:\w+\.)?)(?P<name>\w+)[")](?P<rest>,\s*"\w+")?',
            CSHARP_OR_RAZOR,
            spell=_action,
        ),
        Use(ROUTE, r'(?:asp-page=|ToPage\()"(?P<name>/[\w/]+)"', CSHARP_OR_RAZOR),
    ],
    calls=r"Migrations/|\.(?:Configure\w*|Invoke(?:Async)?|On(?:Get|Post|Put|Delete)\w*)$|::Startup$",
)
