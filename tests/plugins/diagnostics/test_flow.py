"""The ways that a value takes to a sink. A line that ends in `!` is where a warning belongs."""

import re
from pathlib import Path

import pytest

from kundun.api import Document
from kundun.testing import installed_rules

RULES = [rule for rule in installed_rules() if rule.faults]
LANGUAGES = {
    "php": "php",
    "js": "javascript",
    "py": "python",
    "go": "go",
    "rb": "ruby",
    "java": "java",
}
PROGRAMS = {
    "into a helper.php": """<?php
        function serve($file) { readfile($file); }
        serve('manual.pdf');
        serve("reports/{$_GET['year']}"); //!""",
    "out of a helper.php": """<?php
        function option($key) { return trim($_POST[$key]); }
        $db->query('SELECT a FROM t GROUP BY ' . option('by')); //!""",
    "each call of a helper apart.js": """
        const wrapped = (text) => `"${text}"`;
        function f(req) {
          log(wrapped(req.query.a));
          exec("ls " + wrapped("tmp"));
          exec("ls " + wrapped(req.query.b)); //!
        }""",
    "a helper that converts.py": """
def page(request):
    return int(request.GET["page"])
def view(request):
    db.execute(f"SELECT a FROM t LIMIT {page(request)}")""",
    "a helper that only gets constants.py": """
def clear(state):
    db.execute(f"DELETE FROM t WHERE state = '{state}'")
clear("done")""",
    "helpers that call each other.py": """
def a(x): return b(x)
def b(x): return a(x) + x
os.system(a(request.args["x"])) #!""",
    "a method.go": """package p
        func (s *S) load(name string) { os.ReadFile("data/" + name) }
        func (s *S) h(r *http.Request) { s.load(r.FormValue("n")) } //!""",
    "a method without brackets.rb": """
        def sort_column
          params[:sort] || "id"
        end
        def index = User.order(sort_column) #!""",
    "each property apart.js": """
        function f(req) {
          const job = { tool: "gzip", title: req.body.title };
          job.input = req.body.input;
          exec(job.tool);
          exec("cat " + job.input); //!
          exec("echo " + job.title); //!
        }""",
    "a property of the object.php": """<?php
        class Export {
            function read() { $this->name = $_GET['name']; }
            function run() { unlink("out/$this->name"); } //!
        }""",
    "a field.java": """class A {
        String name;
        void read(HttpServletRequest r) { name = r.getParameter("n"); }
        void run() { new File(root, name); } //!
        }""",
    "a value that is replaced.php": """<?php
        $_GET['n'] = (int) $_GET['n'];
        echo $_GET['n'];""",
    "another branch.py": """
if a:
    name = request.args["n"]
else:
    name = "all"
    open(name)""",
    "a list that is mapped and joined.js": """
        function f(req) {
          db.query(`SELECT a FROM t WHERE b IN (${req.body.b.map(() => "?").join()})`);
          db.query(`SELECT a FROM t WHERE b IN (${req.body.b.map(Number).join()})`);
          db.query(`SELECT a FROM t WHERE b IN (${req.body.b.map((b) => `"${b}"`).join()})`); //!
        }""",
    "a comprehension.py": """
tags = ",".join(f"<{tag}>" for tag in request.args.getlist("tag"))
os.system("label " + tags) #!""",
    "another name for a sink.js": """
        import { exec as start } from "node:child_process";
        const shell = promisify(start);
        const f = (req) => shell("du " + req.params.folder); //!""",
    "markup beside a query.php": """<?php
        function card(PDO $db, string $label) {
            $n = intval($_GET['n']);
            $row = $db->query("SELECT a FROM t WHERE n = $n")->fetch();
            $card = "<div>$n";
            $card .= "<a title='$label'>" . $row['a'];
        }""",
    "markup for a layout.php": """<?php
        $main = '<h2>Hello</h2>';
        $main .= "<em>{$_COOKIE['who']}</em>"; //!""",
    "an upload under the client's name.php": """<?php
        $name = basename($_FILES['cv']['name']);
        move_uploaded_file($_FILES['cv']['tmp_name'], "www/$name"); //!""",
    "an upload's temporary name in a helper.php": """<?php
        function keep($upload) { copy($upload['tmp_name'], 'www/logo.png'); }
        keep($_FILES['logo']);""",
    "the keys of a list.php": """<?php
        $ids = explode(',', $_GET['ids']);
        $marks = array_map(fn ($key) => ":id$key", array_keys($ids));
        $db->prepare('SELECT a FROM t WHERE id IN (' . implode(',', $marks) . ')');""",
    "an address is no path.php": """<?php
        file_get_contents("https://example.com/rates?to={$_GET['to']}");""",
    "one segment of a URL.py": """
@app.get("/files/{name}")
def get(name: str, folder: str):
    open(ROOT / name)
    open(ROOT / folder) #!""",
    "a sanitiser for something else.js": """
        const f = (req) => exec("cat " + escapeHtml(path.basename(req.query.f))); //!""",
    "the message of a failed test.php": """<?php
        $host = $_GET['host'];
        if (!isValidHost($host)) { exit("$host is no host"); } //!
        echo $host;""",
    "a filter that lets dots through.py": """
name = request.args["n"]
open("a/" + re.sub(r"[^a-z.]", "", name) + "/b") #!
open("a/" + re.sub(r"[^a-z]", "", name) + "/b")""",
    "the start of a column's name.py": """
def joined(alias):
    return f"SELECT a FROM t WHERE b = {alias}.id\"""",
    "doubled quotes.py": """
def attach(path):
    db.execute("attach '{}' as a".format(path)) #!
    db.execute("attach '{}' as a".format(path.replace("'", "''")))""",
    "a test of a path is none of SQL.js": """
        function f(req) {
          if (!req.query.a.startsWith("x")) return;
          db.query("SELECT a FROM t ORDER BY " + req.query.a); //!
        }""",
}


def places(name, text):
    document = Document(name, LANGUAGES[name.rpartition(".")[2]], text)
    rules = (rule for rule in RULES if document.language in rule.languages)
    return [place for rule in rules for place in rule.find(document)]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_warning_stands_where_input_is_misused(name):
    lines = PROGRAMS[name].split("\n")
    expected = {number for number, line in enumerate(lines, 1) if re.search("(//|#)!$", line)}

    assert {place.line for place in places(name, PROGRAMS[name]) if not place.doubtful} == expected


@pytest.mark.parametrize(
    "text",
    [
        "function f(req) { fs.unlink(readRequestBody(req).file); }",
        "function f(req) { fs.unlink(tidy(req.query.file)); }",
        "function ask(name) { show(`<b>${name}</b>`); }\nbox.innerHTML = '';",
    ],
)
def test_what_depends_on_code_out_of_sight_is_only_info(text):
    assert {place.doubtful for place in places("a.js", text)} == {True}


@pytest.mark.parametrize(
    "body",
    [
        """db.execute(f"DELETE FROM t WHERE state = '{value}'")""",
        'db.execute(f"SELECT a FROM {value}")',
        'os.system("ping " + value)',
        "eval(value)",
    ],
)
@pytest.mark.parametrize(("name", "doubts"), [("act", [True]), ("_act", [])])
def test_a_function_that_gets_constants_here_is_info_if_other_files_may_call_it(body, name, doubts):
    text = f'def {name}(value):\n    {body}\n{name}("a")'

    assert [place.doubtful for place in places("a.py", text)] == doubts


def test_a_very_long_chain_of_values_is_survived():
    steps = "".join(f"$v{n + 1} = $v{n} . 'a';\n" for n in range(3_000))
    text = f"<?php $v0 = 'a';\n{steps}echo $v3000 . {' . '.join(['$_GET[1]'] * 1_500)};"

    assert places("a.php", text)


def test_the_manual_s_own_source_sink_and_sanitiser_work():
    manual = (Path(__file__).parents[3] / "docs" / "writing-rules.md").read_text("utf-8")
    names = {}
    exec(manual.rpartition("```python")[2].partition("```")[0], names)
    text = 'warehouse.run_report(message["payload"])\n'
    text += "warehouse.run_report(as_column(message.payload))"

    assert [place.line for place in names["find"](Document("a.py", "python", text))] == [1]
