"""SQL, shell commands and code that are built from strings."""

from kundun.api import Rule
from kundun_lang_python.grammar import GRAMMAR
from kundun_lang_python.rules.values import (
    PYTHON,
    first_argument,
    full_name,
    is_built,
    is_variable,
    keyword,
    name_of,
    origins,
    parts,
    pieces_of,
)
from kundun_treesitter.rules import Flagged, Node, Strings, finder, flag, sql_holes, words_of

RUNS_SQL = {
    *("execute", "executemany", "executescript", "raw"),
    *("RawSQL", "read_sql", "read_sql_query"),
}
STRINGS = Strings(
    builders=("string", "concatenated_string", "binary_operator", "augmented_assignment", "call"),
    pieces=pieces_of,
    parts=parts,
)
ALWAYS_A_SHELL = {
    *("os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput"),
    "asyncio.create_subprocess_shell",
}
RUNS_CODE = {"eval", "exec", "builtins.eval", "builtins.exec"}
# Names that announce a ready part of a query.
SQL_WORDS = {"sql", "placeholder", "placeholders", "marks", "clause", "subquery", "quoted"}


def find_built_sql(root: Node) -> Flagged:
    queries = [first_argument(call) for call in root.find("call") if name_of(call) in RUNS_SQL]
    for builder, expression, is_value in sql_holes(root, PYTHON.flow(root), STRINGS, queries):
        if words_of(expression.text) & SQL_WORDS or (not is_value and is_built(expression)):
            continue
        if any(map(is_variable, origins(expression))):
            yield flag(builder, certain=is_value)


def find_shell_commands(root: Node) -> Flagged:
    for call in root.find("call"):
        if keyword(call, "shell").type == "true" or _is_one_of(call, ALWAYS_A_SHELL):
            command = keyword(call, "args") or first_argument(call)
            if any(map(is_variable, origins(command))):
                yield flag(call, certain=is_built(command))


def find_eval(root: Node) -> Flagged:
    for call in root.find("call"):
        if _is_one_of(call, RUNS_CODE) and (found := origins(first_argument(call))):
            yield flag(call, certain=any(map(is_variable, found)))


def _is_one_of(call: Node, names: set[str]) -> bool:
    function = call["function"]
    is_short = (function["object"] or function).type == "identifier"
    return is_short and full_name(call) in names


SQL_CONCAT = Rule(
    code="py/sql-concat",
    languages=("python",),
    severity="error",
    message="This SQL seems to be built from a variable. Consider a bound parameter.",
    reason="Whoever controls the value can change the statement and read or alter any data.",
    fix="Write a placeholder and pass the value beside it. Take names from a fixed list.",
    find=finder(GRAMMAR, find_built_sql),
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
SHELL_INJECTION = Rule(
    code="py/shell-injection",
    languages=("python",),
    severity="error",
    message="A variable seems to reach a shell. Consider a list of arguments without one.",
    reason="A value such as `; rm -r` runs as a command of its own.",
    fix="Pass a list to subprocess.run() without shell=True, or use shlex.quote().",
    find=finder(GRAMMAR, find_shell_commands),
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
EVAL = Rule(
    code="py/eval",
    languages=("python",),
    severity="warning",
    message="A string is run as code. Consider parsing it as data.",
    reason="Whoever controls the string can do anything that the program can.",
    fix="Use ast.literal_eval(), json.loads() or a table of functions.",
    find=finder(GRAMMAR, find_eval),
    flags=("total = eval(formula)", 'exec(f"{name} = 1")', "eval(input())", "builtins.eval(text)"),
    allows=(
        "ast.literal_eval(text)",
        "model.eval()",
        'exec("import this")',
        "from sympy import eval\neval(formula)",
        "# eval(formula)",
    ),
)
