import pytest

from kundun.testing import Sandbox


class Notebook(Sandbox):
    """A sandbox with short ways to write and read memories."""

    def add(self, title="A title", content="Some content.", *, type="decision", **fields):
        return self.call("add_memory", type=type, title=title, content=content, **fields)["id"]

    def show(self, memory_id):
        return self.call("show_memory", id=memory_id, count_use=False)["memory"]

    def update(self, memory_id, **fields):
        return self.call("update_memory", id=memory_id, **fields)

    def listed(self, **filters):
        return [
            memory["id"] for memory in self.call("list_important_memories", **filters)["memories"]
        ]

    def found(self, query, **filters):
        return [
            memory["id"]
            for memory in self.call("search_memory", query=query, **filters)["memories"]
        ]

    def anchors(self, memory_id):
        return [
            (anchor["relativePath"], anchor["symbol"], anchor["status"])
            for anchor in self.show(memory_id)["anchors"]
        ]


@pytest.fixture
def own_user_store(tmp_path_factory, monkeypatch):
    """Keeps a test's memories of the user's scope from all other tests."""
    monkeypatch.setenv("KUNDUN_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def make_notebook(tmp_path_factory):
    made = []

    def make(files=None, *, root=None, **options):
        made.append(
            Notebook(root or tmp_path_factory.mktemp("notes") / "project", files, **options)
        )
        return made[-1]

    yield make
    for notebook in made:
        notebook.close()


@pytest.fixture
def notes(make_notebook):
    return make_notebook()
