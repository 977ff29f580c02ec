"""Values that reach SQL, a shell, a path or a page, from net/http, gin, chi and echo."""

import re

from kundun_lang_go.grammar import GRAMMAR
from kundun_lang_go.rules.syntax import go
from kundun_treesitter.rules import (
    HTML,
    PATH,
    SHELL,
    SQL,
    Injections,
    Node,
    Sink,
    Taint,
    program_of,
)

REQUEST = r"(?:http\.Request|(?:gin|echo)\.Context\.Request)"
WRITER = r"http\.ResponseWriter|gin\.Context\.Writer|echo\.Context\.Response"


def _runs_a_shell(call: Node) -> bool:
    return any(argument.text in ('"-c"', '"/c"', '"/C"') for argument in call.items)


def _takes_sql_second(call: Node) -> bool:
    """pgx takes a context first, and sqlx a destination."""
    return call[0].text.startswith(("ctx", "&"))


def _writes_a_page(call: Node) -> bool:
    is_a_reply = program_of(call, TAINT).is_spelled(call[0], WRITER) or call.name == "Write"
    function = call.scope("function_declaration", "method_declaration", "func_literal")
    return is_a_reply and not re.search(r"text/plain|application/|image/|text/event", function.text)


TAINT = Taint(
    sources=rf"""(?x) (?:chi\.URLParam|mux\.Vars)
        | {REQUEST}\.(?: URL | (?:Post)?Form(?:Value|File)? | MultipartForm | PathValue | Body
                       | Header | Cookie | RequestURI | Referer | UserAgent )
        | (?:gin|echo)\.Context\.(?: Params? | (?:Default|Get)?(?:Query|PostForm)\w* | Form\w+
                                   | GetHeader | Cookie | GetRawData | (?:Should|Must)?Bind\w* )
        | zip\.(?:File|(?:\w*Reader|ReadCloser)\.File)\.Name
        | tar\.(?:Header|\w*Reader\.Next)\.Name""",
    hints=r"http\.Request|(?:gin|echo)\.Context|zip\.|tar\.|chi\.URLParam|mux\.Vars",
    sinks=(
        Sink(
            SQL, "Query QueryRow Exec Prepare Raw Queryx", on=r"(?i)(?:.*\.)?\w*(?:db|tx|conn|pool)"
        ),
        Sink(SQL, "QueryContext QueryRowContext ExecContext PrepareContext", arguments=(1,)),
        Sink(
            SQL,
            "Query QueryRow Exec Select Get",
            on=r"(?i).*(?:db|tx|conn|pool)",
            arguments=(1,),
            distrusts="text",
            when=_takes_sql_second,
        ),
        Sink(SQL, "Where Having Joins Or SQL", distrusts="text"),
        Sink(SQL, "Order OrderBy Group"),
        Sink(
            SHELL,
            "Command CommandContext",
            on="exec",
            arguments=(-1,),
            distrusts="any",
            when=_runs_a_shell,
        ),
        Sink(SHELL, "Command", on="exec"),
        Sink(SHELL, "CommandContext", on="exec", arguments=(1,)),
        Sink(PATH, "Open OpenFile Create ReadFile WriteFile ReadDir", on="os|ioutil"),
        Sink(PATH, "Remove RemoveAll Mkdir MkdirAll", on="os"),
        Sink(PATH, "Rename", on="os", arguments=(0, 1)),
        Sink(PATH, "ServeFile", on="http", arguments=(2,)),
        Sink(PATH, "File FileAttachment Attachment Inline", on=r"(?:gin|echo)\.Context"),
        Sink(PATH, "SaveUploadedFile", arguments=(1,)),
        Sink(
            HTML,
            "Fprintf Fprint Fprintln WriteString",
            on="fmt|io",
            arguments=None,
            distrusts="text",
            when=_writes_a_page,
        ),
        Sink(HTML, "Write", on=WRITER, when=_writes_a_page),
        Sink(HTML, "HTML", on=r"echo\.Context", arguments=(1,)),
        Sink(HTML, "HTML", on="template", distrusts="built"),
    ),
    sanitisers={HTML: "^Marshal"},
)
INJECTIONS = Injections("go", ("go",), GRAMMAR, TAINT)


def _handlers(*bodies: str) -> tuple[str, ...]:
    return go(
        *(f"func h(w http.ResponseWriter, r *http.Request) {{\n{body}\n}}" for body in bodies)
    )


SQL_CONCAT = INJECTIONS.rule(
    SQL,
    "Write a placeholder and pass the value beside it. Take names from a fixed list.",
    flags=(
        *_handlers(
            'db.Query("SELECT a FROM t ORDER BY " + r.FormValue("by"))',
            'orm.Order(r.URL.Query().Get("sort")).Find(&rows)',
        ),
        *go(
            "func (q *Q) Near(word string) { q.order = fmt.Sprintf(\"rank(body, '%s')\", word) }\n"
            'const all = "SELECT body FROM notes"'
        ),
        *go("func f(name string) { db.Exec(fmt.Sprintf(\"DELETE FROM t WHERE b = '%s'\", name)) }"),
    ),
    allows=(
        *_handlers(
            'db.Query("SELECT a FROM t WHERE b = $1", r.FormValue("b"))',
            'n, _ := strconv.Atoi(r.FormValue("n"))\n'
            'db.Query(fmt.Sprintf("SELECT a FROM t LIMIT %v", n))',
        ),
        *go('db.Query(fmt.Sprintf("SELECT a FROM t WHERE b = $%d", len(args)))'),
    ),
)
SHELL_INJECTION = INJECTIONS.rule(
    SHELL,
    "Give exec.Command the program and each argument, without `sh -c`.",
    flags=_handlers('exec.Command("sh", "-c", "ping "+r.FormValue("host"))'),
    allows=_handlers('exec.Command("ping", r.FormValue("host"))', 'exec.Command("sh", "-c", "ls")'),
)
PATH_TRAVERSAL = INJECTIONS.rule(
    PATH,
    "Open it through os.Root, test filepath.IsLocal(), or keep only filepath.Base().",
    flags=(
        *_handlers('os.ReadFile(filepath.Join(root, r.PathValue("name")))'),
        *go("func f(entry *zip.File) { os.Create(filepath.Join(root, entry.Name)) }"),
    ),
    allows=_handlers(
        'os.ReadFile(filepath.Join(root, filepath.Base(r.PathValue("name"))))',
        'name := r.PathValue("name")\nif !filepath.IsLocal(name) { return }\nos.Open(name)',
    ),
)
UNESCAPED_OUTPUT = INJECTIONS.rule(
    HTML,
    "Render it with html/template, or use html.EscapeString().",
    flags=_handlers(
        'fmt.Fprintf(w, "<p>No %s</p>", r.URL.Path)', 'w.Write([]byte(r.FormValue("echo")))'
    ),
    allows=_handlers(
        'fmt.Fprintf(w, "<p>No %s</p>", html.EscapeString(r.URL.Path))',
        'w.Header().Set("Content-Type", "text/plain")\nw.Write([]byte(r.FormValue("echo")))',
    ),
)
RULES = (SQL_CONCAT, SHELL_INJECTION, PATH_TRAVERSAL, UNESCAPED_OUTPUT)
