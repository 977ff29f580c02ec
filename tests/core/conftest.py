import sys
from types import SimpleNamespace

import pytest

from kundun.api import hookimpl


@pytest.fixture(scope="session")
def plugin():
    """`plugin(operations=[...])` is a plugin whose hooks return these declarations."""

    def hook(declarations):
        return hookimpl(declarations if callable(declarations) else lambda: declarations)

    return lambda **hooks: SimpleNamespace(**{f"kundun_{k}": hook(v) for k, v in hooks.items()})


@pytest.fixture(params=["inotify", "portable"])
def watcher(request, monkeypatch):
    """The kind of watcher that a server gets, or None. Linux can stand in for the other systems."""
    if request.param == "inotify" and sys.platform != "linux":
        pytest.skip("only Linux has inotify")
    if request.param == "portable":
        monkeypatch.setattr("kundun.index.watching.choice.HAS_INOTIFY", False)
        monkeypatch.setattr("kundun.index.selecting.walk._folds_case", lambda _: True)
        # On a busy machine, a sweep after a late marker would hide a fault.
        monkeypatch.setattr("kundun.index.watching.portable.MARKER_SECONDS", 20)
    return request.param


@pytest.fixture(scope="session")
def indexed():
    """The masked text of every indexed file, as a call would find it now."""

    def read(sandbox):
        with sandbox.project.scope():
            index = sandbox.project.index
            return {file.path: index.text(file) for file in index.files()}

    return read


@pytest.fixture(scope="session")
def whole_index():
    """All that the index holds, without the ids and times that differ between two scans."""

    def read(sandbox):
        with sandbox.project.scope():
            index = sandbox.project.index
            files = {
                file.path: (file[2:8], index.text(file), index.facts(file), index.chunks(file))
                for file in index.files()
            }
            tables = ("symbols", "file_chunks", "file_contents", "mentions")
            counts = [index.db.execute(f"SELECT count(*) FROM {table}").get for table in tables]
            skipped = index.db.execute("SELECT relative_path, reason FROM skipped_files").fetchall()
        return files, counts, skipped

    return read
