import pytest

from kundun.api import NotFound

SHOP = {
    "shop/base.py": "class Base: ...\ndef helper(): ...",
    "shop/cart.py": """
        from shop.base import Base, helper
        class Cart(Base):
            def pay(self, gateway) -> Base:
                helper()
                gateway.charge()
    """,
}


def test_each_kind_of_reference_is_listed_at_the_line_of_its_name(project):
    reply = project(SHOP).call("find_references", target="Base")
    found = [(row["line"], row["kind"], row["symbol"]) for row in reply["results"]]
    assert found == [(1, "import", None), (2, "inherit", "Cart"), (3, "use", "Cart.pay")]


def test_a_file_is_referred_to_by_its_importers_and_users(project):
    sandbox = project(SHOP | {"main.py": "from shop import base"})
    reply = sandbox.call("find_references", target="shop/base.py", kind="import")
    assert {row["relativePath"] for row in reply["results"]} == {"main.py", "shop/cart.py"}


def test_outgoing_references_name_their_targets(project):
    reply = project(SHOP).call("find_references", target="Cart.pay", outgoing=True)
    targets = [row["target"] for row in reply["results"]]
    assert targets == ["shop/base.py::Base", "shop/base.py::helper"]


def test_an_empty_answer_says_what_was_not_resolved(project):
    sandbox = project({"a.py": "class A:\n    def get(self): ...\ndef f(x): x.get()"})
    incoming = sandbox.call("find_references", target="A.get")
    assert (incoming["total"], incoming["possible"]) == (0, 1)
    assert "possible" in incoming["notes"][0]
    assert "get" in sandbox.call("find_references", target="f", outgoing=True)["notes"][0]


def test_thousands_of_uses_are_paged_within_the_reply_limit(project):
    sandbox = project({"a.py": "def hot(): ...\n" + "hot()\n" * 1500})
    lines, offset = [], 0
    while offset is not None:
        reply = sandbox.tool("find_references", target="hot", limit=10_000, offset=offset)
        lines += [row["line"] for row in reply["results"]]
        offset = reply.get("nextOffset")
    assert lines == list(range(2, 1502))


def test_an_unknown_target_offers_a_near_name(project):
    with pytest.raises(NotFound, match="helper"):
        project(SHOP).call("find_references", target="helpr")


def test_a_name_of_many_definitions_has_the_references_of_each(project):
    kinds = ["Base", "Sub(Base)", "Cat", "Dog", "Hen"]
    types = "".join(f"class {kind}:\n    def feed(self): ...\n" for kind in kinds)
    sandbox = project(
        {
            "kinds.py": f"{types}class Bag:\n    feed = 1\n",
            "base.py": "from kinds import Base\ndef use(pet: Base):\n    pet.feed()\n",
            "hen.py": "from kinds import Hen\ndef use():\n    Hen().feed()\n",
            "any.py": "def use(x):\n    x.feed()\n",
        }
    )

    def uses(target):
        rows = sandbox.call("find_references", target=target, possible=True)["results"]
        return {row["relativePath"]: row["certainty"] for row in rows}

    assert uses("feed") == {"base.py": "exact", "hen.py": "exact", "any.py": "possible"}
    assert uses("Sub.feed") == {"base.py": "likely", "any.py": "possible"}
    assert uses("Cat.feed") == {"any.py": "possible"}


def test_an_outgoing_list_says_that_it_left_definitions_out(project, monkeypatch):
    sandbox = project({f"m{n}.py": "def a(): ...\ndef run(): a()\n" for n in range(3)})
    monkeypatch.setattr("kundun_graph.references.MAX_TARGETS", 2)
    reply = sandbox.call("find_references", target="run", outgoing=True)
    assert reply["total"] == 2 and "Of 3 definitions" in reply["notes"][0]
