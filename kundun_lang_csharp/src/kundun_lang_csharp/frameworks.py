"""ASP.NET Core: controllers, minimal APIs, Razor Pages and the names of views."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from kundun.api import Document, Reference
from kundun_contracts.frameworks import (
    ANY_METHOD,
    ROUTE,
    Declaration,
    Framework,
    Mount,
    Provider,
    Route,
    Template,
    Use,
    first_argument,
    named_by_path,
)
from kundun_lang_csharp.grammar import GRAMMAR
from kundun_treesitter import Code, Lines, Node

VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
ATTRIBUTES = ("Route", *(f"Http{verb}" for verb in VERBS))
MAPS = tuple(f"Map{verb}" for verb in VERBS)
RAZOR_FILES = r"\.(?:cshtml|razor)$"
CSHARP_OR_RAZOR = r"\.(?:cs|cshtml|razor)$"
PUBLIC_METHOD = r"\bpublic\s+(?!static|class|const)(?:[\w<>\[\],.?]++\s++){1,5}?(\w++)\("
MAX_NESTING = 12


def _template(attribute: Node) -> str | None:
    given = attribute[0] or attribute["template"]
    return given.path if given else None


def controller_routes(document: Document) -> Iterator[Route]:
    code = Code(GRAMMAR, document)
    annotated = code.annotations(rf"[\[,]\s*({'|'.join(ATTRIBUTES)}|NonAction|Area)\b")
    for token in code.tokens(PUBLIC_METHOD):
        method, holder = next(token.ancestors), token.enclosing_class
        own, outer = annotated.get(method, []), annotated.get(holder, [])
        is_action = own or (
            holder.name.endswith("Controller") and "override " not in method.text[:40]
        )
        if (
            method.type != "method_declaration"
            or not is_action
            or "NonAction" in (a.name for a in own)
        ):
            continue
        area = "".join(attribute[0].path for attribute in outer if attribute.name == "Area")
        prefixes = [attribute[0].path for attribute in outer if attribute.name == "Route"]
        shared = [attribute[0].path for attribute in own if attribute.name == "Route"]
        words = {"controller": holder.name.removesuffix("Controller"), "area": area}
        words["action"] = method.name.removesuffix("Async")
        verbs = [(a.name[4:].upper(), _template(a)) for a in own if a.name.startswith("Http")]
        for verb, template in verbs or [(ANY_METHOD, None)]:
            for path in [template] if template is not None else shared or [""]:
                conventional = "" if path else "[area]/[controller]/[action]/{id?}"
                for prefix in [""] if path.startswith(("/", "~/")) else prefixes or [conventional]:
                    whole = f"{prefix}/{path.lstrip('~')}"
                    for key, word in words.items():
                        whole = whole.replace(f"[{key}]", word)
                    name = f"{words['controller']}.{words['action']}"
                    yield Route(verb, whole, token.line, [method.reference], name)


def _group_prefix(builder: Node) -> str:
    prefix = ""
    for _ in range(MAX_NESTING):
        if builder.is_call and builder.name == "MapGroup":
            prefix = f"{builder[0].path}/{prefix}"
        builder = builder.receiver if builder.is_call else builder.value
    return prefix


def minimal_routes(document: Document) -> Iterator[Declaration]:
    for call in Code(GRAMMAR, document).calls(r"\.(Map[A-Z]\w*)\("):
        prefix, line = _group_prefix(call.receiver), call.name_token.line
        if call.name in MAPS and call[1]:
            name = "".join(link[0].path for link in call.chain if link.name == "WithName")
            path, handler = f"{prefix}/{call[0].path}", call[1].references
            yield Route(call.name[3:].upper(), path, line, handler, name, end_line=call.end_line)
        elif prefix and call.name != "MapGroup":  # the project's own extension method
            yield Mount(prefix, line, [call.reference])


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
        Provider(r"Controller\.cs$", controller_routes),
        Provider(r"\.cs$", controller_routes, ATTRIBUTES),
        Provider(r"\.cs$", minimal_routes, (*MAPS, "MapGroup")),
        Provider(RAZOR_FILES, page_routes),
        named_by_path("razor view", r"((?:[^/]+/)?([^/]+))(?=\.cshtml$)"),
    ],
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
