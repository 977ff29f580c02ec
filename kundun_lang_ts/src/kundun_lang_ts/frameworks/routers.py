"""Express, Koa, Hono and Fastify, whose routes are all calls of a router's methods."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from kundun.api import Document, forms
from kundun_contracts.frameworks import (
    ANY_METHOD,
    Declaration,
    Framework,
    Mount,
    Pending,
    Provider,
    Route,
    Routing,
    Unread,
    refers_to,
)
from kundun_contracts.values import Value
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.languages import FAMILY
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression, passed_handler

SCRIPTS = r"\.[cm]?[jt]sx?$"
VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "all")
REGISTRARS = (*VERBS, "del", "on", "route", "openapi", "register")
MOUNTS = ("use", "register", "route")
PREFIXING = ("basePath", "prefix")
CHAINED = (
    *(*REGISTRARS, *MOUNTS, *PREFIXING, "routes", "middleware", "callback", "param", "onError"),
    *("notFound", "withTypeProvider", "addHook", "decorate", "set", "disable", "enable"),
)
"""The methods that give the router again, or a view of it."""
APPLICATION = re.compile(
    r"(?:express|koa|fastify|polka|hono(?:/\w+)?|@hono/zod-openapi|hono/factory\.createFactory\(\))"
    r"(?:\.(?:default|[fF]astify|\w*Hono|createApp))?\(\)|express-ws\(\)\.app"
    r"|@nestjs/core\.NestFactory\.create\(\)"
)
ROUTER = re.compile(
    r"(?:express\.Router|(?:@koa/|koa-|express-promise-)?router(?:\.(?:default|Router))?)\(\)"
)
APPLICATION_TYPE = re.compile(r"(?:\w+\.)?(?:Express|Application|Koa)\b")
ROUTER_TYPE = re.compile(r"(?:\w+\.)?(?:I?Router|FastifyInstance|\w*Hono)\b")
ROUTER_NAME = re.compile(r"(?i)^(?:app|server|fastify|instance)$|rout(?:er|es?)$")
DATA = ("object", "string", "template_string", "number", "true", "false", "null")
MAX_CHAIN = 200


def method_of(verb: str) -> str:
    return {"all": ANY_METHOD, "del": "DELETE"}.get(verb.lower(), verb.upper())


def routes(document: Document) -> Iterator[Declaration]:
    code = Code(GRAMMAR, document)
    generics = r"(?:<[^()]{0,400}>)?"
    # Koa's `router.prefix("/a")` is a statement, and holds for all of that router's routes.
    statements = (call for call in code.calls(r"\.(prefix)\(") if "statement" in call.parent.type)
    prefixes = {call.receiver.text: expression(call[0]) for call in statements}
    # A lone name or string, as in `cache.get(key)`, is a handler only in a chain.
    lone = r"""(?!\s*(?:[\w.]*|'[^'\n]*'|"[^"\n]*")\s*\))"""
    names = "|".join(name for name in REGISTRARS if name != "on")
    calls = [
        *code.calls(rf"\.({names}){generics}\({lone}"),
        *code.calls(rf"\)\s*\.({names})\((?=\s*[\w.]+\s*\))"),
        *code.calls(r"""\.(on)\((?=\s*(?:\[\s*)?['"][A-Z]+['"])"""),
    ]
    for call in sorted(calls, key=lambda call: call.name_token.start_byte):
        if route := _route(call, prefixes.get(call.chain[0].receiver.text)):
            yield route
    for call in code.calls(rf"\.({'|'.join(MOUNTS)}){generics}\("):
        is_route = (call.name == "route" and not call[1]) or (call.name == "register" and call[2])
        if call.name == "register" and call[1].option("dir") and "/autoload" in document.text:
            given = [
                expression(call.receiver),
                expression(call[1]),
                posixpath.dirname(document.path),
            ]
            yield Pending("autoload", call.name_token.line, given)
        elif call[0] and not is_route:
            given = [expression(node) for node in (call.receiver, *call.items)]
            prefix = prefixes.get(call.receiver.text, "")
            yield Pending(call.name, call.name_token.line, [prefix, *given])
    for token in code.tokens(r"(?:export const |exports\.)(autoPrefix|prefixOverride)\b"):
        yield Unread(token.line)


def _route(call: Node, prefix: forms.Expression | None) -> Route | None:
    """Return the route that a call registers, if what it is called on turns out to be a router."""
    arguments, name = call.items, ""
    methods: forms.Expression | None = None
    if call.name == "openapi" or (call.name == "route" and not call[1]):
        if call.name == "route" and call[0].type != "object":
            return None
        options, handler = expression(call[0]), call[1] or _handler_option(call[0])
        methods = forms.Member(call.line, 0, options, "method")
        key = "path" if call.name == "openapi" or call[0].option("path") else "url"
        path: forms.Expression = forms.Member(call.line, 0, options, key)
    elif call.name == "register" and call[2]:  # Koa's takes a path, methods and middleware
        path, methods, handler = expression(call[0]), expression(call[1]), call[2]
    elif call.name in ("route", "register") or not arguments:
        return None
    else:
        if call.name == "on":
            methods, arguments = expression(arguments[0]), arguments[1:]
        elif call[2] and re.match(r"['\"`]/", call[1].text):  # Koa takes a name first
            name, arguments = call[0].string or "", arguments[1:]
        if not (written := _path(call, arguments)):
            return None
        path, handler = expression(written), _handler_option(arguments[-1]) or arguments[-1]
    handler = handler.item(-1) if handler.type == "array" else handler
    if not handler or handler.type in DATA:
        return None
    is_inline = handler.is_function or (handler.is_call and handler[-1].is_function)
    is_inline = is_inline or handler.type == "method_definition"
    references = [] if is_inline else handler.references
    is_path = isinstance(path, str) and path.startswith(("/", "*"))
    return Route(
        method_of(call.name),
        forms.joined(prefix, "/", path) if prefix else path,
        call.name_token.line,
        [reference for reference in references if reference.name not in ("bind", "this")],
        name,
        expression(call.receiver),
        call.end_line,
        tentative=not (is_inline and is_path),
        served_by=passed_handler(handler),
        methods=methods,
    )


def _handler_option(options: Node) -> Node:
    """Return the handler among Fastify's options, which may be a method or a shorthand."""
    if options.type != "object":
        return options.nothing
    written = (item for item in options.items if item.name == "handler")
    return options.option("handler") or next(written, options.nothing)


def _path(call: Node, arguments: list[Node]) -> Node:
    """Return a route's path: its own, or that of an earlier link, as in `route("/a").get(show)`."""
    earlier = call.chain[: call.chain.index(call)][::-1]
    if shared := next((link for link in earlier if link.name == "route" and not link[1]), None):
        return shared[0]
    if len(arguments) > 1:
        return arguments[0]
    return next((link[0] for link in earlier if link.name in VERBS and link[1]), call.nothing)


def routing(router: Value) -> Routing | None:
    prefix = ""
    for _ in range(MAX_CHAIN):
        if not (router.name in CHAINED and router.made_by(*CHAINED) and router.receiver):
            break
        if router.name in PREFIXING:
            prefix = f"{router.argument(0).text}/{prefix}"
        router = router.receiver
    made = router.made_by("Router", "Hono", "OpenAPIHono", "default") or router
    if APPLICATION.fullmatch(made.origin) or APPLICATION_TYPE.match(router.declared_type):
        return Routing(prefix, is_certain=True, base=router)
    if ROUTER.fullmatch(made.origin) or ROUTER_TYPE.match(router.declared_type):
        own = made.argument(0).entries.get("prefix") if made.is_known else None
        prefix = f"{own.text}/{prefix}" if own else prefix
        return Routing(prefix, is_root=False, is_certain=True, base=router)
    is_named_so = bool(ROUTER_NAME.search(router.name))
    if router.is_known and not (is_named_so and router.origin):
        return None
    return Routing(prefix, is_root=False, base=router)


def mounts(pending: Pending, values: Sequence[Value]) -> Iterator[Declaration]:
    if pending.kind == "autoload":
        router, settings, home = values
        yield _autoloaded(router, settings, home.text, pending.line)
        return
    own, router, *given = values
    if not (found := routing(router)):
        return
    prefixes, mounted = [""], given
    if pending.kind == "register":
        options = given[1] if len(given) > 1 else None
        mounted = [_plugin(given[0])]
        if mounted[0].origin.startswith("@fastify/autoload"):
            yield Unread(pending.line)
        # A plugin that `fastify-plugin` wraps shares its parent's prefix.
        if options and not given[0].origin.startswith("fastify-plugin"):
            prefixes = [options.member("prefix").text]
    elif given[0].origin == "koa-mount()" and len(given[0].items) > 1:
        prefixes, mounted = [given[0].items[0].text], [given[0].items[1]]
    elif len(given) > 1 and _is_path(given[0]):
        paths, *mounted = given
        prefixes = [paths.text] if paths.name else [path.text for path in paths.items]
    # Hono's `use("/a/*", ...)` is for all below `/a`.
    for prefix in (re.sub(r"/?\*$", "", prefix) for prefix in prefixes):
        for value in mounted:
            # Middleware that is not followed is no loss: a router's routes stay partial anyway.
            if value.is_known or (prefix and value is mounted[-1] and found.is_certain):
                yield Mount(f"{own.text}/{prefix}", pending.line, (), router, mounted=value)


def _autoloaded(router: Value, settings: Value, home: str, line: int) -> Mount | Unread:
    """Return the mount of a folder of plugins. `@fastify/autoload` makes its folders prefixes."""
    below = re.fullmatch(r"\$\{\w*(?i:dirname)\}([^$]*)", settings.member("dir").text)
    naming = settings.member("dirNameRoutePrefix")
    if not below or (naming and not naming.is_text):
        return Unread(line)
    folder = posixpath.normpath(posixpath.join(home, below[1].lstrip("/")))
    spell = _with_parameters if settings.member("routeParams").text == "true" else str
    return Mount(
        settings.member("options").member("prefix").text,
        line,
        None,
        router,
        within=f"{folder}/".removeprefix("./"),
        by_folder=None if naming.text == "false" else spell,
    )


def _with_parameters(folders: str) -> str:
    return re.sub(r"(?<![^/])_|__", ":", folders)


def _plugin(given: Value) -> Value:
    if given.origin.startswith("fastify-plugin"):
        return given.argument(0)
    is_module = given.is_known and not given.location and not given.origin and not given.line
    return (is_module and given.member("default")) or given


def _is_path(given: Value) -> bool:
    """Return whether the first of several arguments is a path, rather than middleware."""
    if given.is_text or any(item.is_text for item in given.items if not given.name):
        return True
    is_named_so = re.search(r"(?i)path|prefix|base|url|route$", given.name)
    return bool(is_named_so) and (not given.is_known or given.origin.startswith("process.env"))


ROUTERS = Framework(
    name="Express, Koa, Hono and Fastify",
    family=FAMILY,
    is_used=refers_to("express", "fastify", "koa", "hono", "polka"),
    providers=[Provider(SCRIPTS, routes, (*REGISTRARS, *MOUNTS))],
    routing=routing,
    expand=mounts,
)
