"""Secrets are masked in every field, and an excluded file's code leaves the memories."""

import pytest

WORD = "averylongwordthatnothingmasks"
TOKEN = "ghp_" + "FAKE0" * 8
BANK = f'def login():\n    return ["shop", "{WORD}"]\n'


def stored(notes):
    db = notes.project.knowledge.db
    tables = ("memories", "memory_anchors", "memory_history", "anchored_code", "earlier_anchors")
    return repr([db.execute(f"SELECT * FROM {table}").fetchall() for table in tables])


def written(folder):
    return "".join(file.read_text("utf-8") for file in folder.rglob("*") if file.is_file())


@pytest.fixture
def notes(make_notebook, tmp_path):
    """A shared and exported memory, with two versions of its code."""
    notes = make_notebook({"bank/login.py": BANK}, git=True)
    notes.commit("first")
    notes.add(content="Slow.", about="login", team=True)
    notes.call("export_knowledge", folder=str(tmp_path))
    notes.write("bank/login.py", BANK.replace("shop", "store"))
    notes.commit("second")
    notes.update(1, confirm=True)
    notes.call("sync_push")
    return notes


@pytest.mark.parametrize("first", ["scan", "cleanup", "show", "push", "export", "import"])
@pytest.mark.parametrize("how", ["ignored", "ignored and deleted", "excluded"])
def test_an_excluded_files_code_leaves_whatever_comes_first(notes, tmp_path, how, first):
    if how == "excluded":
        notes.configure(exclude=["bank"])
    else:
        notes.write("bank/.kundunignore", "login.py\n")
    if how == "ignored and deleted":
        (notes.root / "bank/login.py").unlink()
    steps = {
        "scan": lambda: notes.call("scan_project"),
        "cleanup": lambda: notes.call("cleanup"),
        "show": lambda: notes.show(1),
        "push": lambda: notes.call("sync_push"),
        "export": lambda: notes.call("export_knowledge", folder=str(tmp_path)),
        "import": lambda: notes.call("import_knowledge", folder=str(tmp_path)),
    }
    assert WORD not in repr(steps[first]()) + stored(notes)
    steps["push"]()
    steps["export"]()
    for text in (written(tmp_path), written(notes.root / ".kundun-team"), repr(notes.show(1))):
        assert "Slow." in text
        assert WORD not in text


def test_an_excluded_anchor_works_again_when_its_file_comes_back(notes):
    notes.write(".kundunignore", "bank/\n")
    notes.update(1, confirm=True)
    assert notes.anchors(1) == [("bank/login.py", "login", "excluded")]
    notes.write(".kundunignore", "")
    assert notes.anchors(1) == [("bank/login.py", "login", "current")]


def test_a_deleted_files_code_is_still_shown(notes):
    (notes.root / "bank/login.py").unlink()
    notes.call("cleanup")
    assert WORD in notes.call("review_memories")["memories"][0]["anchors"][0]["before"]


def test_an_export_keeps_the_code_of_memories_that_only_the_folder_has(
    notes, make_notebook, tmp_path
):
    make_notebook().call("export_knowledge", folder=str(tmp_path))
    assert WORD in written(tmp_path / "code")


def test_every_field_is_masked_when_typed_and_when_imported(make_notebook, tmp_path):
    def fill(notes, word, about):
        texts = dict.fromkeys(("title", "content", "rationale", "source", "key"), f"a {word}")
        lists = {name: [f"b/{word}"] for name in ("tags", "rejected", "forbid_paths")}
        return notes.add(**texts, **lists, forbid="x", about=about)

    typed, source, target = (make_notebook({"bank.py": BANK}) for _ in range(3))
    fill(typed, TOKEN, f"*.{TOKEN}")
    source.update(fill(source, WORD, "login"), content="New.", team=True)
    source.call("export_knowledge", folder=str(tmp_path))
    for file in tmp_path.glob("*/*"):
        text = file.read_text("utf-8").replace("author: test", f"author: {WORD}")
        file.write_text(text.replace(WORD, TOKEN), "utf-8")
    assert target.call("import_knowledge", folder=str(tmp_path))["skipped"] == []
    assert "fake0" not in (stored(typed) + stored(target)).lower()
