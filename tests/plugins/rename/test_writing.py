"""A rename changes the name's bytes and no others, in all files or in none."""

import os
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kundun.api import KundunError
from kundun_rename import rename, source

FILES = {"a.py": "def total(): pass\n", "b.py": "from a import total\ntotal()\n"}
ENCODINGS = [
    ("utf-8", ""),
    ("utf-8", "\ufeff"),
    ("utf-16-le", "\ufeff"),
    ("utf-16-be", "\ufeff"),
    ("cp1252", ""),
]
STATEMENTS = [
    "cart.§();",
    "order.total();",
    "{ const total = cart.§() + order.total(); log(total, { total }); }",
    'log("née €", "total", cart.§(), cart.§);',
    "/* total */\t",
    "new Gift().§();",
]
HEAD = [
    "// café",
    "class Cart { §() { return 1; } }",
    "class Gift extends Cart { §() { return super.§(); } }",
    "class Order { total() { return 2; } }",
    "function pay(cart: Cart, order: Order) {",
]
line_ends = st.sampled_from(["\n", "\r\n", "\r"])
lines = st.lists(st.sampled_from(STATEMENTS), min_size=1, max_size=3).map(" ".join)


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    body=st.lists(st.tuples(lines, line_ends), max_size=5),
    line_end=line_ends,
    saved_as=st.sampled_from(ENCODINGS),
    new=st.sampled_from(["a", "subtotal", "total2", "somme_payée"]),
)
def test_there_and_back_gives_the_same_bytes(sandbox, body, line_end, saved_as, new):
    encoding, mark = saved_as
    text = mark + line_end.join([*HEAD, ""]) + "".join(map("".join, body)) + "}"
    path = sandbox.write("shop.ts", text.replace("§", "total").encode(encoding))
    before = path.read_bytes()

    sandbox.call("rename_symbol", target="Cart.total", newName=new, apply=True)
    assert path.read_bytes() == text.replace("§", new).encode(encoding)
    sandbox.call("rename_symbol", target=f"Gift.{new}", newName="total", apply=True)
    assert path.read_bytes() == before


def test_a_secret_stays_in_the_file_and_out_of_the_reply(project):
    secret = "ghp_" + "a1B2c3D4e5" * 4
    sandbox = project({"a.py": f"def total(key): pass\nprint('{secret}', total(1))\n"})

    reply = sandbox.call("rename_symbol", target="total", newName="amount", apply=True)

    assert secret not in str(reply)
    assert f"print('{secret}', amount(1))" in (sandbox.root / "a.py").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_a_file_keeps_its_mode(project):
    sandbox = project(FILES)
    (sandbox.root / "b.py").chmod(0o751)

    sandbox.call("rename_symbol", target="total", newName="amount", apply=True)

    assert (sandbox.root / "b.py").stat().st_mode & 0o777 == 0o751


def test_a_file_that_changed_meanwhile_stops_all(project, saved, monkeypatch):
    sandbox, theirs = project(FILES), b"from a import total\nprint()\n"

    def after_an_edit(contents):
        sandbox.write("b.py", theirs)
        source.write_all(contents)

    monkeypatch.setattr(rename, "write_all", after_an_edit)
    with pytest.raises(KundunError, match=r"b\.py has changed"):
        sandbox.call("rename_symbol", target="total", newName="amount", apply=True)

    assert saved(sandbox) == {"a.py": FILES["a.py"].encode(), "b.py": theirs}


def test_a_failed_write_puts_the_other_files_back(project, saved, monkeypatch):
    sandbox, replace = project(FILES), os.replace
    before = saved(sandbox)

    def locked(temporary, path):
        if str(path).endswith("b.py"):
            raise PermissionError(13, "In use")
        replace(temporary, path)

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(KundunError, match=r"b\.py cannot be written.*In use"):
        sandbox.call("rename_symbol", target="total", newName="amount", apply=True)

    assert saved(sandbox) == before


def test_a_name_that_the_encoding_lacks_is_refused(sandbox):
    path = sandbox.write("a.py", content := "def total(): 'é'\n".encode("cp1252"))

    with pytest.raises(KundunError, match="cp1252"):
        sandbox.call("rename_symbol", target="total", newName="合計", apply=True)

    assert path.read_bytes() == content
