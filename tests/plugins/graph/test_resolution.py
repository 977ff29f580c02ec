"""Who calls what. The sources are Python, and each pack's own tests cover its language."""

CARTS = """
    class Cart:
        def total(self): ...
        def refill(self):
            return self
    class Invoice:
        def total(self): ...
    def open_cart() -> Cart: ...
    def new_cart():
        return Cart()
"""


def test_calls_follow_aliases_reexports_and_wildcards(project, callers):
    sandbox = project(
        {
            "src/shop/__init__.py": "from .tax import rate as tax_rate\nfrom .tax import *",
            "src/shop/tax.py": "def rate(): ...",
            "src/shop/fees.py": "def rate(): ...",
            "use.py": """
                import shop.tax, shop as s
                from shop import tax_rate as r, fees
                def dotted(): shop.tax.rate()
                def renamed_twice(): r()
                def wildcard(): s.rate()
                def namesake(): fees.rate()
            """,
        }
    )
    expected = dict.fromkeys(["dotted", "renamed_twice", "wildcard"], "exact")
    assert callers(sandbox, "src/shop/tax.py::rate") == expected


def test_a_receivers_type_comes_from_wherever_it_is_evident(project, callers):
    sandbox = project(
        {
            "carts.py": CARTS,
            "use.py": """
                from carts import *
                def annotated(x: "Cart | None"): x.total()
                def constructed(): x = Cart(); x.total()
                def declared_return(): open_cart().total()
                def inferred_return(): new_cart().refill().total()
                def element(xs: list[Cart]): [x.total() for x in xs]
                def mapped(xs: dict[str, Cart]):
                    for x in xs.values(): x.total()
                def other(x: Invoice): x.total()
                class Till:
                    def __init__(self): self.held = new_cart()
                    def new_cart(self): ...
                    @property
                    def current(self) -> Cart: ...
                    def attribute(self): self.held.total()
                    def accessor(self): self.current.total()
            """,
        }
    )
    assert callers(sandbox, "Cart.total") == dict.fromkeys(
        [
            *("annotated", "constructed", "declared_return", "inferred_return", "element"),
            *("mapped", "Till.attribute", "Till.accessor"),
        ],
        "exact",
    )


def test_an_assignment_replaces_a_type_and_one_in_a_branch_adds_to_it(project, callers):
    use = """
        from carts import *
        def replaced():
            x = Cart()
            x = Invoice()
            x.total()
        def branched(flag):
            x = Cart()
            if flag:
                x = Invoice()
            x.total()
    """
    assert callers(project({"carts.py": CARTS, "use.py": use}), "Cart.total") == {
        "branched": "likely"
    }


def test_locals_and_local_imports_shadow_a_definition(project, callers):
    source = """
        def render(): ...
        def parameter(render): render()
        def imported():
            from elsewhere import render
            render()
        def nested():
            def render(): ...
            render()
        def anonymous(): return lambda: render()
    """
    assert callers(project({"a.py": source}), "a.py::render") == {"anonymous": "exact"}


def test_a_call_through_a_base_likely_reaches_each_override(project, callers):
    source = """
        class Shape:
            def area(self): ...
            def describe(self): self.area()
        class Disc(Shape):
            def area(self): super().area()
        class Square(Shape):
            def area(self): ...
        def sibling(x: Square): x.area()
        def base_itself(): Shape().area()
    """
    sandbox = project({"a.py": source})
    assert callers(sandbox, "Disc.area") == {"Shape.describe": "likely"}
    assert set(callers(sandbox, "Shape.area")) == {"Shape.describe", "Disc.area", "base_itself"}


def test_an_unknown_receiver_is_likely_only_for_an_uncommon_name_that_one_type_has(
    project, callers
):
    use = """
        def unique(x): x.refill()
        def shared(x): x.total()
        def named_after_it(invoice): invoice.total()
        def common(x): x.append(1)
        def built_in(): "".refill()
        class Log:
            def append(self): ...
    """
    sandbox = project({"carts.py": CARTS, "use.py": use})
    assert callers(sandbox, "refill") == {"unique": "likely"}
    assert callers(sandbox, "Invoice.total") == {"named_after_it": "likely"}
    assert callers(sandbox, "Log.append") == {}
    assert callers(sandbox, "Cart.total", possible=True) == {"shared": "possible"}


def test_constructing_a_type_or_its_heir_calls_the_constructor(project, callers):
    source = """
        class Base:
            def __init__(self): ...
        class Heir(Base): ...
        class Own(Base):
            def __init__(self): ...
        def heir(): Heir()
        def own(): Own()
    """
    assert callers(project({"a.py": source}), "Base.__init__") == {"heir": "exact"}


def test_a_fixture_gives_a_test_parameter_its_type(project, callers):
    sandbox = project(
        {
            "carts.py": CARTS,
            "tests/conftest.py": "from carts import Cart\ndef thing():\n    yield Cart()",
            "tests/test_a.py": "def test_it(thing): thing.total()",
        }
    )
    assert callers(sandbox, "Cart.total") == {"test_it": "exact"}


def test_an_edit_to_one_file_changes_what_another_means(project, callers):
    use = "from carts import open_cart\ndef pay(): open_cart().total()"
    sandbox = project({"carts.py": CARTS, "use.py": use})
    assert callers(sandbox, "Cart.total") == {"pay": "exact"}
    sandbox.write(
        "carts.py", (sandbox.root / "carts.py").read_text("utf-8").replace("-> Cart", "-> Invoice")
    )
    assert callers(sandbox, "Cart.total") == {}


def test_cycles_and_long_chains_end(project, callers):
    heirs = "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(3000))
    aliases = "".join(f"v{n + 1} = v{n}\n" for n in range(3000))
    sandbox = project(
        {
            "a.py": "from b import x, B\nclass A(B): ...\ndef loop(): return loop()",
            "b.py": "from a import x, A, loop\nclass B(A): ...\n"
            "def f(): x.go(); B().go(); loop().go()",
            "c.py": f"class C0:\n    def go(self): ...\n{heirs}v0 = C0()\n{aliases}"
            f"def near(): C9().go()\ndef far(): C3000().go(); v3000.go(); v0{'.a()' * 3000}.go()",
        }
    )
    assert callers(sandbox, "C0.go")["near"] == "exact"
