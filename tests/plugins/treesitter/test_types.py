import pytest
from hypothesis import given, strategies

from kundun_treesitter import SELF, Types

TYPES = Types(
    noise={"const", "null", "mut"},
    unknown={"any"},
    wrappers={"Promise", "Optional"},
    unions={"Union"},
    collections={"List"},
    maps={"Map"},
    tuples={"[", "Pair"},
    functions={"Func", "func"},
    procedures={"Action"},
    classes={"type"},
    keywords={"Self": SELF},
)


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("const shop::Cart &", "shop.Cart.<a>"),
        ("&'a mut Cart<'a>", "Cart.<a>"),
        ("?\\Shop\\Cart", "<root>.Shop.Cart.<a>"),
        ("Promise<Cart | Gift | null>", "Cart.<a>|Gift.<a>"),
        ("Union[Cart, Optional[Gift]]", "Cart.<a>|Gift.<a>"),
        ("Map<string, List<Cart>>", "Cart.<a>.<many>.<map:string·<a>>"),
        ("map[shop.Id][]*Cart", "Cart.<a>.<many>.<map:shop·Id·<a>>"),
        ("[Id: Cart]", "Cart.<a>.<map:Id·<a>>"),
        ("{ [id: string]: Cart }", "Cart.<a>.<map:?>"),
        ("[SIZE]Cart", "Cart.<a>.<many>"),
        ("&[Cart; 3]", "Cart.<a>.<many>"),
        ("Box<Cart | Gift, Box<Id>>", "Box.<of:Cart·<a>¦Gift·<a>,Box·<of:Id·<a>>·<a>>.<a>"),
        ("Box<Cart>::Lid", "Box.Lid.<a>"),
        ("List<Cart>::iterator", "Cart.<a>.<many>.<each>"),
        ("[Cart, Gift]", "!.<tuple:Cart·<a>,Gift·<a>>"),
        ("struct {\n in *Cart // a, b\n ok any\n}", "!.<tuple:in=Cart·<a>,ok=?>"),
        ("Func<Cart, Gift>", "Gift.<a>.<fn:Cart·<a>>"),
        ("func(c *Cart) Gift", "Gift.<a>.<fn:Cart·<a>>"),
        ("Action<Cart>", "?.<fn:Cart·<a>>"),
        ("(*Cart, error)", "Cart.<a>"),
        ("type[Cart]", "Cart"),
        ("Self", SELF),
        ("(cart: Cart) => null", "?.<fn:Cart·<a>>"),
        ("any", "?"),
        ("null", ""),
    ],
)
def test_a_type_is_read_from_its_text(text, expression):
    assert TYPES.value(text) == expression


@given(
    strategies.lists(strategies.sampled_from([*"<>[](){},|:;\n", "=>", "::", "Map", "map", " A"]))
)
def test_any_text_gives_an_expression_that_splits_at_its_dots(marks):
    for step in TYPES.value("".join(marks)).replace("|", ".").split("."):
        assert step.count("<") == step.count(">")
