import pytest

from kundun.testing import Sandbox

CODE = "def fee(cents):\n    return cents // 40\n"


class Clone(Sandbox):
    def add(self, title="Shared", content="First.", **fields):
        fields = {"type": "decision", "team": True} | fields
        return self.call("add_memory", title=title, content=content, **fields)["id"]

    def memories(self):
        listed = self.call("list_important_memories", limit=100)["memories"]
        return {memory["title"]: memory for memory in listed}

    def texts(self):
        return {title: memory["content"] for title, memory in self.memories().items()}

    def update(self, title="Shared", **fields):
        return self.call("update_memory", id=self.memories()[title]["id"], **fields)

    def share(self):
        report = self.call("sync_push")
        self.commit("share")
        return report

    def fetch(self):
        self.git("pull", "-q", "--no-rebase", "--no-edit")
        return self.call("sync_pull", apply=True)

    def team_files(self):
        return sorted((self.root / ".kundun-team").glob("*"))


@pytest.fixture
def make_clone(tmp_path_factory):
    made = []

    def make(files=None, **options):
        made.append(Clone(tmp_path_factory.mktemp("clone") / "project", files, **options))
        return made[-1]

    yield make
    for clone in made:
        clone.close()


@pytest.fixture
def first(make_clone):
    """A repository with one memory shared and committed."""
    clone = make_clone({"fee.py": CODE}, git=True)
    clone.add(about="fee")
    clone.share()
    return clone


@pytest.fixture
def second(make_clone, first):
    """A teammate's clone of it, in step."""
    clone = make_clone()
    clone.git("clone", "-q", str(first.root), ".")
    clone.call("sync_pull", apply=True)
    return clone
