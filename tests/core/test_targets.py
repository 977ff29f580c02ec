import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import KundunError, changes_since

CART = "class Cart:\n    def total(self):\n        return 1\n\n\ndef total():\n    return 2\n"
FILES = {
    "shop/cart.py": CART,
    "shop/tax.py": "def rate(): ...\n",
    ".env": "A=1",
    "Makefile": "all:\n",
}


@pytest.fixture
def shop(make_sandbox):
    return make_sandbox(FILES, git=True)


def locate(sandbox, target):
    with sandbox.project.scope():
        return [one.target for one in sandbox.project.index.locate(target)]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("total", ["shop/cart.py::Cart.total", "shop/cart.py::total"]),
        ("Cart.total", ["shop/cart.py::Cart.total"]),
        ("Cart::total()", ["shop/cart.py::Cart.total"]),
        ("cart.TOTAL", ["shop/cart.py::Cart.total"]),
        ("shop.tax.rate", ["shop/tax.py::rate"]),
        ("shop/cart.py::total", ["shop/cart.py::total"]),
        (".\\shop\\cart.py::Cart.total", ["shop/cart.py::Cart.total"]),
        ("shop/cart.py:3", ["shop/cart.py::Cart.total"]),
        ("shop/cart.py:4", ["shop/cart.py"]),
        ("{root}/shop/tax.py", ["shop/tax.py"]),
        ("tax.py", ["shop/tax.py"]),
        ("Makefile", ["Makefile"]),
    ],
)
def test_every_spelling_of_a_target(shop, target, expected):
    assert locate(shop, target.format(root=shop.root)) == expected


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("totl", "Did you mean `total`"),
        ("Kart.total", "Did you mean `Cart.total`"),
        ("shop/tax.py::rat", "Did you mean `rate`"),
        ("shop/taxx.py", "Did you mean `shop/tax.py`"),
        ("shop/tax.py:9", "no line 9"),
        (".env", "may hold secrets"),
        ("../secret.py", "outside the project"),
    ],
)
def test_an_unknown_target_says_why(shop, target, message):
    with pytest.raises(KundunError, match=message):
        locate(shop, target)


@given(
    st.lists(
        st.sampled_from(["::", ".", "/", "\\", ":", "1", "total", "shop", "%", "*", "x" * 300, " "])
    ).map("".join)
)
def test_any_target_is_found_or_refused_with_a_reason(shop, target):
    try:
        assert locate(shop, target)
    except KundunError as error:
        assert error.cause


def test_changes_are_known_by_line_and_definition(shop):
    shop.commit("first")
    shop.write(
        "shop/cart.py", CART.replace("return 1", "return 3").replace("return 2", "return 2  # why")
    )
    shop.git("rm", "-q", "shop/tax.py")
    shop.write("new.py", "def fresh(): ...\n")
    with shop.project.scope():
        changes = {change.path: change for change in changes_since(shop.project)}
        symbols = [
            (one.symbol.qualified_name, one.status) for c in changes.values() for one in c.symbols
        ]
        assert [number for number, _ in changes["shop/cart.py"].added_lines] == [3, 7]
        assert [change.path for change in changes_since(shop.project, staged=True)] == [
            "shop/tax.py"
        ]
        assert changes_since(shop.project, "--no-such-commit") is None
    assert symbols == [("Cart.total", "modified"), ("rate", "removed"), ("fresh", "added")]
