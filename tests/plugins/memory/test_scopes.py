"""Memories about folders, patterns and all of a user's projects."""

import shutil

import pytest

from kundun.api import KundunError, user_folder

pytestmark = pytest.mark.usefixtures("own_user_store")
FILES = {
    "billing/fees.py": "def fee():\n    return 30\n",
    "billing/rates.py": "RATE = 40\n",
    "web/billing/cart.html": "<p>Cart</p>\n",
    "app/[id]/page.js": "export function Page() {}\n",
}


def arriving(notes, target):
    return [memory["id"] for memory in notes.call("read_symbol", target=target)["relatedMemories"]]


@pytest.mark.parametrize(
    ("about", "covered"),
    [
        ("billing/", ["billing/fees.py", "billing/rates.py"]),
        (".\\billing", ["billing/fees.py", "billing/rates.py"]),
        ("*.html", ["web/billing/cart.html"]),
        ("billing/f*.py", ["billing/fees.py"]),
        ("**/billing/", ["billing/fees.py", "billing/rates.py", "web/billing/cart.html"]),
        ("app/[id]/", ["app/[id]/page.js"]),
        ("./", list(FILES)),
    ],
)
def test_a_scope_arrives_with_the_code_inside_and_survives_an_export(make_notebook, about, covered):
    source, notes = make_notebook(FILES), make_notebook(FILES)
    memory = source.add(about=about)
    notes.call("import_knowledge", folder=source.call("export_knowledge")["folder"])
    assert [path for path in FILES if arriving(notes, path) == [memory]] == covered
    assert notes.listed(path=covered[0]) == [memory]


def test_a_folder_is_followed_and_is_stale_only_once_it_is_gone(make_notebook):
    notes = make_notebook(FILES)
    memory = notes.add(about="billing/")
    notes.write("billing/tax.py", "def vat():\n    return 5\n")
    assert arriving(notes, "vat") == [memory] and notes.listed(stale=True) == []
    (notes.root / "billing").rename(notes.root / "payments")
    assert notes.anchors(memory) == [("payments/**", None, "moved")]
    assert arriving(notes, "vat") == [memory]
    notes.update(memory, confirm=True)
    shutil.rmtree(notes.root / "payments")
    assert notes.anchors(memory) == [("payments/**", None, "missing")]


def test_a_mistyped_scope_is_pointed_out(make_notebook):
    notes = make_notebook(FILES)
    with pytest.raises(KundunError, match="biling"):
        notes.add(about="biling/")
    reply = notes.call("add_memory", type="risk", title="t", content="c", about="*.htm")
    assert "No file matches" in reply["notes"][0]


def test_only_a_convention_outlasts_edits_to_its_file(make_notebook):
    notes = make_notebook(FILES)
    convention = notes.add(type="convention", about="fees.py")
    decision = notes.add(about="fees.py")
    notes.write("billing/fees.py", "def fee():\n    return 45\n")
    assert notes.listed(stale=True) == [decision]
    assert notes.anchors(convention) == [("billing/fees.py", None, "current")]


def test_a_rule_about_a_scope_holds_only_there(make_notebook):
    notes = make_notebook(FILES, git=True)
    notes.add(about="billing/", forbid="float")
    for folder in ("billing", "web"):
        notes.write(f"{folder}/new.py", "x = float(1)\n")
    violations = notes.call("check_changes")["violations"]
    assert [violation["relativePath"] for violation in violations] == ["billing/new.py"]


def test_the_users_memories_are_in_every_project_and_in_no_export(make_notebook):
    first, second = make_notebook(FILES), make_notebook(FILES)
    mine = first.add("Table-driven tests", "Like `fee`.", scope="user", about="*.py", importance=60)
    local = second.add("Table names are plural")
    assert second.listed() == second.found("table tests") == [mine, local]
    assert second.found("plural table") == [local, mine]
    assert (second.listed(scope="user"), second.listed(scope="project")) == ([mine], [local])
    assert second.listed(limit=1, offset=1) == [local]
    assert arriving(second, "fee") == [mine]
    second.update(mine, content="Always.")
    assert (first.show(mine)["content"], first.show(mine)["scope"]) == ("Always.", "user")
    assert first.call("export_knowledge")["memories"] == 0
    second.call("delete_memory", id=mine, purge=True)
    assert first.listed() == [] and first.add(scope="user") == mine + 1


@pytest.mark.parametrize("fields", [{"team": True}, {"about": "fee"}])
def test_a_users_memory_cannot_belong_to_one_project(make_notebook, fields):
    with pytest.raises(KundunError, match="project"):
        make_notebook(FILES).add(scope="user", **fields)


def test_a_search_can_cover_the_projects_that_are_served_and_no_others(make_notebook):
    notes, served, private = (make_notebook() for _ in range(3))
    for notebook, title in ((notes, "Queue"), (served, "Queue retries"), (private, "Queue keys")):
        notebook.add(title)
    notes.host.served_roots = [served.root, notes.root]
    found = notes.tool("search_memory", query="queue retries", all_projects=True)["memories"]
    assert [(memory["title"], memory.get("rootPath")) for memory in found] == [
        ("Queue retries", str(served.root)),
        ("Queue", None),
    ]


def test_ids_stay_apart_when_memories_change_stores(make_notebook):
    notes = make_notebook()
    local, mine = notes.add("Local"), notes.add("Mine", scope="user")
    user = make_notebook(root=user_folder() / "user")
    exports = [owner.call("export_knowledge")["folder"] for owner in (user, notes)]
    for owner, folder in zip((notes, user), exports, strict=True):
        owner.call("import_knowledge", folder=folder)
    assert sorted(notes.listed()) == [local, local + 1, mine, mine + 1]


def test_the_users_store_has_snapshots_and_its_damage_stops_no_project(make_notebook):
    notes = make_notebook()
    local = notes.add("Local")
    notes.add("Mine", scope="user")
    notes.close()
    root = user_folder() / "user"
    (root / ".kundun/kundun.sqlite").write_bytes(b"damaged" * 1000)
    notes = make_notebook(root=notes.root)
    reply = notes.call("list_important_memories")
    assert [memory["id"] for memory in reply["memories"]] == [local]
    assert "left out" in reply["notes"][0]
    assert make_notebook(root=root).run("doctor", "--restore").returncode == 0
    assert len(notes.listed()) == 2


def test_a_rule_follows_its_folder(make_notebook):
    notes = make_notebook(FILES, git=True)
    notes.add(about="billing/", forbid="float")
    notes.git("add", "-A")
    notes.git("mv", "billing", "payments")
    notes.write("payments/new.py", "x = float(1)\n")
    notes.call("scan_project")
    violations = notes.call("check_changes")["violations"]
    assert [violation["relativePath"] for violation in violations] == ["payments/new.py"]


@pytest.mark.parametrize("folder", ["billing", "app/[id]"])
def test_a_folder_is_still_followed_when_it_is_given_as_it_is_shown(make_notebook, folder):
    """`memory edit` and the Control Center send every anchor back when one is added."""
    notes = make_notebook(FILES)
    memory = notes.add(about=f"{folder}/")
    notes.update(memory, about=[notes.anchors(memory)[0][0], "*.html"])
    (notes.root / folder).rename(notes.root / "moved")
    assert notes.anchors(memory)[0] == ("moved/**", None, "moved")


def test_a_users_memory_about_every_file_survives_an_export(make_notebook):
    notes = make_notebook(FILES)
    memory = notes.add(scope="user", about="./")
    folder = notes.call("export_knowledge", scope="user")["folder"]
    assert not notes.call("import_knowledge", scope="user", folder=folder).get("skipped")
    assert arriving(notes, "fee") == [memory]


def test_an_import_brings_nothing_of_one_project_into_the_users_store(make_notebook):
    notes = make_notebook(FILES)
    for title, fields in (("a", {"team": True}), ("b", {"about": "fee"}), ("c", {"about": "*.py"})):
        notes.add(title, **fields)
    notes.call("create_task", title="Round the fees")
    folder = notes.call("export_knowledge")["folder"]
    reply = notes.call("import_knowledge", scope="user", folder=folder)
    assert (reply["memories"]["created"], reply["tasks"]["created"]) == (1, 0)
    assert len(reply["skipped"]) == 3


def test_a_task_can_name_a_users_memory(make_notebook):
    notes = make_notebook()
    assert "notes" not in notes.call("create_task", title="t", memories=[notes.add(scope="user")])
