"""Questions that take one call: many reads, uses with their functions, filters and chains."""

import json
import re

import pytest

from kundun.api import Caller, limits, to_json

TILL = """
    partial class Till {
      public int Add(int a) { return a + 11; }
      public int Add(int a, int b) {
        return a + b + 22;
      }
    }
"""
MORE_TILL = "partial class Till {\n  public int Add(string a) { return 33; }\n}\n"
SHOP = {
    "go.mod": "module shop\n",
    "order/order.go": """
        package order

        type Sender interface{ Send(to string) error }

        func each(f func()) { f() }

        func Place(s Sender) { each(func() { s.Send("a") }) }

        func Start() { each(tick) }

        func tick() { tock() }

        func tock() {}
    """,
    "mail/mail.go": """
        package mail

        type SMTP struct{}

        func (SMTP) Send(to string) error { return dial() }

        func dial() error { return nil }
    """,
}


def chain(sandbox, start, end, **options):
    steps = sandbox.call("find_references", target=start, to=end, **options)["chain"]
    return [(step["symbol"], step["line"]) for step in steps]


def test_several_targets_are_read_as_each_alone_and_a_miss_fails_no_other(project):
    sandbox = project(SHOP)
    results = sandbox.call("read_symbol", targets=["tick", "tik", "mail/mail.go:1-1"])["results"]
    assert {"ok": True, **results[0]} == sandbox.call("read_symbol", target="tick")
    assert (results[1]["target"], results[1]["error"]["code"]) == ("tik", "unknown_target")
    assert results[2]["source"] == "package mail"
    assert len(json.loads(sandbox.run("read", "tick", "tock", "--json").stdout)["results"]) == 2


def test_of_targets_that_do_not_all_fit_only_the_longest_is_cut(project):
    sizes = {"a.py": 560, "b.py": 500, "c.py": 450}
    sandbox = project(
        {path: "".join(f"value_{n} = {n}\n" for n in range(size)) for path, size in sizes.items()}
    )
    caller = Caller(transport="stdio", wants_text=True)
    text = sandbox.project.dispatch("read_symbol", {"targets": list(sizes)}, caller).reply["text"]
    assert "b.py:1-500\n" in text and "c.py:1-450\n" in text
    assert re.search(r"For more, read a\.py:\d+-560\.", text)


def test_long_targets_share_a_reply_and_leave_short_ones_whole(project):
    long = "".join(f"value_{number} = {number}\n" for number in range(3_000))
    sandbox = project({"a.py": long, "b.py": long, "c.py": "def short():\n    return 1\n"})
    arguments = {"targets": ["a.py", "b.py", "short"]}
    reply = sandbox.project.dispatch("read_symbol", arguments, Caller(transport="http")).reply
    first, second, short = reply["results"]
    assert len(to_json(reply)) <= limits.REPLY_CHARACTERS
    assert first["nextOffset"] + second["nextOffset"] > 800
    assert short["source"].endswith("return 1")


def test_overloads_come_together_though_a_partial_class_spreads_them(project):
    sandbox = project({"Till.cs": TILL, "More.cs": MORE_TILL})
    reply = sandbox.call("read_symbol", target="Till.Add")
    assert "+ 22" in reply["source"] and len(reply["overloads"]) == 2
    assert all(number in sandbox.run("read", "Till.Add").stdout for number in ("11", "22", "33"))
    assert "overloads" not in sandbox.call("read_symbol", target="Till.cs:2")


def test_uses_come_with_their_function_once_and_a_long_one_is_shortened(project):
    filler = "    x = 0\n" * 40
    use = f"from fee import fee\n\ndef pay():\n    fee(1)\n{filler}    fee(2)\n"
    sandbox = project({"fee.py": "def fee(cents): ...\n", "pay.py": use})
    text = sandbox.run("references", "fee.py::fee", "--source").stdout
    assert text.count("def pay") == 1 and text.count("x = 0") == 10
    assert all(line in text for line in ("1: from fee", "4:     fee(1)", "…\n", "45:     fee(2)"))


USERS = ("app/a.py", "app/[id]/b.py", "app/tests/c.py", "tests/d.py", "lib/a,b.py")


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("app", "app/a.py app/[id]/b.py app/tests/c.py"),
        ("tests", "tests/d.py"),
        ("!tests/", "app/a.py app/[id]/b.py lib/a,b.py"),
        ("!/tests", "app/a.py app/[id]/b.py app/tests/c.py lib/a,b.py"),
        (["!tests/", "app/"], "app/a.py app/[id]/b.py"),
        ("app/,!app/[id] !c.py", "app/a.py"),
        (["app", "!app/tests", "app/tests/c.py"], "app/a.py app/[id]/b.py app/tests/c.py"),
        ("{c,d}.py", "app/tests/c.py tests/d.py"),
        ("lib/a,b.py", "lib/a,b.py"),
        ("app\\tests", "app/tests/c.py"),
        ("nowhere/", ""),
    ],
)
def test_one_path_filter_serves_every_listing(project, path, kept):
    use = "from fee import fee\ndef pay():\n    fee()\n"
    sandbox = project({"fee.py": "def fee(): ...\n", **dict.fromkeys(USERS, use)})
    for tool, key, arguments in (
        ("search_code", "results", {"query": "def pay", "exact": True}),
        ("find_symbol", "results", {"name": "pay"}),
        ("find_references", "results", {"target": "fee.py::fee"}),
        ("analyze_impact", "callers", {"target": "fee.py::fee"}),
    ):
        reply = sandbox.call(tool, path=path, **arguments)
        assert {row["relativePath"] for row in reply[key]} == set(kept.split()), tool
        assert kept or "nowhere" in reply["notes"][0]


def test_a_chain_goes_through_interfaces_and_callbacks_and_not_back(project):
    sandbox = project(SHOP)
    assert chain(sandbox, "Place", "dial") == [("Place", 7), ("SMTP.Send", 5), ("dial", 7)]
    assert chain(sandbox, "Start", "tock") == [("Start", 9), ("tick", 11), ("tock", 13)]
    assert chain(sandbox, "Sender.Send", "dial")[1:] == [("SMTP.Send", 5), ("dial", 7)]
    assert chain(sandbox, "Place", "SMTP")[-1] == ("SMTP.Send", 5)
    back = sandbox.call("find_references", target="dial", to="Place")
    assert back["chain"] == [] and "No chain is known" in back["notes"][0]


def test_what_governs_several_targets_is_told_once_in_text(project):
    sandbox = project({**SHOP, "order/AGENTS.md": "Keep every order for ten years.\n"})
    assert sandbox.run("read", "tick", "tock").stdout.count("for ten years") == 1


def test_a_chain_names_the_other_branch_that_is_as_short(project):
    branches = "".join(f"def {name}():\n    store()\n" for name in ("update", "create"))
    code = f"def save(old):\n    update() if old else create()\n{branches}def store(): ...\n"
    sandbox = project({"a.py": code})
    reply = sandbox.call("find_references", target="save", to="store")
    assert [step["symbol"] for step in reply["chain"]] == ["save", "update", "store"]
    assert "through a.py::create in place of update" in reply["notes"][0]
    assert "notes" not in sandbox.call("find_references", target="create", to="store")


def test_a_chain_is_the_shortest_and_keeps_out_of_paths_that_are_left_out(project):
    sandbox = project(
        {
            "a.py": "import b, c\ndef start():\n    c.far()\n    b.near()\n",
            "b.py": "import z\ndef near():\n    z.end()\n",
            "c.py": "import z\ndef far():\n    farther()\ndef farther():\n    far()\n    z.end()\n",
            "z.py": "def end(): ...\n",
        }
    )
    assert chain(sandbox, "start", "end") == [("start", 4), ("near", 3), ("end", 1)]
    assert len(chain(sandbox, "start", "end", path="!b.py")) == 4


def test_a_chain_crosses_a_request_an_anonymous_handler_and_an_event(project):
    sandbox = project(
        {
            "package.json": '{"dependencies": {"express": "4"}}',
            "client.js": "export function buy() { return fetch('/orders') }\n",
            "server.js": """
                const express = require('express')
                const EventEmitter = require('events')
                const app = express()
                const bus = new EventEmitter()
                app.get('/orders', (req, res) => {
                  bus.emit('order.paid')
                })
                bus.on('order.paid', () => {
                  ship()
                })
                function ship() {}
            """,
        }
    )
    assert [line for _, line in chain(sandbox, "buy", "ship")] == [1, 6, 9, 11]


def test_a_chain_does_not_pass_through_an_address_that_is_only_built(project):
    sandbox = project(
        {
            "composer.json": '{"require": {"laravel/framework": "11"}}',
            "routes/web.php": "<?php\nRoute::get('/orders', [Orders::class, 'index']);\n",
            "app/Orders.php": """
                <?php
                class Orders {
                    function index() {}
                    function address() { return url('/orders'); }
                    function back() { return redirect('/orders'); }
                    function mail() { $this->address(); $this->back(); }
                }
            """,
        }
    )
    assert chain(sandbox, "Orders.mail", "Orders.index") == []
    direct = sandbox.call("find_references", target="Orders.back", to="Orders.index")["chain"]
    assert direct[0]["via"] == "link"


def test_a_chain_enters_an_object_that_a_library_runs(project):
    code = "import threading\nclass W(threading.Thread):\n  def run(self): end()\n"
    sandbox = project({"a.py": f"{code}def end(): ...\ndef go(): W().start()\n"})
    assert chain(sandbox, "go", "end") == [("go", 5), ("W.run", 3), ("end", 4)]


SUM = {
    "web/package.json": '{"devDependencies": {"vitest": "3"}}',
    "web/sum.ts": "export function sum(a: number) { return a }\n",
    "web/sum.test.ts": "import { sum } from './sum'\ntest('sum', () => { sum(1) })\n",
}


@pytest.mark.parametrize(
    ("path", "text", "command"),
    [
        ("AGENTS.md", "Run the tests with `pnpm vitest run`.", "pnpm vitest run web/sum.test.ts"),
        ("web/CLAUDE.md", "`yarn jest -i a/b.test.ts`", "(cd web && yarn jest -i sum.test.ts)"),
        ("AGENTS.md", "```\nuv run pytest\nmake test  # all\n```", "make test"),
        ("AGENTS.md", "```sh\ncd web\nnpm run test:e2e\nnpm test\n```", "(cd web && npm test)"),
        ("AGENTS.md", "Never run `npm test`. Use `just test`.", "just test"),
        ("AGENTS.md", "`npm i -D jest` or `npm test; rm -r x`", "npx vitest run web/sum.test.ts"),
        ("README.md", "Run `npm test`.", "npx vitest run web/sum.test.ts"),
    ],
)
def test_impact_suggests_the_projects_own_test_command(project, path, text, command):
    assert (
        project({**SUM, path: text}).call("analyze_impact", target="sum")["testCommand"] == command
    )


def test_a_command_memory_goes_before_the_instructions(project):
    sandbox = project({**SUM, "AGENTS.md": "Run `npm test`."})
    sandbox.call("add_memory", type="bug", title="Slow", content="`yarn jest` hangs.")
    sandbox.call("add_memory", type="command", title="Tests", content="Run them with bun test.")
    reply = sandbox.call("analyze_impact", target="sum")
    assert reply["testCommand"] == "bun test web/sum.test.ts"
    assert reply["testCommandSource"] == "memory #2"


def test_a_missing_chain_says_where_each_trail_ends(project):
    sandbox = project(
        {
            "package.json": "{}",
            "shop.js": """
                const EventEmitter = require('events')
                const bus = new EventEmitter()
                function buy(order, carrier) { pay(order, carrier) }
                function pay(order, carrier) {
                  bus.emit(order.state)
                  carrier.collect()
                }
                function onPaid() { ship() }
                bus.on('order.paid', onPaid)
                class Van { collect() { ship() } }
                class Bike { collect() {} }
                function ship() {}
            """,
        }
    )
    reply = sandbox.call("find_references", target="buy", to="ship")
    start, end = reply["fromStart"], reply["toEnd"]
    assert (reply["chain"], start["nearest"]) == ([], ["shop.js::pay"])
    assert {gap["line"]: gap["reason"] for gap in start["gaps"]} == {
        6: "may call Van.collect, on a value of unknown type",
        5: "sends an event whose name is not known",
    }
    assert set(end["nearest"]) >= {"shop.js::onPaid", "shop.js::Van.collect"}
    assert end["gaps"][0]["reason"] == "onPaid listens to `order.paid`, and no sender is known"
    assert "bus.emit(order.state)" in sandbox.run("references", "buy", "--to", "ship").stdout


def test_a_target_that_is_both_a_key_and_code_names_both(project):
    sandbox = project(
        {
            "lang/en/auth.php": "<?php\nreturn ['failed' => 'No.'];\n",
            "lang/en.json": '{"save": "Save"}',
            "app/Login.php": "<?php\nuse Illuminate\\Http;\nreturn __('auth.failed');\n",
            "js/auth.js": "export const failed = 1\nexport function save() { return failed }\n",
        }
    )
    key = sandbox.call("find_references", target="auth.failed")
    assert [row["relativePath"] for row in key["results"]] == ["app/Login.php"]
    assert "`js/auth.js::failed`" in key["notes"][0]
    assert "notes" not in sandbox.call("find_references", target="js/auth.js::failed")
    for tool in ("find_references", "analyze_impact"):
        assert "`lang/en.json::save`" in sandbox.call(tool, target="save")["notes"][0]


def test_a_trail_that_begins_at_a_handler_names_its_route(project):
    app = "from flask import Flask\napp = Flask('a')\ndef fee(): ...\ndef other(): ...\n"
    sandbox = project({"app.py": app + "@app.get('/pay')\ndef pay():\n    return fee()\n"})
    gaps = sandbox.call("find_references", target="other", to="fee")["toEnd"]["gaps"]
    assert [(gap["symbol"], gap["reason"]) for gap in gaps] == [("pay", "handles GET /pay")]
