"""What `check` finds that a change left behind."""

import pytest

FILES = {
    "helpers.php": "<?php\nfunction userCan($what) {}\n",
    "Pages.php": "<?php\nclass Pages {\n    function store() { return view('pages.show'); }\n}\n",
    "resources/views/pages/show.blade.php": "@if(userCan('edit'))\n{{ route('save') }}\n",
    "routes/web.php": "<?php\nRoute::post('/pages', 'Pages@store')->name('save');\n",
    "tests/PagesTest.php": "<?php\n$this->post('/pages');\n",
    "deploy.sh": "php -r 'userCan(1);'\n",
    "README.md": "We store pages.\n",
    "CHANGELOG.md": "Added userCan.\n",
}
VIEW = "resources/views/pages/show.blade.php"


@pytest.fixture
def check_after(make_sandbox):
    def check(files, path, old, new):
        sandbox = make_sandbox(files, git=True)
        sandbox.commit("First")
        if new is None:
            (sandbox.root / path).unlink()
        else:
            sandbox.write(path, files[path].replace(old, new))
        return sandbox.call("check_changes")

    return check


def places(rows):
    return {f"{row['relativePath']}:{row['line']}" for row in rows}


@pytest.mark.parametrize(
    ("edit", "dangling", "mentions"),
    [
        (("helpers.php", "userCan", "userMay"), {f"{VIEW}:1"}, {"deploy.sh:1"}),
        (("Pages.php", "store", "create"), {"routes/web.php:2"}, set()),
        ((VIEW, "", None), {"Pages.php:3"}, set()),
        (("routes/web.php", "'save'", "'keep'"), {f"{VIEW}:2"}, set()),
        (("routes/web.php", "/pages", "/leaves"), {"tests/PagesTest.php:2"}, set()),
        (("routes/web.php", "<?php", "<?php\n// The routes"), set(), set()),
    ],
)
def test_what_still_names_the_removed_thing(check_after, edit, dangling, mentions):
    reply = check_after(FILES, *edit)
    assert (places(reply["danglingReferences"]), places(reply["mentions"])) == (dangling, mentions)


def test_what_a_change_is_too_large_to_search_for_is_named(make_sandbox, monkeypatch):
    monkeypatch.setattr("kundun_changes.allowance.FILES_FOR_ANY_CHANGE", 1)
    monkeypatch.setattr("kundun_changes.allowance.FILES_PER_CHANGED_FILE", 0)
    files = {f"{name}.py": f"def {name}(): ...\n" for name in ("rare", "common")}
    files["a.py"] = "from rare import rare\nrare()\n"
    files |= {f"{name}.py": "from common import common\ncommon()\n" for name in "bc"}
    sandbox = make_sandbox(files, git=True)
    sandbox.commit("First")
    for name in ("rare", "common"):
        sandbox.write(f"{name}.py", f"def {name}(size): ...\n")
    reply = sandbox.call("check_changes")
    assert places(reply["brokenCalls"]) == {"a.py:2"}
    reason = "the change is too large to look for all calls of what it alters"
    assert reply["unjudged"] == [{"relativePath": "common.py", "reason": reason}]


def test_a_second_check_sees_another_commit_under_the_same_file(make_sandbox):
    sandbox = make_sandbox({"a.py": "def pay(): ...\n", "b.py": "import a\na.pay()\n"}, git=True)
    sandbox.commit("First")
    sandbox.write("a.py", "def settle(): ...\n")
    for _ in range(2):
        assert places(sandbox.call("check_changes")["danglingReferences"]) == {"b.py:2"}
    sandbox.commit("Rename")
    sandbox.write("a.py", "def settle(): ...\ndef refund(): ...\n")
    assert not sandbox.call("check_changes")["danglingReferences"]
    assert sandbox.call("check_changes", base="HEAD~1")["danglingReferences"]


@pytest.mark.parametrize(
    ("gone", "line", "is_mention"),
    [
        ("function showForm() {}", "$showForm();", False),
        ("function showForm() {}", "run('showForm');", True),
        ("class Pane { editArea = 1; }", "const editArea = 2; draw(editArea);", False),
        ("class Pane { editArea = 1; }", "any['editArea'] = 2;", True),
    ],
)
def test_another_name_that_is_spelt_alike_is_no_mention(check_after, gone, line, is_mention):
    files = {"a.ts": f"export {gone}\n", "b.ts": f"export function go(any) {{ {line} }}\n"}
    name = "showForm" if "showForm" in gone else "editArea"
    assert bool(check_after(files, "a.ts", name, "other")["mentions"]) == is_mention


PYTHON = (
    "class A:\n    def pay(self, a, b=1): ...\nA().pay(1)\nA().pay(1, b=f(2, 3))\nA().pay(*all)\n"
)
GO = "package a\nfunc pay(a int) {}\nfunc b() { pay(1) }\n"
RUBY = "def pay(a, b: 1)\nend\npay 1\npay(1, b: 2)\n"
TYPESCRIPT = "const pay = (a: Map<A, B>, b?: number) => 1;\npay(m);\npay(m, 2);\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "lines"),
    [
        ("a.py", PYTHON, "b=1)", "b=1, c=2, *more)", []),
        ("a.py", PYTHON, "b=1)", "b)", [3]),
        ("a.py", PYTHON, "b=1)", "c=1)", [4]),
        ("a.py", PYTHON, "b=1)", "b=1, *, c)", [3, 4]),
        ("a.rb", RUBY, "b: 1)", "b:)", [3]),
        ("a.ts", TYPESCRIPT, "b?:", "b:", [2]),
        ("a.ts", TYPESCRIPT, ", b?: number", "", [3]),
        ("a.go", GO, "a int", "a, b int", [3]),
        (
            "a.php",
            "<?php\nclass A { function __construct($a) {} }\nnew A(1);\n",
            "$a",
            "$a, $b",
            [3],
        ),
    ],
)
def test_calls_that_no_longer_fit(check_after, path, text, old, new, lines):
    assert [
        call["line"] for call in check_after({path: text}, path, old, new)["brokenCalls"]
    ] == lines


def test_only_new_debugging_calls_are_findings_and_tests_count(check_after):
    files = {"tests/test_a.py": "breakpoint()\nx = 1\n"}
    reply = check_after(files, "tests/test_a.py", "x = 1", "eval(x); breakpoint()")
    assert [(found["line"], found["code"]) for found in reply["findings"]] == [(2, "py/debug-call")]


def test_info_findings_are_counted_and_not_listed(check_after):
    reply = check_after({"a.sql": "SELECT a FROM t;\n"}, "a.sql", "SELECT a", "SELECT *")
    assert reply["findings"] == []
    assert "1 new `info` finding" in reply["notes"][0]


def test_each_repository_in_a_folder_is_checked(make_sandbox):
    files = {"api/a.py": "def old(): ...\n", "api/b.py": "import a\na.old()\n", "web/c.js": "1;\n"}
    sandbox = make_sandbox(files)
    for folder in ("api", "web"):
        for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "First"]):
            sandbox.git("-C", folder, *arguments)
    sandbox.write("api/a.py", "def new(): ...\n")
    sandbox.write("web/c.js", "debugger;\n")
    reply = sandbox.call("check_changes")
    assert places(reply["danglingReferences"]) == {"api/b.py:2"}
    assert places(reply["findings"]) == {"web/c.js:1"}


@pytest.mark.parametrize(
    ("source", "dangling"), [("a-library", set()), ("./http", {"a.ts:2", "store.ts:1"})]
)
def test_a_name_that_is_passed_on_dangles_only_if_it_was_ours(check_after, source, dangling):
    files = {
        "http.ts": "export function get() {}",
        "store.ts": f"export {{ get }} from '{source}';",
        "a.ts": "import * as store from './store';\nstore.get();",
    }
    assert places(check_after(files, "http.ts", "", None)["danglingReferences"]) == dangling


KOTLIN = "fun pay(%s) {}\nfun b() { pay%s }\n"
SWIFT = "func pay(%s) {}\nfunc b() { pay%s }\n"
CSHARP = "class A { void Pay(%s) {}\nvoid B() { Pay%s; } }\n"


@pytest.mark.parametrize(
    ("path", "text", "parameters", "arguments"),
    [
        ("a.kt", KOTLIN, "a: Int, done: () -> Unit", "(1) { }"),
        ("a.kt", KOTLIN, "a: Int, b: Int = 0, done: () -> Unit", "(1) { }"),
        ("a.kt", KOTLIN, "vararg a: Int", "(1, 2)"),
        ("a.swift", SWIFT, "to a: Int", "(to: 1)"),
        ("a.swift", SWIFT, "_ a: Int, done: () -> Void", "(1) { }"),
        ("A.cs", CSHARP, "int a, int b", "(1, Make<X, Y>())"),
    ],
)
def test_a_call_updated_with_its_function_fits(check_after, path, text, parameters, arguments):
    old, new = text % ("", "()"), text % (parameters, arguments)
    assert check_after({path: old}, path, old, new)["brokenCalls"] == []


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "missing"),
    [
        ("a.go", GO, "int", "int, n int", "n"),
        ("a.kt", "fun pay(a: Int) {}\nfun b() { pay(1) }\n", "Int", "Int, n: Long", "n"),
        ("a.kt", KOTLIN % ("a: A = x, b: B", "(b = 1)"), " = x", "", "a"),
        ("a.swift", "func pay(to a: A) {}\nfunc b() { pay(to: 1) }\n", "A", "A, by n: B", "by"),
    ],
)
def test_a_broken_call_names_the_parameter_that_it_lacks(
    check_after, path, text, old, new, missing
):
    [call] = check_after({path: text}, path, old, new)["brokenCalls"]
    assert call["reason"] == f"It passes nothing for `{missing}`."


# A function, the same with one more parameter, a call that fits only the first, and one that
# fits only the second.
SCALES = {
    "a.py": ("def scale(%s): ...\ndef run(a, b):\n    %s\n", "v", "v, how", "scale(a)"),
    "a.ts": ("function scale(%s) {}\nfunction run() {\n  %s;\n}\n", "v", "v, how", "scale(a)"),
    "a.js": ("const scale = %s => 1;\nfunction run() {\n  %s;\n}\n", "v", "(v, how)", "scale(a)"),
    "a.rs": ("fn scale(%s) {}\nfn run() {\n  %s;\n}\n", "v: u8", "v: u8, how: F", "scale(a)"),
    "a.rb": ("def scale%s\nend\n%s\n", "", "(v, how)", "scale"),
    "a.php": ("<?php\nfunction scale(%s) {}\n%s;\n", "$v", "$v, $how", "scale($a)"),
    "a.c": ("void scale(%s) {}\nvoid run() {\n  %s;\n}\n", "int v", "int v, int how", "scale(a)"),
    "A.java": ("class A { A(%s) {}\nvoid run() {\n  %s; } }\n", "int v", "int v, F f", "new A(1)"),
}


@pytest.mark.parametrize(
    ("path", "mended"),
    [
        ("a.py", "scale(a // b,\n 2,\n)"),
        ("a.py", "scale(a, lambda x, y: x + y)"),
        ("a.py", "scale(how=')', v=b.scale())"),
        ("a.py", "scale((x for x in a), 1)  # scale(a)"),
        ("a.ts", "scale(a, new Map<string, number>())"),
        ("a.ts", "scale(a < b, b > a)"),
        ("a.js", "scale(/,\\)/, `${a, b}`)"),
        ("a.rs", "scale(a, |x, y| x + y)"),
        ("a.rb", "scale 1, a: 1, b: 2, &block"),
        ("a.php", "scale(how: [1, 2], v: fn($x, $y) => 1)"),
        ("a.c", "scale((a, b), ',')"),
        ("A.java", "new A(1, (x, y) -> x)"),
    ],
)
def test_arguments_are_counted_by_the_tree(check_after, path, mended):
    text, old, new, stale = SCALES[path]
    before = text % (old, stale)
    assert places(
        check_after({path: before}, path, before, text % (new, stale))["brokenCalls"]
    ) == {f"{path}:3"}
    assert check_after({path: before}, path, before, text % (new, mended))["brokenCalls"] == []


@pytest.mark.parametrize(("path", "certainty"), [("a.js", "likely"), ("a.ts", "exact")])
def test_a_left_out_argument_is_no_proof_in_javascript(check_after, path, certainty):
    text, old, new, stale = SCALES[path]
    before = text % (old, stale)
    [call] = check_after({path: before}, path, before, text % (new, stale))["brokenCalls"]
    assert call.get("certainty", "exact") == certainty


METHODS = """class Base:
    def save(this, item): ...
    @classmethod
    def load(cls, item): ...
    @staticmethod
    def drop(item): ...
def run(base: Base):
    Base.save(base, 1)
    base.save(1)
    Base.load(1)
    base.drop(1)
    Base.save(base, 1, 2), base.save(1, 2), Base.load(1, 2), base.drop(1, 2)
"""


def test_a_method_is_judged_by_how_it_is_bound(check_after):
    reply = check_after({"a.py": METHODS}, "a.py", "item)", "item, user)")
    assert sorted(call["line"] for call in reply["brokenCalls"]) == [8, 9, 10, 11]


def test_a_go_call_must_take_every_result(check_after):
    text = (
        "package a\nfunc fee() int { return 1 }\nfunc b() {\nx := fee()\nx, _ = fee()\nfee()\n}\n"
    )
    [call] = check_after({"a.go": text}, "a.go", "() int", "() (int, error)")["brokenCalls"]
    assert (call["line"], call["reason"]) == (4, "It takes 1 result, and gets 2.")


def test_a_call_in_a_template_is_judged_too(check_after):
    reply = check_after(FILES, "helpers.php", "$what", "$what, $where")
    assert places(reply["brokenCalls"]) == {f"{VIEW}:1"}


def test_a_name_in_a_doc_string_or_a_comment_is_no_reference(check_after):
    files = {
        "shop/fees.py": "def fee(): ...\n",
        "notes.py": '"""Café: see\n"shop.fees.fee"."""\nRATE = 1  # as in "shop.fees.fee"\n',
        "settings.py": 'FEE = "shop.fees.fee"\n',
    }
    reply = check_after(files, "shop/fees.py", "fee", "charge")
    assert places(reply["danglingReferences"]) == {"settings.py:1"}


def test_the_names_of_a_removed_library_are_not_looked_for_in_text(make_sandbox):
    library = "function parseZone() {}\n"
    files = {"zones.min.js": library, "zones.js": library.replace("Zone", "Town")}
    sandbox = make_sandbox(files | {"notes.py": "# parseZone\n# parseTown\n"}, git=True)
    sandbox.commit("Start")
    sandbox.git("rm", "-q", *files)
    assert places(sandbox.call("check_changes")["mentions"]) == {"notes.py:2"}
