"""Whole bug reports: their traces, their messages, and all of their length."""

import json

import pytest

from kundun.api import KundunError

FUNCTIONS = {
    "py": "def {}(x):\n    y = x\n    return y\n\n",
    "js": "function {}(x) {{\n  return x\n}}\n\n",
    "php": "function {}($x) {{\n  return $x;\n}}\n\n",
    "go": "func {}(x int) int {{\n\treturn x\n}}\n\n",
    "rb": "def {}(x)\n  x\nend\n\n",
    "rs": "fn {}(x: u8) -> u8 {{\n    x\n}}\n\n",
    "cpp": "int {}(int x) {{\n  return x;\n}}\n\n",
    "java": "  int {}(int x) {{\n    return x;\n  }}\n\n",
    "cs": "  int {}(int x) {{\n    return x;\n  }}\n\n",
}
OPENINGS = {"php": "<?php", "go": "package shop", "java": "class Till {", "cs": "class Till {"}


@pytest.mark.parametrize(
    ("ending", "trace"),
    [
        ("py", 'Traceback (most recent call last):\n  File "/srv/shop/till.py", line 90, in beta'),
        ("py", "~/venv/shop/till.py in beta(x)\n---> 90     return y"),
        ("py", "shop/till.py:90: in beta"),
        ("js", "TypeError: no\n    at Till.beta (webpack:///./shop/till.js:90:7)"),
        ("js", "beta@https://example.test/shop/till.js:90:7"),
        ("php", "#0 /var/www/shop/till.php(7): strlen()\n#1 {main}"),
        ("go", "goroutine 1 [running]:\nshop.beta(0x1)\n\t/src/shop/till.go:90 +0x1d"),
        ("rb", "/app/shop/till.rb:90:in 'Object#beta'"),
        ("rs", "   3: shop::till::beta\n             at ./shop/till.rs:90:5"),
        ("cpp", "#1  0x00005555 in beta (x=1) at /src/shop/till.cpp:90"),
        ("java", "java.lang.IllegalStateException: no\n\tat shop.Till.beta(till.java:90)"),
        ("cs", "   at Shop.Till.beta(Int32 x) in C:\\src\\shop\\till.cs:line 90"),
    ],
)
def test_a_frame_finds_its_function_though_the_line_is_another_versions(search, ending, trace):
    body = "".join(FUNCTIONS[ending].format(name) for name in ("alpha", "beta", "gamma"))
    text = f"{OPENINGS.get(ending, '')}\n{body}{'}' * (ending in ('java', 'cs'))}\n"

    first, *_ = search(trace, {f"shop/till.{ending}": text}, explain=True)

    assert first["symbol"].endswith("beta") and first["signals"]["stackFrame"]


@pytest.mark.parametrize(
    ("catalog", "text", "use"),
    [
        ("lang/en/errors.php", "<?php return [\n  'no_room' => '{}',\n];", "errors.no_room"),
        ("src/locales/de.json", '{{\n  "noRoom": "{}"\n}}', "noRoom"),
        ("config/locales/en.yml", "en:\n  errors:\n    no_room: {}\n", "errors.no_room"),
        ("locale/de/django.po", 'msgid "No room"\nmsgstr "{}"\n', "No room"),
        ("res/messages.properties", "errors.no_room={}\n", "errors.no_room"),
        ("Texts.resx", '<data name="NoRoom">\n  <value>{}</value>\n</data>', "NoRoom"),
    ],
)
def test_a_message_leads_through_its_key_to_the_code(search, catalog, text, use):
    files = {
        catalog: text.format("Shelf {name} cannot hold another book today"),
        "app/shelves.py": "def add_book(shelf, book):\n    shelf.hold(book)\n    return shelf\n",
        "app/limits.py": f"def verify(x):\n    if x.full:\n        raise Full(t('{use}'))\n",
    }
    report = 'Adding fails\nI see "Shelf Poetry cannot hold another book today" after the upgrade.'

    assert search(report, files)[0]["symbol"] == "verify"


def test_the_end_of_a_long_text_counts(paths):
    filler = " ".join(f"word{n}x" for n in range(8_000))
    assert paths(f"{filler} heron", {"a.py": "egret = 1\n", "b.py": "heron = 1\n"}) == ["b.py"]


@pytest.mark.parametrize(
    ("text", "cause"), [("x" * 100_001, "shorten it"), ("PK\x03\x04\x00\ufffd" * 200, "binary")]
)
@pytest.mark.parametrize(("tool", "argument"), [("search_code", "query"), ("context_for", "task")])
def test_what_cannot_be_a_query_is_refused(sandbox, tool, argument, text, cause):
    with pytest.raises(KundunError, match=cause):
        sandbox.call(tool, **{argument: text})


def test_neighbouring_definitions_among_the_best_are_one_hit(search):
    text = "".join(f"def step{n}():\n    return 'grey heron'\n\n\n" for n in range(3))
    text += "def rest():\n    return 0\n"

    (hit,) = search("The grey heron\n" + " ".join(f"zq{n}x" for n in range(50)), {"a.py": text})

    assert (hit["startLine"], hit["endLine"]) == (1, 10)


NOT_CODE = {
    "app/cart.py": "def total(cart):\n    # add the vouchers\n    return 0\n",
    "lang/de/vouchers.php": "<?php return ['vouchers' => 'vouchers total', 'total' => 'Summe'];",
    "app/fixtures/vouchers.json": '{"vouchers": {"total": "vouchers total"}}',
    "yarn.lock": "vouchers-total@1:\n  vouchers total\n",
}


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("vouchers total", "app/cart.py"),
        ("translations for vouchers", "lang/de/vouchers.php"),
        ("voucher fixtures", "app/fixtures/vouchers.json"),
        ("vouchers in the lock file", "yarn.lock"),
        ("Summe", "lang/de/vouchers.php"),
    ],
)
def test_what_is_not_code_comes_only_when_asked_for(paths, query, first):
    assert paths(query, NOT_CODE)[0] == first


@pytest.mark.parametrize("exact", [False, True])
def test_files_lists_each_path_once(make_sandbox, exact):
    files = {"a.py": "def a():\n    heron\n\ndef b():\n    heron\n", "b.py": "heron\n"}
    reply = make_sandbox(files).call("search_code", query="heron", files=True, exact=exact)
    assert sorted(reply["results"], key=str) == [{"relativePath": path} for path in files]


def test_a_miss_is_short_and_says_so(make_sandbox):
    body = "".join(f"def group{n}(users):\n    x = {n}\n    return users\n\n" for n in range(99))
    sandbox = make_sandbox({"groups.py": body, "slugs.py": "def make_slug(page):\n    pass\n"})

    miss = sandbox.call("context_for", task="Rebalance the Kafka consumer group", budget=4_000)
    hit = sandbox.call("context_for", task="How is a page's slug made?")

    assert (miss["confidence"], hit["confidence"]) == ("low", "high")
    assert len(json.dumps(miss)) <= 2_000 and "Little here matches" in miss["notes"][0]


@pytest.mark.parametrize(
    "task",
    [
        "Fix login",
        "fix(auth): login",
        "Please fix the login",
        "Add a limit to the login",
        "Login: Fixed the wait\n\n- Added a limit",
    ],
)
def test_the_verbs_of_a_task_find_nothing(make_sandbox, task):
    files = {"fix.py": "class FixAll:\n    def add(self): ...\n", "a.py": "def login(): ...\n"}
    results = make_sandbox(files).call("search_code", query=task)["results"]
    assert [hit["symbol"] for hit in results] == ["login"]


@pytest.mark.parametrize("query", ["fix", "add user", "Where do we add a user?"])
def test_a_verb_that_is_the_subject_is_searched_for(make_sandbox, query):
    files = {"a.py": "def drop(user): ...\n", "b.py": "def add(user):\n    fix()\n"}
    assert make_sandbox(files).call("search_code", query=query)["results"][0]["symbol"] == "add"
