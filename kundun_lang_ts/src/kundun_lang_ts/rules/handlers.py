"""Request data that reaches a query, a command or a path, or that nothing validates."""

import re
from collections.abc import Iterator

from kundun.api import Rule
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.rules.syntax import (
    FUNCTIONS,
    LANGUAGES,
    VARIABLES,
    arguments_of,
    callee_of,
    name_of,
    unwrapped,
)
from kundun_lang_ts.rules.taint import BODY, QUERY, TAINT
from kundun_treesitter.rules import (
    ANYWHERE,
    CODE,
    HTML,
    NOTHING,
    PATH,
    SHELL,
    SQL,
    Flagged,
    Injections,
    Kind,
    Node,
    Tracer,
    finder,
    program_of,
    taint_finder,
    words_of,
)

FAULTS = (SQL, SHELL, CODE, PATH)
READS_A_BODY = r"(?:req|request|ctx)\.(?:body|query|json|formData)|readBody|[fF]ormData|\.req\."
VALIDATION_WORDS = {
    *("validate", "validation", "validator", "validated", "valid", "schema", "assert", "parse"),
    *("check", "sanitize", "celebrate", "matched", "decode", "verify"),
}
ACCESS_WORDS = {"auth", "token", "jwt", "session", "permission", "role", "admin"}
PLAIN_PARSERS = r"(?:JSON|Date|url|qs|querystring|path)\.parse|parse(?:Int|Float|Body)|decodeURI\w*"
REPLIES = r"(?:console|log|logger|res|response|reply|c|Response|NextResponse)\b"


def find_unvalidated_bodies(root: Node) -> Flagged:
    tracer = root.memo(_tracer)
    for call in root.find("call_expression", "new_expression"):
        if not (call.enclosing(*FUNCTIONS).memo(_reads_a_body) and tracer.carried(call) is None):
            continue
        if not re.match(REPLIES, callee_of(call).text):
            for argument in arguments_of(call).children:
                for data, is_body in _shaped_by_the_client(argument):
                    is_whole = is_body or data is unwrapped(argument)
                    if is_whole and not data.scope(*FUNCTIONS).memo(_validates):
                        yield data


def _reads_a_body(function: Node) -> bool:
    return bool(re.search(r"[bB]ody|[qQ]uery|json\(|[fF]ormData", function.text))


def _tracer(root: Node) -> Tracer:
    return Tracer(program_of(root, TAINT), ANYWHERE)


def _shaped_by_the_client(value: Node) -> Iterator[tuple[Node, bool]]:
    """Yield where a value is read from a request's body or query, and whether from the body."""
    program = program_of(value, TAINT)
    for data, *_ in value.root.memo(_tracer).trace(value).of_kind(Kind.REQUEST):
        is_body = program.is_spelled(data, BODY) or "formdata" in data.text.lower()
        if is_body or program.is_spelled(data, QUERY):
            yield data, is_body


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
    return any(
        any(_shaped_by_the_client(value)) or handler.root.memo(_tracer).is_checked(value)
        for test in handler.find("if_statement", "switch_statement")
        for value in (test["condition"] or test["value"]).find(*VARIABLES, "member_expression")
    )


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
    find=taint_finder(GRAMMAR, TAINT, *FAULTS),
    faults=FAULTS,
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
UNESCAPED_OUTPUT = Injections("js", LANGUAGES, GRAMMAR, TAINT).rule(
    HTML,
    "Set textContent, render a template, or escape the value where it is written.",
    flags=(
        *_routes(
            "res.send(`No user ${req.params.name}`);",
            'const page = "<h1>" + req.query.title + "</h1>";\n  show(page);',
        ),
        "banner.innerHTML = decodeURIComponent(location.hash);",
        "function add(row) { list.insertAdjacentHTML('beforeend', `<li>${row.name}</li>`); }",
        '$.get("/hosts", (host) => $("#hosts").append("<li>" + host.name + "</li>"));',
        ("a.jsx", "const A = () => <p dangerouslySetInnerHTML={{ __html: location.search }} />;"),
    ),
    allows=(
        *_routes(
            "res.send(`No user ${escapeHtml(req.params.name)}`);",
            "res.send({ name: req.params.name });",
            "res.send(html`<h1>${req.query.title}</h1>`);",
        ),
        "banner.textContent = location.hash;",
        "banner.innerHTML = DOMPurify.sanitize(location.hash);",
        "function add(row) { list.innerHTML = `<li>${row.count}</li>`; }",
    ),
)
MISSING_VALIDATION = Rule(
    code="js/missing-validation",
    languages=LANGUAGES,
    severity="info",
    message="This request data is passed on with no visible check. Consider a schema.",
    reason="The client chooses its fields and their types, whatever the annotations say.",
    fix="Parse it with a schema, or test each field, before it is used.",
    find=finder(GRAMMAR, find_unvalidated_bodies, needs=READS_A_BODY),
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
