"""What comes first."""

import pytest

from kundun.api import Hit, SearchProvider, hookimpl
from kundun_contracts.code import CodeSearch

SHOP = {
    "shop/cart.py": "class Cart:\n    def total(self):\n        # add up the vouchers\n"
    "        return sum(self.lines)\n\n    def empty(self):\n"
    '        raise Gone(f"Cannot empty {self.name}: it was paid for already")\n',
    "shop/order.py": "class Order:\n    def total(self):\n        return 0\n\n\n"
    "def checkout(cart):\n    # a paid, empty Cart cannot be: Cart, Cart, already\n"
    "    return cart.total()\n",
    "tests/test_sums.py": "def test_vouchers_add_up():\n    assert vouchers\n",
    "docs/money.md": "# Vouchers\n\nHow vouchers add up.\n",
    "examples/small.py": "# vouchers add up\n",
}


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("how do vouchers add up", "shop/cart.py"),
        ("tests for adding up vouchers", "tests/test_sums.py"),
        ("where are vouchers tested?", "tests/test_sums.py"),
        ("test_vouchers_add_up", "tests/test_sums.py"),
        ("voucher tests", "tests/test_sums.py"),
        ("docs about vouchers", "docs/money.md"),
        ("an example of vouchers", "examples/small.py"),
        ("vouchers in money.md", "docs/money.md"),
    ],
)
def test_source_comes_first_unless_the_question_asks_otherwise(paths, query, first):
    assert paths(query, SHOP)[0] == first


@pytest.mark.parametrize(
    ("query", "symbol"),
    [
        ("Cart", "Cart"),
        ("Order.total", "Order.total"),
        ("Cart::total()", "Cart.total"),
        ("Gone: Cannot empty basket 7: it was paid for already", "Cart.empty"),
    ],
)
def test_a_definition_or_a_message_beats_mentions(search, query, symbol):
    assert search(query, SHOP)[0]["symbol"] == symbol


@pytest.mark.parametrize(
    "trace",
    [
        'Traceback (most recent call last):\n  File "/srv/shop/order.py", line 8, in go\n'
        '  File "/srv/shop/cart.py", line 4, in go\n  File "/lib/other/order.py", line 3, in x',
        "Error\n    at go (C:\\srv\\shop\\cart.py:4:11)\n    at /srv/shop/order.py:8:3",
        "#0 /srv/shop/cart.py(4): go()\n#1 /srv/shop/order.py(8): go()",
        "   at Go() in /srv/shop/cart.py:line 4\n   at Go() in /srv/shop/order.py:line 8",
        "\tat shop.Go(cart.py:4)\n\tat shop.Go(order.py:8)",
    ],
)
def test_a_stack_trace_leads_to_its_frames_innermost_first(search, trace):
    first, second, *_ = search(trace, SHOP)

    assert (first["symbol"], second["symbol"]) == ("Cart.total", "checkout")
    assert "4: return sum(self.lines)" in first["snippet"]


@pytest.mark.parametrize(
    "query",
    ["how does the cart find tests", "how are cart docs built", "TestCart", "cart example value"],
)
def test_the_mention_of_a_role_does_not_demote_source(search, query):
    (result, *_) = search(query, SHOP, explain=True, path="shop")

    assert result["signals"]["roleFactor"] == 1


def test_punctuation_as_typed_beats_the_same_words(paths):
    files = {"a.js": "// the user id, user id\n", "b.js": "show(user->id, and_much, more)\n"}

    assert paths("user->id", files) == ["b.js", "a.js"]


def test_a_file_named_for_the_subject_wins_a_tie(paths):
    files = dict.fromkeys(["a.py", "auth.py", "z.py"], "# authentication\n")

    assert paths("authentication", files)[0] == "auth.py"


def test_a_file_gives_two_hits_to_a_search_and_all_to_other_plugins(sandbox, search):
    many = "".join(f"def step{n}():\n    return heron\n\n" for n in range(5))

    assert len(search("heron", {"a.py": many})) == 2
    with sandbox.project.scope():
        passages = sandbox.project.service(CodeSearch).rank("heron", 10).passages
        found = [(passage.symbol.name, list(passage.matching_lines())) for passage in passages]
    assert found == [(f"step{n}", [3 * n + 2]) for n in range(5)]


def test_the_signals_add_up_to_the_score(search):
    for result in search("add up the vouchers in a Cart", SHOP, explain=True):
        factor = result["signals"].pop("roleFactor")
        assert sum(result["signals"].values()) * factor == pytest.approx(result["score"], abs=0.01)


def plugin_with(search):
    class Plugin:
        @hookimpl
        def kundun_search_providers(self):
            return [SearchProvider(name="guest", search=search, weight=5)]

    return {"guest": Plugin()}


def test_another_provider_is_fused_and_explained(make_sandbox):
    def search(project, query):
        return [Hit(project.index.file("b.py").id << 16, 7.0), Hit(999 << 16, 1.0)]

    sandbox = make_sandbox({"a.py": "heron\n", "b.py": "egret\n"}, plugins=plugin_with(search))

    first, second = sandbox.call("search_code", query="heron", explain=True)["results"]
    assert (first["relativePath"], first["signals"]["guest"]) == ("b.py", 5)
    assert second["relativePath"] == "a.py"


def test_a_failing_provider_costs_only_its_hits(make_sandbox):
    sandbox = make_sandbox({"a.py": "heron\n"}, plugins=plugin_with(lambda *_: 1 / 0))

    reply = sandbox.call("search_code", query="heron")

    assert reply["count"] == 1
    assert "The guest search is left out" in reply["notes"][0]


def test_text_is_searched_when_the_word_tables_fail(sandbox, paths):
    assert paths("heron", {"a.py": "heron\n"}) == ["a.py"]
    sandbox.project.stores.index_writer.db.execute("DROP TABLE search_names")

    assert paths("heron") == ["a.py"]


def test_a_constructor_is_not_named_by_the_fields_that_it_assigns(search):
    code = "class Cart:\n    def __init__(self):\n        self.voucher = None\n"
    (hit,) = search("voucher", {"cart.py": code}, explain=True)
    assert hit["symbol"] == "Cart.__init__"
    assert "text" in hit["signals"] and "name" not in hit["signals"]
