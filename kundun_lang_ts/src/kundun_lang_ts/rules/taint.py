"""The sources, sinks and sanitisers of JavaScript and TypeScript.

The requests are those of Express, Koa, Hono, Fastify, Nest, Next.js, tRPC, SvelteKit, Nuxt and
AWS Lambda. In a browser, the address is one.
"""

import re
from collections.abc import Iterator

from kundun_lang_ts.rules.syntax import literal_of, name_of, parameters_of
from kundun_treesitter.rules import (
    CODE,
    HTML,
    NOTHING,
    PATH,
    SHELL,
    SQL,
    Node,
    Parameter,
    Sink,
    Taint,
    Use,
    option_of,
)

REQUEST = r"(?:(?:[^.]+\.)?(?:req|request)(?:\.raw)?|ctx)"
BODY = rf"{REQUEST}\.(?:body|json|text|formData|parseBody)|readBody\.\*"
QUERY = rf"{REQUEST}\.query|getQuery\.\*"
REQUEST_TYPE = re.compile(r"Request\b|RequestEvent|APIGatewayProxyEvent|IncomingMessage")
ROUTE_METHODS = {"get", "post", "put", "patch", "delete", "all", "use", "createServer"}
HANDLERS = {"GET", "POST", "PUT", "PATCH", "DELETE", "getServerSideProps"}
SVELTEKIT_SERVER = re.compile(r"\+(?:\w+\.)?server\.[jt]s$")
NEXT_PAGE = re.compile(r"(?:^|/)app/(?:.*/)?(?:page|layout)\.[jt]sx?$")
INJECTED = re.compile(r"@(?:Body|Query|Param|Headers|UploadedFile)\((?!.*Pipe)")
STRICT_SCHEMA = r"""(?x) \w+\.(?:coerce\.)?(?:number|int|boolean|enum|nativeEnum|literal|date)\b
    | .*\.(?:uuid|cuid2?|regex)\("""
PROCESSES = r"|cp|child\w*|shell\w*|execa"
FILE_SYSTEM = r"|fs[\w/-]*(?:\.promises)?|promises"
REPLY = r"res|response|reply|(?:res|response|reply)\.(?:status|code|type|set|header)"
DATABASE = r"(?i)(?:.*\.)?\w*(?:db|database|sqlite|pool|conn|connection|pg)"
READS_OR_WRITES = (
    "readFile writeFile appendFile createReadStream createWriteStream unlink rm rmdir mkdir"
    " readdir open chmod"
)


def _is_request(parameter: Parameter) -> bool:
    function, path = parameter.function, parameter.node.source.document.path
    exported = (function["name"] or function.parent["name"]).text
    if REQUEST_TYPE.search(parameter.type) or re.match(r"@Req(?:uest)?\(", parameter.annotations):
        return True
    if exported in HANDLERS or (exported == "handler" and parameter.name == "event"):
        return True
    if parameter.position or parameter.name in ("err", "error"):
        return False
    if SVELTEKIT_SERVER.search(path):
        return (
            exported == "load"
            or function.enclosing("variable_declarator")["name"].text == "actions"
        )
    if NEXT_PAGE.search(path):
        return function.parent.has_token("default")
    second = (parameters_of(function)[1:] or [NOTHING])[0]
    answers = (second["pattern"] or second).text in ("res", "response", "reply")
    is_routed = name_of(function.parent.parent) in ROUTE_METHODS
    return is_routed and (answers or function.parent[0].text[1:2] == "/")


def _is_input(parameter: Parameter, fields: tuple[str, ...]) -> bool:
    """Return whether Nest, a server action or tRPC fills a parameter."""
    if INJECTED.match(parameter.annotations):
        return True
    if parameter.type.endswith("FormData") or parameter.name == "formData":
        return parameter.node.root.memo(_has_server_actions)
    procedure = parameter.function.parent.parent
    if name_of(procedure) not in ("query", "mutation") or fields[:1] != ("input",):
        return False
    schemas = [call[0] for call in procedure.chain if name_of(call) == "input"]
    entries = (pair for schema in schemas for pair in schema.find("pair"))
    described = [pair["value"] for pair in entries if pair["key"].text == fields[-1]] or schemas
    return any(
        schema.type != "identifier" and not re.match(STRICT_SCHEMA, schema.text)
        for schema in described
    )


def _has_server_actions(root: Node) -> bool:
    return any(literal_of(node[0]) == "use server" for node in root.find("expression_statement"))


def _imports(root: Node) -> dict[str, str]:
    names: dict[str, str] = {}
    for statement in root.find("import_statement"):
        module = literal_of(statement["source"]).removeprefix("node:")
        if re.fullmatch(f"{PROCESSES}|{FILE_SYSTEM}|path|vm", module):
            names |= {name.text: module for name in statement.find("identifier")}
            for name in statement.find("import_specifier"):
                names[(name["alias"] or name["name"]).text] = f"{module}.{name['name'].text}"
    return names


def _raw_markup(root: Node) -> Iterator[Use]:
    for pair in root.find("pair"):
        if pair["key"].text == "__html":
            yield Use(pair, pair["value"], Sink(HTML, "__html", distrusts="built"))


def _uses_a_shell(call: Node) -> bool:
    is_asked_for = option_of(call, "shell").text not in ("", "false")
    return is_asked_for or literal_of(call[1][0]) in ("-c", "/c")


def _is_no_window(call: Node) -> bool:
    return call["function"].text != "open" or "fs" in call.source.document.text


def _sends_a_string(call: Node) -> bool:
    """Express sends a string as HTML, and an object as JSON."""
    is_text = call[0].type in ("template_string", "binary_expression")
    return is_text or bool(re.fullmatch(r"req\.(?:query|params)\.\w+", call[0].text))


def _has_no_root(call: Node) -> bool:
    return not option_of(call, "root")


def _takes_no_object(call: Node) -> bool:
    return call[0].type not in ("object", "array")


def _takes_a_whole_request(call: Node) -> bool:
    """As a MongoDB filter, that lets the client add operators such as `$ne`."""
    return bool(re.fullmatch(r"\w+(?:\.request)?\.(?:body|query)", call[0].text))


def _also_sync(names: str) -> str:
    return " ".join(f"{name} {name}Sync" for name in names.split())


TAINT = Taint(
    sources=rf"""(?x) {BODY} | {QUERY} | getRouterParam\.\*
        | {REQUEST}\.(?: params? | queries | headers? | get | cookies | url | originalUrl | path
                       | payload | files? | nextUrl | searchParams | \w+Parameters )
        | (?:window\.|document\.)?location\.(?:hash|search|href) | document\.(?:URL|referrer)
        | (?:.*\.)?(?:originalname|parseQueryString|useSearchParams)""",
    hints=r"""(?x) \b(?:req|request|ctx|params|searchParams)\s*[.,)}[:] | Request | \.originalname
        | location\.(?:hash|search|href) | document\.(?:URL|ref) | useSearchParams | [fF]ormData
        | @(?:Body|Query|Param|Headers|Upl|Req) | readBody | (?:get|parse)Query | getRouterParam
        | ,\s*(?:res|response|reply)\b | \.(?:get|post|put|patch|delete|all|use)\(\s*["'`]/
        | \.input\( | getServerSideProps | APIGateway | IncomingMessage | exports\.handler
        | export\s[\w\s]{0,20}\b(?:handler|load|actions|GET|POST|PUT|PATCH|DELETE)\b""",
    # Not a call with one literal or none, and not `FormData.append("name", value)`.
    after_a_name=(
        r"""(?!(?<=append)\(\s*["'][\w\[\]-]*["'],)"""
        r"""\s*(?:\((?!\s*(?:'[^'\n]*'|"[^"\n]*")?\s*\))|[<)]|\+?=|as\b|\?\.\()"""
    ),
    trusted=rf"{REQUEST}\.files?\.(?:.*\.)?(?:path|filename|filepath|tempFilePath)|process\.env|(?:my)?sql\w*\.format",
    is_request=_is_request,
    is_input=_is_input,
    sinks=(
        Sink(SQL, "query", on=rf"{DATABASE}|.*[cC]lient", when=_takes_no_object),
        Sink(SQL, "query execute", arguments=("text", "sql")),
        Sink(SQL, "query execute raw unsafe literal", distrusts="text", when=_takes_no_object),
        Sink(
            SQL,
            "$queryRawUnsafe $executeRawUnsafe whereRaw orWhereRaw orderByRaw havingRaw joinRaw",
        ),
        Sink(
            SQL,
            "exec prepare run all get each any one none many",
            on=DATABASE,
            distrusts="text",
            when=_takes_no_object,
        ),
        Sink(
            SQL,
            "find findOne deleteOne deleteMany updateOne updateMany",
            when=_takes_a_whole_request,
        ),
        Sink(SQL, "find findOne", arguments=("$where",)),
        Sink(
            SHELL,
            _also_sync("spawn execFile execa"),
            on=PROCESSES,
            arguments=(0, 1),
            when=_uses_a_shell,
        ),
        Sink(SHELL, _also_sync("exec spawn execFile execa execaCommand"), on=PROCESSES),
        Sink(SHELL, "execAsync execPromise fork", on=PROCESSES),
        Sink(
            CODE, "eval require Function runInNewContext runInThisContext", on="|vm", arguments=None
        ),
        Sink(PATH, _also_sync(READS_OR_WRITES), on=FILE_SYSTEM, when=_is_no_window),
        Sink(PATH, _also_sync("rename copyFile cp"), on=FILE_SYSTEM, arguments=(0, 1)),
        Sink(PATH, "sendFile download", on=REPLY, when=_has_no_root),
        Sink(PATH, "file write", on="Bun"),
        Sink(HTML, "send write end", on=REPLY, distrusts="text"),
        Sink(HTML, "send", on=r"res(?:\.status)?", when=_sends_a_string),
        Sink(HTML, "innerHTML= outerHTML= html", distrusts="built"),
        Sink(HTML, "insertAdjacentHTML", arguments=(1,), distrusts="built"),
        Sink(HTML, "write writeln", on="document", distrusts="built"),
        Sink(
            HTML,
            "append prepend after before replaceWith",
            on=r"(?:\$|jQuery).*",
            distrusts="built",
        ),
    ),
    statements=_raw_markup,
    marks={HTML: "__html"},
    sanitisers={HTML: r"^(?:stringify|encodeURI|render\w*|xss|filterXSS|text)$"},
    imports=_imports,
    distrusts_variables_in_sql=False,
)
