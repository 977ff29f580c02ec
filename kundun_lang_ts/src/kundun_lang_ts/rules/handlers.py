"""Request data that reaches a query, a command or a path, or that nothing validates."""

import re
from collections.abc import Iterator
from itertools import chain

from kundun.api import Rule
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.rules.requests import (
    may_pass_request_data,
    part_of_request,
    parts,
    request_data_in,
)
from kundun_lang_ts.rules.syntax import (
    FUNCTIONS,
    LANGUAGES,
    SCRIPT,
    VARIABLES,
    arguments_of,
    callee_of,
    last_name,
    literal_of,
    name_of,
    option,
    receiver_of,
    unwrapped,
)
from kundun_treesitter.rules import NOTHING, Doubt, Flagged, Node, finder, words_of

COMMANDS = {
    *("exec", "execSync", "execAsync", "execPromise", "execaCommand", "eval", "require"),
    *("spawn", "spawnSync", "execFile", "execFileSync", "fork", "execa"),
}
PROCESS_MODULES = r"|cp|child\w*|shell\w*|require\(.*child_process.*"
FILES = r"""(?x)
    (?: (?:read|write|append|copy)File | create(?:Read|Write)Stream | unlink | rm | rmdir | mkdir
      | readdir | rename | open | stat | chmod | sendFile | download )(?:Sync)?
"""
FILE_MODULES = r"|fs\w*(?:\.promises)?|promises|res|response|reply|require\(.*fs.*"
RAW_SQL = (
    r"query|execute|raw|unsafe|literal|\$\w+RawUnsafe|(?:where|orWhere|orderBy|having|join)Raw"
)
DATABASE_CALLS = {"exec", "prepare", "run", "all", "get", "each", "any", "one", "none", "many"}
DATABASES = {"db", "database", "sqlite", "pool", "conn", "connection", "pg"}
FILTERS = {"find", "findOne", "deleteOne", "deleteMany", "updateOne", "updateMany"}
VALIDATION_WORDS = {
    *("validate", "validation", "validator", "validated", "valid", "schema", "assert", "parse"),
    *("check", "sanitize", "celebrate", "matched", "decode", "verify"),
}
ACCESS_WORDS = {"auth", "token", "jwt", "session", "permission", "role", "admin"}
PLAIN_PARSERS = r"(?:JSON|Date|url|qs|querystring|path)\.parse|parse(?:Int|Float|Body)|decodeURI\w*"
REPLIES = r"(?:console|log|logger|res|response|reply|c|Response|NextResponse)\b"


def _sinks(call: Node) -> list[Node]:
    """Return the arguments that a call takes as a command, a path or a query."""
    name, receiver, arguments = name_of(call), receiver_of(call), arguments_of(call).children
    if name in COMMANDS and re.fullmatch(PROCESS_MODULES, receiver.text):
        return arguments[: 2 if _uses_a_shell(call) else 1]
    if re.fullmatch(FILES, name) and re.fullmatch(FILE_MODULES, receiver.text):
        paths = 2 if name.startswith(("rename", "copy")) else 1
        return [] if option(call, "root") else arguments[:paths]
    return [_query_of(call)]


def _uses_a_shell(call: Node) -> bool:
    is_asked_for = option(call, "shell")["value"].text not in ("", "false")
    return is_asked_for or literal_of(arguments_of(call)[1][0]) in ("-c", "/c")


def _query_of(call: Node) -> Node:
    name, first = name_of(call), unwrapped(arguments_of(call)[0])
    if name in FILTERS:  # a whole request as a filter lets the client add operators such as $ne
        return first if part_of_request(first) else option(call, "$where")
    owner = words_of(last_name(receiver_of(call)))
    if not (re.fullmatch(RAW_SQL, name) or (name in DATABASE_CALLS and owner & DATABASES)):
        return NOTHING
    if first.type == "object":
        return option(call, "text") or option(call, "sql")
    takes_only_sql = name == "query" and owner & {*DATABASES, "client"}
    return first if takes_only_sql or _is_text(first) else NOTHING


def _is_text(node: Node) -> bool:
    """Return whether a value is joined with literal text, unlike an id that is looked up."""
    traced = SCRIPT.flow(node).trace(node, parts)
    return any(
        step.type in ("string", "template_string") and " " in step.text for step, _ in traced
    )


def find_unsafe_handlers(root: Node) -> Flagged:
    for call in root.find("call_expression"):
        sinks = list(filter(None, _sinks(call)))
        if any(map(request_data_in, sinks)):
            yield call
        elif any(map(may_pass_request_data, sinks)):
            yield Doubt(call)


def find_unvalidated_bodies(root: Node) -> Flagged:
    if not re.search(r"[bB]ody|json\(|[fF]ormData|\.query", root.source.document.text):
        return
    for call in root.find("call_expression", "new_expression"):
        if parts(call) is None and not re.match(REPLIES, callee_of(call).text):
            arguments = arguments_of(call).children
            for data in chain.from_iterable(map(_shaped_by_the_client, arguments)):
                if not data.scope(*FUNCTIONS).memo(_validates):
                    yield data


def _shaped_by_the_client(value: Node) -> Iterator[Node]:
    """Yield the data in a value whose shape the client decides: the body, or the whole query."""
    for data in request_data_in(value):
        part = part_of_request(data)
        if part == "body" or (part == "query" and data is unwrapped(value)):
            yield data


def _validates(handler: Node) -> bool:
    """Return whether a handler, or the route around it, shows any check of what it was sent."""
    route = handler.parent if handler.parent.type == "arguments" else NOTHING
    guards = [
        argument
        for argument in route.children
        if argument.end <= handler.order and argument.type != "string"
    ]
    callees = [call["function"] for call in (route.parent, *handler.find("call_expression"))]
    if any(name_of(call) == "body" for guard in guards for call in guard.find("call_expression")):
        return True
    if any(_names_a_check(checker.text) for checker in (*guards, *callees)):
        return True
    tested = (
        data
        for test in handler.find("if_statement", "switch_statement")
        for value in (test["condition"] or test["value"]).find(*VARIABLES, "member_expression")
        for data in request_data_in(value)
    )
    return any(part_of_request(data) in ("body", "query") for data in tested)


def _names_a_check(code: str) -> bool:
    words = words_of(code)
    is_other = words & ACCESS_WORDS or re.fullmatch(PLAIN_PARSERS, code)
    return bool(words & VALIDATION_WORDS) and not is_other


def _routes(*bodies: str) -> tuple[str, ...]:
    return tuple(f'app.post("/a", async (req, res) => {{\n  {body}\n}});' for body in bodies)


UNSAFE_HANDLER = Rule(
    code="js/unsafe-handler",
    languages=LANGUAGES,
    severity="critical",
    message="Request data seems to reach a query, a command or a path. Consider keeping it apart.",
    reason="The client can then run its own SQL or commands, or read any file.",
    fix="Bind query parameters, give execFile a list of arguments, and confine paths to a root.",
    find=finder(GRAMMAR, find_unsafe_handlers),
    flags=(
        *_routes(
            "db.query(`SELECT a FROM t WHERE id = ${req.params.id}`);",
            'const { name } = req.body;\n  const sql = "SELECT a FROM t WHERE b = " + name;\n'
            "  await pool.execute(sql);",
            'let sql = "SELECT a FROM t";\n'
            "  if (x) sql += ` ORDER BY ${req.query.by}`;\n  db.all(sql);",
            "const file = path.join(root, String(req.query.f));\n  fs.readFile(file, done);",
            "res.sendFile(`/srv/${req.params.name}`);",
            "child_process.execSync(req.body.command.trim());",
            'spawn("ls", [req.query.dir], { shell: true });',
            "const { query: { dir } } = req;\n  exec(`ls ${dir}`);",
            "exec(commandFor(req.query.name));",
            'spawn("sh", ["-c", req.query.line]);',
            "await User.findOne(req.body);",
        ),
        "export async function GET(r: Request) {\n"
        '  const id = new URL(r.url).searchParams.get("id");\n'
        "  return prisma.$queryRawUnsafe(`SELECT a FROM t WHERE id = ${id}`);\n}",
        "export const POST = async (input) => {\n"
        "  const { file } = await input.json();\n  await unlink(file);\n};",
        'router.get("/a", ({ params }, res) => exec("cat " + params.name));',
        'class C { @Get() one(@Query("f") f: string) { return readFileSync(f); } }',
    ),
    allows=(
        *_routes(
            'db.query("SELECT a FROM t WHERE id = $1", [req.params.id]);',
            'db.query({ text: "SELECT a FROM t WHERE id = $1", values: [req.params.id] });',
            "await prisma.$queryRaw`SELECT a FROM t WHERE id = ${req.params.id}`;",
            "db.execute(sql`SELECT a FROM t WHERE id = ${req.params.id}`);",
            "const n = Number(req.query.n);\n  db.query(`SELECT a FROM t LIMIT ${n}`);",
            'execFile("convert", [req.query.name]);',
            "const match = /^a/.exec(req.query.name) || pattern.exec(req.url);",
            "fs.readFile(path.join(root, path.basename(req.query.f)), done);",
            "res.sendFile(req.params.name, { root });",
            "const file = path.resolve(root, req.query.f);\n"
            "  if (!file.startsWith(root)) return;\n  fs.readFile(file, done);",
            "const by = req.query.by;\n  if (!COLUMNS.includes(by)) return;\n"
            "  db.query(`SELECT a FROM t ORDER BY ${by}`);",
            "exec(SCRIPTS[req.params.name]);",
            'fs.writeFile("log.txt", req.body.line, done);',
            "const { user } = req;\n  fs.readFile(user.avatar, done);",
            "await useCase.execute(req.body);\n  await db.get(req.params.id);",
        ),
        "function build(options) { exec(`make ${options.target}`); }",
    ),
)
MISSING_VALIDATION = Rule(
    code="js/missing-validation",
    languages=LANGUAGES,
    severity="info",
    message="This request data is passed on with no visible check. Consider a schema.",
    reason="The client chooses its fields and their types, whatever the annotations say.",
    fix="Parse it with a schema, or test each field, before it is used.",
    find=finder(GRAMMAR, find_unvalidated_bodies),
    flags=(
        *_routes(
            "await users.insert(req.body);",
            "const { name, role } = req.body;\n  res.json(await createUser({ name, role }));",
            "const user = new User({ ...req.body });",
            "await checkAuth(req);\n  await db.insert(users).values(req.body);",
            "await save(JSON.parse(req.body));",
        ),
        "export async function PUT(request: Request) {\n"
        "  const data = (await request.json()) as Note;\n  await notes.update(data);\n}",
        '"use server";\nexport async function add(form: FormData) { await save(form.get("a")); }',
    ),
    allows=(
        *_routes(
            "const result = schema.safeParse(req.body);\n  await users.insert(result.data);",
            "const { error, value } = joi.validate(req.body);\n  await users.insert(value);",
            'if (typeof req.body.name !== "string") return;\n  await rename(req.body.name);',
            "const { name } = req.body;\n  if (!name) return;\n  await rename(name);",
            "console.log(req.body);\n  res.json(await users.list());",
        ),
        'app.post("/a", validate(schema), (req, res) => users.insert(req.body));',
        'app.post("/a", body("name").isString(), (req, res) => users.insert(req.body));',
        'const response = await fetch("/a");\nshow(await response.json());',
    ),
)
