"""Nothing that holds a name is hidden, and only what nothing names is unused."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import KundunError

LINES = (
    "fee()",
    "# fee",
    "x.fee()",
    "'fee'",
    "fees = 1",
    "def other(fee): fee",
    "{{ a.fee }}",
    "(",
    "",
)


@given(
    st.dictionaries(
        st.sampled_from(["b.py", "c.sh", "d.html", "e.js"]),
        st.lists(st.sampled_from(LINES), max_size=5),
    )
)
def test_no_line_that_holds_the_name_is_left_out(sandbox, files):
    for path in ("b.py", "c.sh", "d.html", "e.js"):
        sandbox.write(path, "\n".join(files.get(path, [])))
    sandbox.write("a.py", "def fee(): ...\n")
    reply = sandbox.call("find_references", target="a.py::fee", possible=True, mentions=True)
    assert {(row["relativePath"], row["line"]) for row in reply["results"]} == {
        (path, number)
        for path, lines in files.items()
        for number, line in enumerate(lines, 1)
        if re.search(r"\bfee\b", line)
    }


def test_no_references_is_said_only_when_nothing_holds_the_name(project):
    sandbox = project({"a.py": "def fee(): ...\ndef tax(): ...\n", "jobs.yml": "run: fee\n"})
    reply = sandbox.call("find_references", target="fee")
    assert (reply["total"], reply["mentions"]) == (0, 1)
    assert "No code" not in reply["notes"][0]
    assert sandbox.call("analyze_impact", target="fee")["mentions"] == 1
    assert "No code" in sandbox.call("find_references", target="tax")["notes"][0]


def test_a_language_with_no_pack_gets_text_matches_and_the_reason(project):
    sandbox = project({"a.scala": "def payOut() = 1\nval x = payOut()\n"})
    reply = sandbox.call("find_references", target="payOut")
    assert [(row["line"], row["certainty"]) for row in reply["results"]] == [
        (1, "text"),
        (2, "text"),
    ]
    assert "no language pack for scala" in reply["notes"][0]
    with pytest.raises(KundunError, match="no language pack for scala"):
        sandbox.call("read_symbol", target="payOut")


def unused(sandbox, **options):
    return [row["symbol"] for row in sandbox.call("find_unused", **options)["results"]]


def test_only_what_nothing_names_or_calls_is_unused(project):
    sandbox = project(
        {
            "a.py": """
                def dead(n):
                    return dead(n - 1)
                def in_config(): ...
                @receiver  # of a signal
                def decorated(): ...
                def on_save(): ...
                getattr(a, f"on_{event}")
                class Form(library.Form):
                    def overridden(self): ...
                class Plain:
                    def __len__(self): ...
                    def spare(self): ...
                Form, Plain
            """,
            "jobs.yml": "run: in_config",
            "b.js": "export default function Page() {}\nfunction left() {}",
            "routes/web.php": "<?php Route::resource('pages', Pages::class);",
            "Pages.php": "<?php class Pages { function destroy() {}\n"
            "function scopeOld() {} }\n$q->old();",
            "tests/test_a.py": "def helper(): ...",
        }
    )
    assert unused(sandbox) == ["dead", "Plain.spare", "left"]
    assert unused(sandbox, path="b.js") == ["left"]


def test_a_librarys_interface_is_listed_only_on_request(project):
    sandbox = project({"setup.py": "", "lib/a.py": "def offered(): ...\ndef _left(): ...\n"})
    assert unused(sandbox) == ["_left"]
    assert unused(sandbox, public=True) == ["offered", "_left"]
