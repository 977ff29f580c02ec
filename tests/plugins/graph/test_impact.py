import pytest

from kundun.api import KundunError

FILES = {
    "shop/tax.py": "def rate():\n    return 1\ndef unrelated(): ...",
    "shop/cart.py": """
        from shop.tax import rate
        class Cart:
            def total(self): return rate()
            def pay(self): return self.total() + self.pay()
    """,
    "shop/web.py": "from shop.cart import Cart\ndef checkout(): Cart().pay()",
    "tests/test_direct.py": "from shop.tax import rate\ndef test_rate(): rate()",
    "tests/test_far.py": "from shop.web import checkout\ndef test_flow(): checkout()",
    "tests/test_other.py": "def test_nothing(): ...",
    "tests/helpers.py": "from shop.tax import rate\ndef make(): rate()",
}


@pytest.fixture
def committed(project):
    sandbox = project(FILES, git=True)
    sandbox.commit("Start")
    return sandbox


def dangling(sandbox, **options):
    results = sandbox.call("check_changes", **options)["danglingReferences"]
    return {(row["relativePath"], row["kind"], row["target"]) for row in results}


def test_callers_come_by_distance_up_to_the_depth(project):
    reply = project(FILES).call("analyze_impact", target="rate", depth=2)
    found = [(caller["symbol"], caller["distance"]) for caller in reply["callers"]]
    assert found == [("Cart.total", 1), ("Cart.pay", 2), ("make", 1), ("test_rate", 1)]
    assert "shop/web.py" not in reply["files"]


def test_callers_come_a_page_at_a_time(project):
    sandbox = project(FILES)
    whole = sandbox.call("analyze_impact", target="rate")["callers"]

    first = sandbox.call("analyze_impact", target="rate", limit=2)
    rest = sandbox.call("analyze_impact", target="rate", offset=first["nextOffset"])

    assert first["callers"] + rest["callers"] == whole
    assert first["total"] == len(whole)
    assert "nextOffset" not in rest


def test_tests_are_ranked_with_reasons_and_a_command(project):
    reply = project(FILES).call("analyze_impact", target="rate", depth=1)
    assert [test["relativePath"] for test in reply["tests"]] == [
        "tests/test_direct.py",
        "tests/test_far.py",
    ]
    assert reply["tests"][0]["reason"] == "test_rate calls rate"
    assert reply["testCommand"] == "python -m pytest tests/test_direct.py tests/test_far.py"


def test_a_method_that_only_a_framework_calls_leads_to_tests_of_its_type(project):
    sandbox = project(
        {
            "app.py": "class App:\n    def __call__(self): ...",
            "tests/conftest.py": "from app import App\ndef site():\n    return App()",
            "tests/test_pages.py": "def test_home(site): site.get('/')",
        }
    )
    reply = sandbox.call("analyze_impact", target="App.__call__")
    assert reply["callers"] == []
    assert [test["relativePath"] for test in reply["tests"]] == ["tests/test_pages.py"]


def test_without_a_target_the_changed_definitions_count(committed):
    assert "Nothing has changed" in committed.call("analyze_impact")["notes"][0]
    committed.write("shop/tax.py", "def rate():\n    return 2\n# a comment\ndef unrelated(): ...")
    reply = committed.call("analyze_impact")
    assert reply["changed"] == ["shop/tax.py::rate"]
    assert reply["callers"][0]["symbol"] == "Cart.total"


def test_the_callers_of_a_removed_definition_are_affected(committed):
    committed.write("shop/tax.py", "def unrelated(): ...")
    reply = committed.call("analyze_impact")
    assert {"Cart.total", "checkout"} <= {caller["symbol"] for caller in reply["callers"]}
    assert reply["tests"][0]["relativePath"] == "tests/test_direct.py"


def test_without_a_repository_a_target_is_asked_for(project):
    with pytest.raises(KundunError, match="Name a target"):
        project(FILES).call("analyze_impact")


def test_a_renamed_method_leaves_its_callers_dangling(committed):
    source = (committed.root / "shop/cart.py").read_text("utf-8")
    committed.write("shop/cart.py", source.replace("pay(", "settle("))
    assert dangling(committed) == {("shop/web.py", "call", "shop/cart.py::Cart.pay")}
    assert dangling(committed, staged=True) == set()


def test_a_moved_file_leaves_its_importers_dangling(committed):
    committed.git("mv", "shop/web.py", "shop/site.py")
    gone = "shop/web.py::checkout"
    expected = {("tests/test_far.py", "import", gone), ("tests/test_far.py", "call", gone)}
    assert dangling(committed, staged=True) == expected


def test_a_definition_that_is_still_passed_on_leaves_nothing_dangling(committed):
    committed.write("shop/rates.py", "def rate():\n    return 1")
    committed.write("shop/tax.py", "from shop.rates import rate")
    committed.write("other.py", "from library import unrelated\nunrelated()")
    assert dangling(committed) == set()
