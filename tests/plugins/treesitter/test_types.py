import pytest

from kundun_treesitter import SELF, Types

TYPES = Types(
    noise={"const", "null", "mut"},
    unknown={"any"},
    wrappers={"Promise", "Optional"},
    unions={"Union"},
    collections={"List", "Map"},
    classes={"type"},
    keywords={"Self": SELF},
)


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("const shop::Cart &", "shop.Cart.<a>"),
        ("&'a mut Cart<'a, T>", "Cart.<a>"),
        ("?\\Shop\\Cart", "<root>.Shop.Cart.<a>"),
        ("Promise<Cart | Gift | null>", "Cart.<a>|Gift.<a>"),
        ("Union[Cart, Optional[Gift]]", "Cart.<a>|Gift.<a>"),
        ("Map<string, List<Cart>>", "Cart.<a>.<many>.<many>"),
        ("map[string][]*Cart", "Cart.<a>.<many>.<many>"),
        ("(*Cart, error)", "Cart.<a>"),
        ("type[Cart]", "Cart"),
        ("Self", SELF),
        ("(cart: Cart) => void", "?"),
        ("any", "?"),
        ("null", ""),
    ],
)
def test_a_type_is_read_from_its_text(text, expression):
    assert TYPES.value(text) == expression
