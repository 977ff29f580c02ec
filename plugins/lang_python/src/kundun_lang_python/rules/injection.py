"""Values that reach SQL, a shell, code, a path or a page."""

from kundun_lang_python.grammar import GRAMMAR
from kundun_lang_python.rules.taint import TAINT
from kundun_treesitter.rules import CODE, HTML, PATH, SHELL, SQL, Injections

INJECTIONS = Injections("py", ("python",), GRAMMAR, TAINT)

SQL_CONCAT = INJECTIONS.rule(
    SQL,
    "Write a placeholder and pass the value beside it. Take names from a fixed list.",
    flags=(
        'db.execute(f"SELECT a FROM t WHERE b = {b}")',
        "db.execute(\"SELECT a FROM t WHERE b = '%s'\" % name)",
        'db.execute("DELETE FROM t WHERE id = " + request.args["id"])',
        "query = \"update t set a = '{}'\".format(value)",
        'sql = "SELECT a FROM t"\nsql += f" where b = {b}"\nrun(sql)',
        'QUERY = "SELECT a FROM t WHERE b = %s"\ndef f(b):\n    db.execute(QUERY % b)',
        'def rows(table):\n    return db.execute(f"SELECT a FROM {table}")',
    ),
    allows=(
        'db.execute("SELECT a FROM t WHERE b = %s", (b,))',
        'db.execute("SELECT a FROM t " + "WHERE b = ?", [b])',
        'db.execute(f"SELECT a FROM {TABLE} LIMIT {int(n)}")',
        'def f(n: int):\n    db.execute(f"SELECT a FROM t LIMIT {n}")',
        'db.execute("SELECT a FROM t LIMIT %d" % n)',
        'q = ", ".join("?" for _ in ids)\ndb.execute(f"SELECT a FROM t WHERE b IN ({q})", ids)',
        "db.execute(f\"SELECT a FROM t WHERE b IN ({','.join('?' * len(ids))})\", ids)",
        'db.execute(sql.SQL("SELECT a FROM {}").format(sql.Identifier(table)))',
        'db.execute("SELECT a FROM %s" % quote_name(table))',
        'if by not in ("a", "b"):\n    raise ValueError\n'
        'db.execute(f"SELECT a FROM t ORDER BY {by}")',
        'print(f"Select one option from {options}")',
    ),
)
SHELL_INJECTION = INJECTIONS.rule(
    SHELL,
    "Pass a list to subprocess.run() without shell=True, or use shlex.quote().",
    flags=(
        'subprocess.run(f"tar c {folder}", shell=True)',
        "def run(command):\n    return Popen(\n        command,\n        shell=True,\n    )",
        'import os\nos.system("ping " + host)',
        'from os import popen as p\nline = "cat %s" % name\np(line)',
    ),
    allows=(
        'subprocess.run(["tar", "c", folder])',
        'subprocess.run("ls | wc -l", shell=True)',
        'subprocess.run(f"ls {shlex.quote(folder)}", shell=True)',
        "subprocess.run(command, shell=False)",
        'os.system("cls" if windows else "clear")',
        "platform.system()",
    ),
)
EVAL = INJECTIONS.rule(
    CODE,
    "Use ast.literal_eval(), json.loads() or a table of functions.",
    severity="warning",
    flags=("total = eval(formula)", 'exec(f"{name} = 1")', "eval(input())", "builtins.eval(text)"),
    allows=(
        "ast.literal_eval(text)",
        "model.eval()",
        'exec("import this")',
        "from sympy import eval\neval(formula)",
        "# eval(formula)",
    ),
)
PATH_TRAVERSAL = INJECTIONS.rule(
    PATH,
    "Use secure_filename() or safe_join(), or resolve the path and test is_relative_to().",
    flags=(
        'open(os.path.join(ROOT, request.GET["name"]))',
        '(ROOT / request.args["name"]).read_text()',
        'photo = request.files["photo"]\nphoto.save(os.path.join(ROOT, photo.filename))',
        '@app.get("/logs")\ndef log(name: str):\n    return FileResponse(f"logs/{name}")',
        '@app.route("/<theme>/a.css")\ndef css(theme):\n'
        '    return send_from_directory(f"themes/{theme}", "a.css")',
    ),
    allows=(
        'open(os.path.join(ROOT, os.path.basename(request.GET["name"])))',
        'send_from_directory(ROOT, request.args["name"])',
        'path = (ROOT / request.args["name"]).resolve()\n'
        "if not path.is_relative_to(ROOT):\n    abort(404)\npath.read_text()",
        'Image.open(request.files["photo"])',
        "def load(path):\n    return open(path)",
    ),
)
UNESCAPED_OUTPUT = INJECTIONS.rule(
    HTML,
    "Render a template, or use format_html() or escape().",
    flags=(
        'HttpResponse("No page " + request.GET["page"])',
        "banner = f\"<h1>{request.args['title']}</h1>\"",
        '@app.route("/tags/<tag>")\ndef show(tag):\n    return f"No tag {tag}", 404',
        'def link(name):\n    return mark_safe(f"<b>{name}</b>")',
    ),
    allows=(
        'HttpResponse("No page " + escape(request.GET["page"]))',
        'HttpResponse(request.GET["echo"], content_type="text/plain")',
        'HttpResponse(format_html("<b>{}</b>", request.GET["q"]))',
        '@app.route("/tags/<int:tag>")\ndef show(tag):\n    return f"No tag {tag}", 404',
        'render(request, "a.html", {"q": request.GET["q"]})',
    ),
)
