"""SARIF as GitHub code scanning reads it."""

from kundun_contracts.line_hashes import line_hashes


def test_line_hashes_are_those_of_github_s_upload_action():
    """The expected values are from the tests of github/codeql-action."""
    expected = ["271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1"]
    assert line_hashes(b" a\r\nb\n  \t\tc\r d", 3) == expected
    assert line_hashes(b"Lorem ipsum dolor sit amet.\n" * 10, 2)[1] == "a7f2ff13bc495cf2:2"


def test_paths_start_at_the_top_of_the_repository(make_sandbox):
    code = b"def run(text):\n    return eval(text)\n"
    inner = make_sandbox({"a.py": code}, root=make_sandbox(git=True).root / "my service")
    (result,) = inner.call("run_diagnostics", format="sarif")["sarif"]["runs"][0]["results"]
    location = result["locations"][0]["physicalLocation"]["artifactLocation"]
    assert location["uri"] == "my%20service/a.py"
    assert result["partialFingerprints"]["primaryLocationLineHash"] == line_hashes(code, 2)[1]
