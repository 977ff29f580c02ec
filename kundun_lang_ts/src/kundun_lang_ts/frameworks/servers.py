"""The routes of Express, NestJS and Next.js."""

import re
from collections.abc import Iterator

from kundun.api import Document, Index, Reference
from kundun_contracts.frameworks import (
    ANY_METHOD,
    Declaration,
    Framework,
    Mount,
    Provider,
    Route,
    refers_to,
)
from kundun_lang_ts import manifests
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.languages import FAMILY
from kundun_treesitter import Code, Lines, Node

SCRIPTS = r"\.[cm]?[jt]sx?$"
VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "all")
ROUTER_NAME = re.compile(r"(?i)^(?:app|server|fastify)$|rout(?:er|es?)$")
ROUTER_VALUE = re.compile(r"\b(?:express|Router|Hono|[fF]astify)\b[^(]*\(")
NEXT_FILES = r"(?:^|/)(?:app/((?:.+/)?)(page|route)|pages/((?!_).+?)(?<!\.test))\.[jt]sx?$"


def _method(verb: str) -> str:
    return ANY_METHOD if verb.lower() == "all" else verb.upper()


def _is_router(value: Node) -> bool:
    return bool(ROUTER_NAME.search(value.name) or ROUTER_VALUE.search(value.value.text[:200]))


def _mounted(value: Node) -> list[Reference] | str:
    return value.item(0).path if value.name == "require" else value.references


def express_routes(document: Document) -> Iterator[Declaration]:
    if not re.search(
        r"(?i)express|rout(?:er|es?)\b|hono|\b(?:app|server|fastify)\s*\.", document.text
    ):
        return
    code = Code(GRAMMAR, document)
    for call in code.calls(rf"\.({'|'.join(VERBS)})\("):
        chain = call.chain
        shared = [link[0] for link in chain[: chain.index(call)] if link.name == "route"]
        paths, handlers = (shared[-1], call.items) if shared else (call[0], call.items[1:])
        if handlers and _is_router(router := chain[0].receiver):
            handler = handlers[-1].item(-1) if handlers[-1].type == "array" else handlers[-1]
            inline = handler.is_function or (handler.is_call and handler[-1].is_function)
            references = (
                [] if inline else [r for r in handler.references if r.name not in ("bind", "this")]
            )
            for path in paths.items if paths.type == "array" else [paths]:
                if re.match(r"[/*]|$|\$\{", path.path) and path.type != "regex":
                    line = call.name_token.line
                    yield Route(
                        _method(call.name),
                        path.path,
                        line,
                        references,
                        "",
                        router.reference,
                        call.end_line,
                    )
    for call in code.calls(r"\.(use|route)\("):
        if _is_router(router := call.chain[0].receiver) and call[-1].string is None:
            yield Mount(call[0].string or "", call.line, _mounted(call[-1]), router.reference)
            if call[0].type == call[1].type == "member_expression":
                yield from _mounts_in_table(code, call[0].name, call[1].name, router.reference)


def _mounts_in_table(code: Code, path_key: str, key: str, router: Reference) -> Iterator[Mount]:
    """Yield the entries of a table that a loop mounts: `[{ path: "/users", route: users }]`."""
    for token in code.tokens(rf"\b({re.escape(path_key)})\s*:"):
        entry = token.enclosing("object")
        if (prefix := entry.option(path_key).string) and entry.option(key):
            yield Mount(prefix, entry.line, _mounted(entry.option(key)), router)


EXPRESS = Framework(
    name="Express",
    family=FAMILY,
    is_used=refers_to("express", "fastify", "koa", "hono"),
    providers=[Provider(SCRIPTS, express_routes, (*VERBS, "use"))],
)


def nest_routes(document: Document) -> Iterator[Declaration]:
    code = Code(GRAMMAR, document)
    controllers = code.annotations(r"@(Controller)\(")
    for method, decorators in code.annotations(rf"@({'|'.join(map(str.title, VERBS))})\(").items():
        for controller in controllers.get(method.enclosing_class, []):
            given = (
                controller[0].option("path") if controller[0].type == "object" else controller[0]
            )
            for decorator in decorators:
                for prefix in given.strings or [""]:
                    for path in decorator[0].strings or [""]:
                        yield Route(
                            _method(decorator.name),
                            f"{prefix}/{path}",
                            decorator.line,
                            [method.reference],
                        )
    for call in code.calls(r"\.(setGlobalPrefix)\("):
        yield Mount(call[0].path, call.line, None)


NEST = Framework(
    name="NestJS",
    family=FAMILY,
    is_used=refers_to("nestjs"),
    providers=[Provider(SCRIPTS, nest_routes, ("Controller", "setGlobalPrefix"))],
)


def next_routes(document: Document) -> Iterator[Route]:
    """Yield the route of a file by its path, without `(groups)` and `@slots`."""
    for folders, role, page in re.findall(NEXT_FILES, document.path):
        parts = (folders or re.sub(r"(?:^|/)index$", "", page)).split("/")
        if any(part.startswith(("_", "(.")) for part in parts):
            return
        path, lines = "/".join(part for part in parts if part[:1] not in "(@"), Lines(document.text)
        exported = "|".join(map(str.upper, VERBS)) if role == "route" else Reference.DEFAULT
        for statement in re.finditer(r"\bexport\s+(?:\{[^{}]*\}|(?:\w+ ){0,2}\w+)", document.text):
            for name in re.findall(rf"\b(?:{exported})\b", statement[0]):
                method = name if role == "route" else ANY_METHOD if parts[0] == "api" else "GET"
                line = lines.at(statement.start())
                yield Route(method, path, line, [Reference(name, "use", line)])


def _depends_on_next(index: Index) -> bool:
    packages = (manifests.read(index, file.path) for file in index.files_ending("package.json"))
    return any(package and manifests.depends_on(package, "next") for package in packages)


NEXT = Framework(
    name="Next.js",
    family=FAMILY,
    is_used=_depends_on_next,
    providers=[Provider(NEXT_FILES, next_routes)],
    calls=r"::(?:get(?:Static|ServerSide)\w+|generate[A-Z]\w+|middleware|proxy|register)$"
    r"|(?:^|/)app/(?:.+/)?(?:layout|template|loading|error|not-found|robots|sitemap|default)\.",
)

SERVERS = (EXPRESS, NEST, NEXT)
