"""An answer depends on the files alone, and not on what was asked or edited before."""

import shutil
from contextlib import suppress
from itertools import count

from hypothesis import example, given, settings
from hypothesis import strategies as st

from kundun.api import GivenUp
from kundun_graph.warming import Warming, warm

FUNCTIONS = 5
TYPES = "".join(
    f"class {name}:\n    def weigh(self): ...\n    def {name.lower()}(self):\n        return f0()\n"
    for name in ("Leaf", "Wall")
)
returned = st.sampled_from(
    ["Leaf()", "Wall()", "f1().leaf()", "f2().wall()", *(f"f{n}()" for n in range(FUNCTIONS))]
)
edit = st.tuples(st.integers(0, FUNCTIONS - 1), st.lists(returned, min_size=1, max_size=3))
question = st.sampled_from(["Leaf.weigh", "Wall.weigh", "Leaf.leaf", *(f"u{n}" for n in range(5))])


def module(bodies):
    functions = (
        f"def f{n}():\n" + "".join(f"    if x: return {value}\n" for value in values)
        for n, values in bodies.items()
    )
    users = (f"def u{n}():\n    return f{n}().weigh()\n" for n in bodies)
    return TYPES + "".join(functions) + "".join(users)


def ask(sandbox, target):
    return sandbox.call("find_references", target=target, outgoing=target[0] == "u", possible=True)


def test_a_warm_process_answers_as_a_fresh_one(make_sandbox):
    server = make_sandbox()

    @given(st.lists(st.tuples(st.lists(edit, max_size=5), st.lists(question)), max_size=2))
    @example([([(0, ["f1()", "Leaf()"]), (1, ["f0()"])], ["u0", "u1", "Leaf.weigh"])])
    def holds(rounds):
        bodies = {n: ["Leaf()"] for n in range(FUNCTIONS)}
        for edits, questions in rounds:
            bodies |= edits
            server.write("nodes.py", module(bodies))
            for target in dict.fromkeys(questions):
                fresh = make_sandbox(root=server.root)
                assert ask(server, target) == ask(fresh, target)
                fresh.close()

    holds()


VERSIONS = {
    "paths.py": ['BASE = "/shop"\n', 'BASE = "/store"\n', ""],
    "views.py": [
        "from flask import Blueprint, render_template\nfrom fees import fee\n"
        f'shop = Blueprint("shop", "a")\n@shop.get("/{path}")\n'
        f'def pay():\n    return render_template("pay.html", due={due})\n'
        for path, due in (("pay", "fee()"), ("buy", "fee()"), ("pay", "0"))
    ],
    "app.py": [
        f"from flask import Flask\nfrom paths import BASE\nfrom views import shop\n"
        f'app = Flask("a")\napp.register_blueprint(shop, url_prefix={prefix})\n'
        for prefix in ("BASE", '"/shop"', "unknown()")
    ],
    "fees.py": ["def fee(): ...\n", "def tax(): ...\ndef fee(): tax()\n", "class fee: ...\n"],
    "templates/pay.html": ["{{ url_for('shop.pay') }}", '<a href="/shop/pay">', "{# fee #}"],
    "tests/test_pay.py": [
        f"from paths import BASE\ndef test_pay(client):\n    client.get({url})\n"
        for url in ('"/shop/pay"', 'BASE + "/pay"', '"/store/buy"')
    ],
}
QUESTIONS = [
    ("list_routes", {}),
    ("analyze_impact", {"target": "fee"}),
    ("find_references", {"target": "views.py::pay"}),
    ("find_references", {"target": "templates/pay.html"}),
    ("find_references", {"target": "test_pay", "outgoing": True}),
]
rewrites = st.dictionaries(st.sampled_from(list(VERSIONS)), st.integers(0, 2), max_size=3)
asked = st.lists(st.sampled_from(QUESTIONS), min_size=1, max_size=3)


def warm_up(sandbox, steps, patch):
    """Let the server's job run until it has to give up, after some steps."""
    taken, project = count(), sandbox.project

    def give_way(unless=None):
        if next(taken) >= steps:
            raise GivenUp

    patch.setattr(project.foreground, "give_way", give_way)
    project.state(Warming).__init__(project)
    for _ in range(3):
        with suppress(GivenUp), project.scope():
            warm(project)


def test_results_from_the_disk_are_those_that_the_files_give(make_sandbox, monkeypatch):
    server = make_sandbox({path: texts[0] for path, texts in VERSIONS.items()})

    def answers(questions, sandbox=None):
        process = sandbox or make_sandbox(root=server.root)
        found = [process.call(name, **arguments) for name, arguments in questions]
        if not sandbox:
            process.close()
        return found

    @settings(max_examples=12)
    @given(st.lists(st.tuples(rewrites, st.integers(0, 80), asked), min_size=1, max_size=2))
    @example([({}, 0, QUESTIONS), ({"paths.py": 1}, 15, QUESTIONS)])
    def holds(rounds):
        for path, texts in VERSIONS.items():
            server.write(path, texts[0])
        for edits, steps, questions in rounds:
            for path, version in edits.items():
                server.write(path, VERSIONS[path][version])
            server.call("scan_project")
            warm_up(server, steps, monkeypatch)
            warm_answers, from_disk = answers(questions, server), answers(questions)
            with monkeypatch.context() as patch:
                patch.setattr("kundun.api.DiskCache.get", lambda *_: None)
                patch.setattr("kundun.api.DiskCache.put", lambda *_: None)
                assert warm_answers == from_disk == answers(questions)

    holds()


def test_a_chain_past_the_depth_limit_gives_the_same_in_any_order(make_sandbox, tmp_path):
    links = {n: [f"f{n + 1}()"] for n in range(60)} | {60: ["Leaf()"]}
    rising = make_sandbox({"nodes.py": module(links)})
    falling = make_sandbox(root=shutil.copytree(rising.root, tmp_path / "copy"))
    targets = [f"u{n}" for n in links]

    answers = {target: ask(rising, target)["results"] for target in targets}

    assert answers == {target: ask(falling, target)["results"] for target in targets[::-1]}
    assert [answers[name][-1]["certainty"] for name in ("u55", "u0")] == ["exact", "possible"]
