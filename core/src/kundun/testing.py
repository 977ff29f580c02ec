"""For plugin authors: the runner of rule examples, and pytest fixtures (`-p kundun.testing`)."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import pytest

from kundun.declarations.rules import Document, Rule
from kundun.index.languages import Languages
from kundun.runtime.host import Host
from kundun.system.paths import CONFIG_FILE, ROOT_VARIABLE, own_command
from kundun.system.plugins import Plugins
from kundun.values.caller import Caller
from kundun.values.languages import Language
from kundun.values.replies import Reply, to_json, to_reply

Files = Mapping[str, str | bytes]


class Clock:
    """The real time, plus what a test adds."""

    def __init__(self) -> None:
        self._ahead = timedelta()

    def __call__(self) -> datetime:
        return datetime.now(UTC) + self._ahead

    def advance(self, **span: float) -> None:
        self._ahead += timedelta(**span)


class Sandbox:
    """A real project in a scratch folder, with every installed plugin and any that are given."""

    def __init__(
        self,
        root: Path,
        files: Files | None = None,
        *,
        git: bool = False,
        plugins: Mapping[str, object] | None = None,
    ) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self.clock = Clock()
        self.host = Host(Plugins(plugins), named_root=root, clock=self.clock)
        self.project = self.host.project()
        self.root = self.project.root
        if git:
            self.git("init", "-q", "-b", "main")
        for name, content in (files or {}).items():
            self.write(name, content)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, **values: object) -> None:
        """Replace the config with these top-level keys."""
        self.write(CONFIG_FILE, json.dumps(values))

    def call(self, name: str, /, **arguments: object) -> Reply:
        """Run an operation in this process. A failure raises KundunError."""
        return self._dispatch(name, arguments, Caller(transport="cli"))

    def tool(self, name: str, /, **arguments: object) -> Reply:
        """Run an operation as an MCP client would: within the reply limit, with no local access."""
        return self._dispatch(name, arguments, Caller(transport="stdio"))

    def ask(self, request: Any) -> Reply:
        """Return what all plugins contribute to a request, as reply keys."""
        return dict(to_reply(self.project.ask(request)))

    def _dispatch(self, name: str, arguments: Mapping[str, object], caller: Caller) -> Reply:
        return dict(json.loads(to_json(self.project.dispatch(name, arguments, caller).reply)))

    def command(self, *arguments: object) -> list[str]:
        """Return the command line that runs `kundun` on this project."""
        program = [*own_command(), "--project-root", str(self.root)]
        return [*program, *map(str, arguments)]

    def run(self, *arguments: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Run `kundun` as a process of its own."""
        return self._run(self.command(*arguments), input=stdin)

    def git(self, *arguments: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        return self._run(["git", *arguments], check=check, input="")

    def commit(self, message: str) -> None:
        self.git("add", "-A")
        self.git("commit", "-q", "-m", message)

    def _run(self, command: list[str], **options: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, cwd=self.root, capture_output=True, encoding="utf-8", timeout=300, **options
        )

    def close(self) -> None:
        self.host.close()


def installed_rules() -> list[Rule]:
    """Return the rules of every installed plugin."""
    return Plugins().collect("kundun_rules", Rule)


def wrong_examples(rule: Rule) -> list[str]:
    """Return the examples that a rule gets wrong, each marked as `missed` or as a `false alarm`."""
    languages = Languages(Plugins().collect("kundun_languages", Language), (), {})

    def is_flagged(example: str | tuple[str, str]) -> bool:
        if isinstance(example, str):
            return any(rule.find(Document("example", rule.languages[0], example)))
        path, text = example
        language = languages.detect(path, text)
        if language is None or language.name not in rule.languages:
            raise ValueError(f"{rule.code} is never run on a file named {path}.")
        return any(rule.find(Document(path, language.name, text)))

    missed = [f"missed: {example}" for example in rule.flags if not is_flagged(example)]
    return missed + [f"false alarm: {example}" for example in rule.allows if is_flagged(example)]


@pytest.fixture(scope="session", autouse=True)
def kundun_environment(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Keep tests away from the user's data folder and git settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUNDUN_HOME", str(tmp_path_factory.mktemp("kundun-home")))
        patch.delenv(ROOT_VARIABLE, raising=False)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        yield


@pytest.fixture
def make_sandbox(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., Sandbox]]:
    """Return `make(files, git=..., plugins=..., root=...)`.

    Each sandbox is closed after the test.
    """
    made: list[Sandbox] = []

    def make(files: Files | None = None, *, root: Path | None = None, **options: Any) -> Sandbox:
        made.append(Sandbox(root or tmp_path_factory.mktemp("work") / "project", files, **options))
        return made[-1]

    yield make
    for sandbox in made:
        sandbox.close()


@pytest.fixture
def sandbox(make_sandbox: Callable[..., Sandbox]) -> Sandbox:
    """Return an empty project."""
    return make_sandbox()
