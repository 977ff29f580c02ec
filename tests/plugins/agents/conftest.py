import io
import json

import pytest

from kundun.api import Host
from kundun.cli.program import run


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may reach the real settings of whoever runs it."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in (
        "APPDATA",
        "LOCALAPPDATA",
        "XDG_CONFIG_HOME",
        "CODEX_HOME",
        "COPILOT_HOME",
        "CLAUDE_CONFIG_DIR",
    ):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def kundun(sandbox, capsys, monkeypatch):
    """Run a command line in this process, and return its exit code and its JSON, if any."""

    def command(*arguments, stdin="", named_root=sandbox.root):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        code = run(["--json", *arguments], Host(named_root=named_root))
        output = capsys.readouterr().out
        return code, json.loads(output) if output else None

    return command
