"""What a rename changes. `§` marks where the name must change, and `«a|b»` any other change."""

import re
from textwrap import dedent

import pytest

CASES = {
    "shorthands of Rust structs": (
        "Cart.total",
        {
            "cart.rs": """
                struct Cart { §: u32 }
                fn make(total: u32) -> Cart { Cart { «total|amount: total» } }
                fn take(cart: Cart) -> u32 { let Cart { «total|amount: total» } = cart; total }
                impl Cart { fn new(total: u32) -> Self { Self { «total|amount: total» } } }
            """
        },
    ),
    "a global that functions assign": (
        "shop.py::total",
        {
            "shop.py": """
                § = 0
                § += 1
                def add(cart):
                    if cart:
                        global §
                        § = § + cart.total
                    pay(total=§)
                    return lambda total: total
                def other():
                    total = 1
                    return [total for _, total in total]
            """
        },
    ),
    "namesakes in one line": (
        "Cart.total",
        {
            "shop.py": """
                class Cart:
                    def §(self): return 1
                class Order:
                    def total(self): return 2
                def pay(cart: Cart, order: Order):
                    total = order.total() + cart.§()  # total
                    later = cart.§
                    return total, "total", later()
                def again(total: Cart):
                    return total.§()
                def held(cart: Cart):
                    total = cart.§
                    return total()
            """
        },
    ),
    "overrides and mixins": (
        "Gift.total",
        {
            "shop.py": """
                class Cart:
                    def §(self): return 1
                class Gift(Cart):
                    def §(self): return super().§()
                class Taxed:
                    def §(self): return super().§() * 2
                class Export(Taxed, Cart): pass
                class Order:
                    def total(self): return 2
            """
        },
    ),
    "a property and its setter": (
        "Cart.total",
        {
            "shop.py": """
                class Cart:
                    @property
                    def §(self): return 1
                    @§.setter
                    def §(self, total): pass
                Cart().§ = 2
            """
        },
    ),
    "imports, re-exports and import strings": (
        "shop/total.py::total",
        {
            "shop/total.py": "def §(): return 1\n",
            "shop/__init__.py": "from .total import §\n__all__ = ['§']\n",
            "pay.py": "from shop.total import § as sum_up\nsum_up()\n",
            "bill.py": "from shop import (\n    §,\n)\n§()\npatch('shop.total.§')\n",
        },
    ),
    "a variable that is assigned again": (
        "shop.py::total",
        {
            "shop.py": """
                § = 1
                if §:
                    § = 2
                def other():
                    total = 3
                    return total
            """
        },
    ),
    "a quoted annotation": (
        "shop.py::total",
        {"shop.py": "class §: pass\ndef pay(a: '§', b: Literal['total']) -> 'list[§]': 'total'\n"},
    ),
    "a template": (
        "Cart.total",
        {
            "shop.py": "class Cart:\n    def §(self): return 1\n",
            "templates/cart.html": "<b class='total'>{{ cart.§ }}</b> total\n{{ other.total }}\n",
        },
    ),
    "a value in a shorthand": (
        "cart.ts::total",
        {
            "cart.ts": "export function §() {}\nexport const api = { «total|total: amount» };\n",
            "index.ts": "export { §, api } from './cart';\nexport { § as sum } from './cart';\n",
            "pay.ts": "import { §, api, sum } from './index';\n§(); sum();\napi.total();\n",
        },
    ),
    "a key in a shorthand": (
        "Cart.total",
        {
            "cart.ts": """
                export interface Cart { §: number }
                export function pay(cart: Cart) {
                  const { «total|amount: total» } = cart;
                  return total + cart.§;
                }
                export function make(total: number): Cart {
                  return { «total|amount: total» };
                }
            """
        },
    ),
    "CommonJS": (
        "cart.js::total",
        {
            "cart.js": "function §() {}\nmodule.exports = { § };\nexports.§ = §;\n",
            "pay.js": "const { § } = require('./cart');\nconst c = require('./cart');\n§(c.§());\n",
        },
    ),
    "a parameter that declares a field": (
        "Cart.total",
        {
            "cart.ts": """
                export class Cart {
                  constructor(private §: number) {
                    console.log(§, this.§);
                  }
                  add(total: number) { return this.§ + total; }
                }
            """
        },
    ),
    "tags": (
        "Total",
        {
            "total.tsx": "export default function §() { return <i />; }\n",
            "page.tsx": "import § from './total';\nconst a = <§>\n  Total\n</§>;\n",
        },
    ),
    "an interface and its implementers": (
        "Cart.Total",
        {
            "go.mod": "module shop\n",
            "shop.go": """
                package shop
                type Priced interface { §() int }
                type Cart struct{}
                func (c *Cart) §() int { return 1 }
                type Gift struct{}
                func (g Gift) §() int { return 2 }
                type Log struct{}
                func (l Log) Total(a string) {}
                func Pay(p Priced, l Log) int { l.Total(""); return p.§() }
            """,
        },
    ),
    "an embedded struct": (
        "Total",
        {
            "shop.go": """
                package shop
                type § struct{ Cents int }
                type Cart struct{ *§ }
                func Pay(c Cart) Cart { return Cart{§: c.§} }
            """,
        },
    ),
    "a class with its constructors": (
        "a/Total.java::Total",
        {
            "a/Total.java": """
                package a;
                public class § {
                  public static int ONE = 1;
                  public §(String name) {}
                }
            """,
            "b/Gift.java": """
                package b;
                import a.§;
                import static a.§.ONE;
                class Gift extends § {
                  Gift() {
                    super("Total");
                    § other = new §("");
                  }
                }
            """,
        },
    ),
    "any letter case in PHP": (
        "Cart.total",
        {
            "cart.php": """
                <?php
                class Cart { function §() {} }
                function pay(Cart $cart) { $total = $cart->§(); return $total; }
            """
        },
    ),
}


def spelled(files, name, side):
    choose = lambda text: re.sub("«(.*?)»", lambda found: found[1].split("|")[side], text)  # noqa: E731
    return {
        path: choose(dedent(text).lstrip("\n")).replace("§", name) for path, text in files.items()
    }


@pytest.mark.parametrize(("target", "files"), CASES.values(), ids=CASES)
def test_exactly_the_marked_names_change_and_change_back(make_sandbox, saved, target, files):
    old, new = ("Total", "Amount") if "Total" in target else ("total", "amount")
    before, after = spelled(files, old, 0), spelled(files, new, 1)
    sandbox = make_sandbox(before)

    def texts():
        return {path: content.decode() for path, content in saved(sandbox).items()}

    sandbox.call("rename_symbol", target=target, newName=new)
    assert texts() == before
    sandbox.call("rename_symbol", target=target, newName=new, apply=True)
    assert texts() == after
    sandbox.call("rename_symbol", target=re.sub(f"{old}$", new, target), newName=old, apply=True)
    assert texts() == before


def test_one_overload_is_renamed_with_its_overrides(project):
    source = """
        class Cart {
          int total(int tax) { return 1; }
          int total() { return total(1) + total(); }
        }
        class Gift extends Cart { @Override int total(int tax) { return 2; } }
    """
    sandbox = project({"Cart.java": source})

    reply = sandbox.call("rename_symbol", target="Cart.java:2", newName="amount")

    assert [edit["after"] for edit in reply["edits"]] == [
        "int amount(int tax) { return 1; }",
        "int total() { return amount(1) + total(); }",
        "class Gift extends Cart { @Override int amount(int tax) { return 2; } }",
    ]


SHOP = """
    class Cart:
        def total(self): return 1
    class Order:
        def total(self): return 2
    def pay(cart: Cart, order: Order, thing):
        cart.total()
        order.total()
        thing.total()
        return "total"
"""


def test_what_is_left_alone_is_listed_with_the_reason(project):
    reply = project({"shop.py": SHOP}).call("rename_symbol", target="Cart.total", newName="amount")

    assert [(edit["line"], edit["after"]) for edit in reply["edits"]] == [
        (2, "def amount(self): return 1"),
        (6, "cart.amount()"),
    ]
    assert [(left["line"], left["reason"]) for left in reply["review"]] == [
        (8, "unsure"),
        (9, "text"),
        (4, "other"),
        (7, "other"),
    ]


def test_keys_of_no_known_type_and_unions_are_unsure(project):
    source = """
        interface Gift { netTotal: number }
        interface Cart { netTotal: number }
        type Priced = Gift | Cart;
        send({ netTotal: 1 });
        function pay(priced: Priced) { return priced.netTotal; }
        // netTotal
    """

    reply = project({"a.ts": source}).call("rename_symbol", target="Cart.netTotal", newName="net")

    assert [left["line"] for left in reply["review"] if left["reason"] == "unsure"] == [4, 5]


def test_pages_give_each_line_once(project):
    calls = "".join(f"total({number})  # {'x' * 100}\n# total\n" for number in range(200))
    sandbox, lines, offset = project({"shop.py": f"def total(n): pass\n{calls}"}), [], 0
    while offset is not None:
        reply = sandbox.tool(
            "rename_symbol", target="total", newName="amount", limit=10_000, offset=offset
        )
        assert "truncated" not in reply
        lines += [item["line"] for item in (*reply["edits"], *reply["review"])]
        offset = reply.get("nextOffset")

    assert sorted(lines) == list(range(1, 402))


def test_the_command_shows_a_diff_and_the_file_to_rename(project):
    done = project({"Cart.java": "public class Cart {}\n"}).run("rename", "Cart", "Basket")

    assert "1: - public class Cart {}\n1: + public class Basket {}" in done.stdout
    assert "Cart.java must be renamed too, to Basket.java" in done.stderr


@pytest.mark.parametrize(
    ("about", "target", "now"),
    [
        ("Cart.total", "Cart.total", "Cart.amount"),
        ("Cart.total", "Cart", "amount.total"),
        ("Cart.lines", "Cart.lines", "Cart.amount"),
    ],
)
def test_a_memory_follows(project, about, target, now):
    source = """
        class Cart:
            lines = 0
            count = 0
            def total(self): return Cart.lines + self.total()
    """
    sandbox = project({"shop.py": source})
    memory = sandbox.call("add_memory", type="decision", title="Cents", content="x", about=[about])

    sandbox.call("rename_symbol", target=target, newName="amount", apply=True)

    (anchor,) = sandbox.call("show_memory", id=memory["id"])["memory"]["anchors"]
    assert (anchor["symbol"], anchor["status"]) == (now, "moved")
