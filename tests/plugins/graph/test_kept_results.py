"""What one process read or found serves the next, and is never stale or a cause of failure."""

import threading
import zlib
from contextlib import closing, contextmanager

import apsw
import pytest
from msgspec import msgpack

from kundun.api import Caller, GivenUp, hookimpl
from kundun_contracts.frameworks import Framework, Provider, Route
from kundun_graph.warming import warm


class Menus:
    """A framework in which each line of a `.menu` file is a route."""

    def __init__(self):
        self.read_paths = []
        self.on_read = lambda: None

    def routes(self, document):
        self.read_paths.append(document.path)
        self.on_read()
        return [Route("GET", path, n) for n, path in enumerate(document.text.split(), 1)]

    @hookimpl
    def kundun_frameworks(self):
        return [Framework(name="Menus", family="python", providers=[Provider("menu", self.routes)])]


@pytest.fixture
def menus():
    return Menus()


@pytest.fixture
def first(make_sandbox, menus):
    files = {"app.py": "x = 1\n", "a.menu.txt": "/tea\n", "b.menu.txt": "/cake\n"}
    sandbox = make_sandbox(files, plugins={"menus": menus})
    sandbox.call("scan_project")
    return sandbox


@pytest.fixture
def next_process(make_sandbox, first, menus):
    """Return a function that asks a new process for the routes, and for the files that it read."""

    def ask():
        menus.read_paths.clear()
        return paths(make_sandbox(root=first.root, plugins={"menus": menus})), menus.read_paths

    return ask


def paths(sandbox):
    return [route["path"] for route in sandbox.call("list_routes")["results"]]


@contextmanager
def index_of(sandbox):
    with closing(apsw.Connection(str(sandbox.root / ".kundun/cache/index.sqlite"))) as db:
        yield db


def test_the_next_process_reads_only_the_files_that_changed(first, next_process):
    paths(first)
    assert next_process() == (["/tea", "/cake"], [])
    first.write("b.menu.txt", "/scone\n")
    assert next_process() == (["/tea", "/scone"], ["b.menu.txt"])


def test_what_was_read_from_a_file_goes_with_it(first):
    paths(first)
    (first.root / "b.menu.txt").unlink()
    first.call("scan_project")
    with index_of(first) as db:
        kept = db.execute("SELECT value FROM cache_entries WHERE file_id NOTNULL").fetchall()
    texts = b"".join(zlib.decompress(value) for (value,) in kept)
    assert b"/tea" in texts and b"/cake" not in texts


def test_no_kept_result_outlives_a_file_that_is_ignored_later(first):
    paths(first)
    first.write(".kundunignore", "b.menu.txt\n")
    first.call("scan_project")
    with index_of(first) as db:
        kept = db.execute("SELECT value FROM cache_entries").fetchall()
    assert b"/cake" not in b"".join(zlib.decompress(value) for (value,) in kept)


def test_files_are_read_again_once_a_plugins_code_has_changed(
    first, next_process, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("kundun_graph.resolution.stored.LIBRARIES", ["menu_plugin"])
    (tmp_path / "menu_plugin").mkdir()
    (source := tmp_path / "menu_plugin/__init__.py").write_text("")
    next_process()
    assert next_process()[1] == []
    source.write_text("# edited")
    assert next_process()[1] == ["a.menu.txt", "b.menu.txt"]


@pytest.mark.parametrize(
    "value",
    [
        b"\x78\x01 cut short",
        "text",
        zlib.compress(b"no table"),
        zlib.compress(msgpack.encode([["exit", "system"], [[-1, -2]]])),
        zlib.compress(msgpack.encode([["Route"], [[-1]]])),
    ],
    ids=["checksum", "column type", "format", "unknown type", "missing fields"],
)
def test_a_damaged_entry_is_read_again_and_replaced(first, next_process, value):
    paths(first)
    with index_of(first) as db:
        db.execute("UPDATE cache_entries SET value = ?", (value,))
    assert next_process() == (["/tea", "/cake"], ["a.menu.txt", "b.menu.txt"])
    assert next_process() == (["/tea", "/cake"], [])


def test_a_call_does_not_wait_for_another_writer(first, menus, next_process):
    with index_of(first) as db:
        menus.on_read = lambda: db.in_transaction or db.execute("BEGIN IMMEDIATE")
        assert paths(first) == ["/tea", "/cake"]
    menus.on_read = lambda: None
    assert next_process() == (["/tea", "/cake"], ["a.menu.txt", "b.menu.txt"])


def test_a_file_that_failed_is_told_of_by_every_process(first, menus, make_sandbox):
    menus.on_read = lambda: 1 / 0
    for sandbox in (first, make_sandbox(root=first.root, plugins={"menus": menus})):
        assert "a.menu.txt were not read" in sandbox.call("list_routes")["notes"][0]


def test_a_server_reads_the_routes_before_it_is_asked(first, menus):
    with first.project.scope():
        warm(first.project)
    menus.read_paths.clear()
    assert (paths(first), menus.read_paths) == (["/tea", "/cake"], [])


def test_warming_gives_up_for_a_call_that_needs_the_graph(first, menus):
    is_calling, answers = threading.Event(), []

    def call():
        with first.project.scope(Caller(transport="cli")):
            is_calling.set()
            answers.append(paths(first))

    def interrupt():
        menus.on_read = lambda: None
        caller.start()
        is_calling.wait()

    caller, menus.on_read = threading.Thread(target=call), interrupt
    with pytest.raises(GivenUp), first.project.scope():
        warm(first.project)
    caller.join()
    assert answers == [["/tea", "/cake"]]
