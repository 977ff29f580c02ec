"""An anchor says truthfully whether its code is as it was."""

import pytest

from kundun.api import CodeContext, KundunError, Languages, Span
from kundun_memory.anchors.matching import Code

TOTAL = """\
    def total(self):
        amount = sum(line.price for line in self.lines)
        return amount - self.discount
"""
EMPTY = "    def is_empty(self):\n        return not self.lines\n"
CART = f"class Cart:\n{TOTAL}\n{EMPTY}"
WITHOUT_TOTAL = f"class Cart:\n{EMPTY}"
HOME = ("cart.py", "Cart.total")


def apply(notes, edits):
    for name, text in edits.items():
        if text is None:
            (notes.root / name).unlink()
        else:
            notes.write(name, text)


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"cart.py": "import os\n\n" + CART.replace("not self", "self")}, (*HOME, "current")),
        (
            {"cart.py": CART.replace("        return a", "\n        # net\n        return  a")},
            (*HOME, "current"),
        ),
        ({"cart.py": CART.replace("\n", "\r\n")}, (*HOME, "current")),
        ({"cart.py": CART.replace(" - ", " + ")}, (*HOME, "changed")),
        ({"cart.py": CART.replace("total", "due")}, ("cart.py", "Cart.due", "moved")),
        ({"cart.py": CART.replace("total", "amount")}, ("cart.py", "Cart.amount", "moved")),
        ({"cart.py": CART.replace("Cart", "Basket")}, ("cart.py", "Basket.total", "moved")),
        (
            {"cart.py": CART.replace("Cart", "Bag").replace(" - ", " + ")},
            ("cart.py", "Bag.total", "changed"),
        ),
        ({"cart.py": None, "shop/c.py": CART}, ("shop/c.py", "Cart.total", "moved")),
        ({"cart.py": None, "c.py": CART.replace(" - ", " + ")}, ("c.py", "Cart.total", "changed")),
        ({"cart.py": None, "c.py": CART.replace("total", "due")}, ("c.py", "Cart.due", "moved")),
        (
            {"cart.py": CART.replace("amount - self.discount", "(\n  amount - self.discount\n)")},
            (*HOME, "current"),
        ),
        (
            {"cart.py": None, "c.py": CART.replace("total", "due").replace("discount", "rebate")},
            ("c.py", "Cart.due", "changed"),
        ),
        ({"cart.py": WITHOUT_TOTAL}, (*HOME, "missing")),
        ({"cart.py": None, "a.py": CART, "b.py": CART}, (*HOME, "missing")),
        (
            {"cart.py": None, "c.py": "class Cart:\n    def total(x):\n        pass\n"},
            (*HOME, "missing"),
        ),
    ],
)
def test_a_definition_is_followed(make_notebook, edits, expected):
    notes = make_notebook({"cart.py": CART})
    memory = notes.add(about="Cart.total")
    apply(notes, edits)
    assert notes.anchors(memory) == [expected]
    assert notes.show(memory).get("stale", False) == (expected[2] in ("changed", "missing"))


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"cart.py": "# Carts.\n" + CART}, ("cart.py", "current")),
        ({"cart.py": WITHOUT_TOTAL}, ("cart.py", "changed")),
        ({"cart.py": None, "shop/basket.py": CART}, ("shop/basket.py", "moved")),
        ({"cart.py": None, "shop/cart.py": CART + "X = 1\n"}, ("shop/cart.py", "changed")),
        ({"cart.py": None}, ("cart.py", "missing")),
    ],
)
def test_a_file_is_followed(make_notebook, edits, expected):
    notes = make_notebook({"cart.py": CART})
    memory = notes.add(about="cart.py")
    apply(notes, edits)
    assert notes.anchors(memory) == [(expected[0], None, expected[1])]


def test_a_method_that_names_its_type_follows_the_types_rename(make_notebook):
    code = (
        "package a\n\ntype Cart struct{ n int }\n\nfunc (c *Cart) Size() int { return c.n * 2 }\n"
    )
    notes = make_notebook({"a.go": code})
    memory = notes.add(about="Cart.Size")
    notes.write("a.go", code.replace("Cart", "Basket"))
    assert notes.anchors(memory) == [("a.go", "Basket.Size", "moved")]


def test_a_deletion_is_no_move_to_an_old_copy_in_another_folder(make_notebook):
    copy = f"class Order:\n{TOTAL.replace('total', 'due')}"
    notes = make_notebook({"cart.py": CART, "orders/order.py": copy})
    memory = notes.add(about="Cart.total")
    apply(notes, {"cart.py": WITHOUT_TOTAL, "orders/order.py": f"{copy}\nLIMIT = 1\n"})
    assert notes.anchors(memory) == [(*HOME, "missing")]


def test_a_lookalike_that_was_always_there_is_no_move(make_notebook):
    twin = f"class Order:\n{TOTAL}"
    notes = make_notebook({"cart.py": f"{CART}\n{twin}", "old/cart.py": CART})
    memory = notes.add(about="cart.py::Cart.total")
    apply(notes, {"cart.py": f"{WITHOUT_TOTAL}\n{twin}", "old/cart.py": CART + "# edited\n"})
    assert notes.anchors(memory) == [(*HOME, "missing")]


def test_similar_code_is_followed_only_if_it_is_new_and_the_only_match(make_notebook):
    gross, net = (TOTAL.replace("total", name).replace("discount", name) for name in ("vat", "tip"))
    notes = make_notebook({"cart.py": CART + gross})
    memory = notes.add(about="Cart.total")
    notes.write("cart.py", WITHOUT_TOTAL + gross)
    assert notes.anchors(memory) == [(*HOME, "missing")]
    notes.write("cart.py", WITHOUT_TOTAL + gross + net + net.replace("tip", "fee"))
    assert notes.anchors(memory) == [(*HOME, "missing")]
    notes.write("cart.py", WITHOUT_TOTAL + gross + net)
    assert notes.anchors(memory) == [("cart.py", "Cart.tip", "changed")]


def test_a_function_and_the_one_nested_in_it_are_no_tie(make_notebook):
    code = "def make(op):\n" + TOTAL + TOTAL.split("\n", 1)[1] + "    return total\n"
    notes = make_notebook({"cart.py": code})
    memory = notes.add(about="make")
    notes.write("cart.py", code.replace("make", "build").replace("price", "cost", 1))
    assert notes.anchors(memory) == [("cart.py", "build", "changed")]


def test_an_anchor_without_a_canonical_fingerprint_holds_and_gets_one(make_notebook):
    notes = make_notebook({"cart.py": CART})
    memory = notes.add(about="Cart.total")
    notes.project.knowledge.db.execute("UPDATE memory_anchors SET canonical = NULL")
    notes.write("cart.py", CART.replace(" - ", "  -  "))
    assert notes.anchors(memory) == [(*HOME, "current")]
    notes.update(memory, confirm=True)
    notes.write("cart.py", CART.replace("self.discount", "(self.discount)"))
    assert notes.anchors(memory) == [(*HOME, "current")]


def test_code_that_moved_and_was_edited_later_is_changed(make_notebook):
    notes = make_notebook({"cart.py": CART})
    memory = notes.add(about="Cart.total")
    notes.write("cart.py", CART.replace("total", "due"))
    assert notes.show(memory)["anchors"][0]["was"] == "cart.py::Cart.total"
    notes.write("cart.py", CART.replace("total", "due").replace(" - ", " + "))
    assert notes.anchors(memory) == [("cart.py", "Cart.due", "changed")]


def test_missing_code_is_found_when_it_turns_up(make_notebook):
    notes = make_notebook({"cart.py": CART})
    memory = notes.add(about="Cart.total")
    notes.write("cart.py", WITHOUT_TOTAL)
    assert notes.anchors(memory) == [(*HOME, "missing")]
    notes.write("pricing.py", f"class Pricing:\n{TOTAL}")
    assert notes.anchors(memory) == [("pricing.py", "Pricing.total", "moved")]


def test_status_follows_the_branch_and_the_worktree(make_notebook, tmp_path):
    notes = make_notebook({"cart.py": CART}, git=True)
    notes.commit("first")
    memory = notes.add(about="Cart.total")
    notes.git("switch", "-qc", "side")
    notes.write("cart.py", CART.replace(" - ", " + "))
    notes.commit("second")
    assert notes.anchors(memory) == [(*HOME, "changed")]
    notes.git("switch", "-q", "main")
    notes.git("worktree", "add", "-q", str(tmp_path / "side"), "side")
    assert make_notebook(root=tmp_path / "side").anchors(memory) == [(*HOME, "changed")]
    assert notes.anchors(memory) == [(*HOME, "current")]


def test_review_shows_the_change_until_it_is_confirmed(make_notebook):
    notes = make_notebook({"cart.py": CART})
    confirmed, rewritten, retagged = (notes.add(title, about="Cart.total") for title in "abc")
    notes.write("cart.py", CART.replace(" - ", " + "))
    notes.update(confirmed, confirm=True)
    notes.update(rewritten, content="The discount is negative now.")
    notes.update(retagged, tags=["money"], action="promote")
    (stale,) = notes.call("review_memories")["memories"]
    assert stale["id"] == retagged
    assert stale["anchors"][0]["diff"].splitlines()[-2:] == [
        "-        return amount - self.discount",
        "+        return amount + self.discount",
    ]


def test_confirming_drops_an_anchor_whose_code_is_gone(make_notebook):
    notes = make_notebook({"cart.py": CART})
    memory = notes.add(about=["Cart.total", "deprecates:is_empty"])
    notes.write("cart.py", WITHOUT_TOTAL)
    assert "Cart.total" in notes.update(memory, confirm=True)["notes"][0]
    (kept,) = notes.show(memory)["anchors"]
    assert (kept["symbol"], kept["relation"]) == ("Cart.is_empty", "deprecates")


@pytest.mark.parametrize(
    ("content", "symbols"),
    [
        ("`total` rounds down.", ["Cart.total"]),
        ("Call Cart.total, then is_empty().", ["Cart.total", "Cart.is_empty"]),
        ("See cart.py.", [None]),
        ("`total` in cart.py", ["Cart.total"]),
        ("The total of a cart is `TOTAL`.", []),
        ("`save` is in two files.", []),
        ("https://example.com/cart.py\n```\nCart.total()\n```", []),
    ],
)
def test_unambiguous_names_in_the_text_are_anchored(make_notebook, content, symbols):
    saves = "def save():\n    pass\n"
    notes = make_notebook({"cart.py": CART, "a.py": saves, "b.py": saves})
    assert [symbol for _, symbol, _ in notes.anchors(notes.add(content=content))] == symbols


def test_an_inferred_anchor_lasts_as_long_as_its_mention(make_notebook):
    notes = make_notebook({"cart.py": CART})
    memory = notes.add(content="`total` rounds down.")
    notes.write("cart.py", CART.replace("total", "due"))
    notes.update(memory, confirm=True)
    assert notes.anchors(memory) == [("cart.py", "Cart.due", "current")]
    notes.update(memory, content="Nothing rounds.")
    assert notes.anchors(memory) == []


def test_an_unknown_target_saves_nothing(make_notebook):
    notes = make_notebook({"cart.py": CART})
    with pytest.raises(KundunError, match="total"):
        notes.add(about="Cart.totl")
    assert notes.listed() == []
    assert len(notes.anchors(notes.add(about=["Cart.totl", "Cart"], skip_unknown=True))) == 1


def related(notes, path, symbol):
    answer = notes.ask(CodeContext([Span(path, symbol, 1, 1)]))
    return [memory["id"] for memory in answer["relatedMemories"]]


def test_memories_arrive_with_their_code_warnings_first(make_notebook):
    notes = make_notebook({"cart.py": CART})
    plain = notes.add("plain", about="Cart.total", importance=90)
    failed = notes.add("failed", about="Cart.total", outcome="failed", importance=10)
    on_class = notes.add("class", about="Cart")
    assert related(notes, *HOME) == [failed, plain, on_class]
    assert related(notes, "cart.py", "Cart.is_empty") == [on_class]
    apply(notes, {"cart.py": None, "basket.py": CART})
    assert related(notes, "basket.py", None) == [failed, plain, on_class]


def test_plain_memories_start_no_scan(make_notebook):
    notes = make_notebook({"cart.py": CART})
    notes.add("Deploys", "They happen on Tuesdays, e.g. at 9.30 and/or later.")
    assert notes.found("deploys") == notes.listed()
    assert not (notes.root / ".kundun/cache/index.sqlite").exists()


def test_reading_parses_only_what_changed_and_only_once(make_notebook, monkeypatch):
    notes = make_notebook({"cart.py": CART, "other.py": "def other():\n    return 1\n"})
    for target in ("Cart.total", "is_empty", "other"):
        notes.add(target, about=target)
    notes.write("cart.py", CART.replace(" - ", " + "))
    parsed, tokens = [], Languages.tokens
    monkeypatch.setattr(Languages, "tokens", lambda *a: parsed.append(a[3].name) or tokens(*a))
    assert len(notes.listed()) == len(make_notebook(root=notes.root).listed()) == 3
    assert parsed == ["total"]


@pytest.mark.parametrize("about", [None, "Cart.total"])
@pytest.mark.parametrize("edit", [{"title": "Sums"}, {"rationale": "See `Cart.total`."}])
def test_rewording_leaves_a_memory_stale(make_notebook, about, edit):
    notes = make_notebook({"cart.py": CART})
    memory = notes.add("How `Cart.total` adds", about=about)
    notes.write("cart.py", CART.replace(" - ", " + "))
    notes.update(memory, **edit)
    assert notes.anchors(memory) == [(*HOME, "changed")]


def test_a_minified_file_is_not_searched_for_lookalikes(make_sandbox, monkeypatch):
    bundle = "".join(f"function f{n}(delay){{return delay+{n}}}" for n in range(100))
    sandbox = make_sandbox({"a.js": "function wait(delay) { return delay }\n", "b.js": bundle})
    read, source = set(), Code._source
    monkeypatch.setattr(Code, "_source", lambda *args: read.add(args[1].file.path) or source(*args))
    sandbox.call("add_memory", type="risk", title="Waits", content="Long.", about="a.js::wait")
    assert read == {"a.js"}


def test_a_method_with_a_common_name_is_followed_to_another_file(make_sandbox, monkeypatch):
    monkeypatch.setattr("kundun_memory.anchors.matching.MAX_NAMESAKES", 2)
    text = "class {}:\n    def __init__(self):\n        self.{} = load()\n"
    files = {f"{name}/m.py": text.format(name.title(), name) for name in ("cart", "tax", "fee")}
    sandbox = make_sandbox(files)
    sandbox.call("add_memory", type="risk", title="Slow", content="Loads.", about="Cart.__init__")
    (sandbox.root / "cart/m.py").rename(sandbox.root / "basket.py")
    [anchor] = sandbox.call("show_memory", id=1)["memory"]["anchors"]
    assert (anchor["relativePath"], anchor["status"]) == ("basket.py", "moved")


def test_an_anchor_on_a_minified_line_is_compared_with_none_of_its_neighbours(
    make_sandbox, monkeypatch
):
    bundle = "".join(f"function f{n}(delay){{return delay+{n}}}" for n in range(100))
    sandbox = make_sandbox({"b.js": "var short;\n" * 500 + bundle})
    read, source = set(), Code._source
    monkeypatch.setattr(Code, "_source", lambda *args: read.add(args[1].target) or source(*args))
    sandbox.call("add_memory", type="risk", title="Waits", content="Long.", about="b.js::f7")
    assert read == {"b.js::f7", "b.js::short"}
