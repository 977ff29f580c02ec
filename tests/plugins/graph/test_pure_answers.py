"""An answer depends on the files alone, and not on what was asked or edited before."""

import shutil

from hypothesis import example, given
from hypothesis import strategies as st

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
    warm = make_sandbox()

    @given(st.lists(st.tuples(st.lists(edit, max_size=5), st.lists(question)), max_size=2))
    @example([([(0, ["f1()", "Leaf()"]), (1, ["f0()"])], ["u0", "u1", "Leaf.weigh"])])
    def holds(rounds):
        bodies = {n: ["Leaf()"] for n in range(FUNCTIONS)}
        for edits, questions in rounds:
            bodies |= edits
            warm.write("nodes.py", module(bodies))
            for target in dict.fromkeys(questions):
                fresh = make_sandbox(root=warm.root)
                assert ask(warm, target) == ask(fresh, target)
                fresh.close()

    holds()


def test_a_chain_past_the_depth_limit_gives_the_same_in_any_order(make_sandbox, tmp_path):
    links = {n: [f"f{n + 1}()"] for n in range(60)} | {60: ["Leaf()"]}
    rising = make_sandbox({"nodes.py": module(links)})
    falling = make_sandbox(root=shutil.copytree(rising.root, tmp_path / "copy"))
    targets = [f"u{n}" for n in links]

    answers = {target: ask(rising, target)["results"] for target in targets}

    assert answers == {target: ask(falling, target)["results"] for target in targets[::-1]}
    assert [answers[name][-1]["certainty"] for name in ("u55", "u0")] == ["exact", "possible"]
