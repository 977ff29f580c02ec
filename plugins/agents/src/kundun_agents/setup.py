"""What every client is told to run, and where this system keeps programs' settings."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any, NamedTuple

from kundun_agents.edits import Edit, Instructions


class Setup(NamedTuple):
    """What to install, in a project's `root` or with None for the user."""

    root: Path | None
    program: list[str]
    server_options: list[str]

    def entry(self, *options: str, **more: object) -> dict[str, Any]:
        """Return a server that finds its project, so that it is right in any clone or worktree."""
        command, *arguments = self.program
        arguments += ["mcp", *options, *self.server_options]
        return {**more, "command": command, "args": arguments}

    def pinned_entry(self) -> dict[str, Any]:
        """Return a server for a client that cannot say where it works. No project file gets it."""
        place = ["--project-root", str(self.root)] if self.root else []
        return self._replace(program=[*self.program, *place]).entry()

    def folder(self, name: str, variable: str = "") -> Path:
        """Return a client's dot-folder: the project's, or the user's, which a variable may move."""
        return (
            self.root / name if self.root else Path(os.environ.get(variable) or Path.home() / name)
        )

    @property
    def hook_line(self) -> str:
        """The hook's command for this system's shell."""
        hook = [*self.program, "hook"]
        return powershell_line(hook) if sys.platform == "win32" else shlex.join(hook)

    def shell_hook(self) -> dict[str, str]:
        return {"type": "command", "command": self.hook_line}

    def project_instructions(self) -> list[Edit]:
        return [Instructions(self.root / "AGENTS.md")] if self.root else []


def powershell_line(command: list[str]) -> str:
    """Return a line for PowerShell. Where nothing needs quotes, Git Bash can read it too."""
    words = [command[0].replace("\\", "/"), *command[1:]]
    if all(re.fullmatch(r"[\w:./-]+", word) for word in words):
        return " ".join(words)
    program = re.sub("['‘’]", r"\g<0>\g<0>", command[0])
    return " ".join([f"& '{program}'", *command[1:]])


def application_folder(name: str) -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming", name)
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / name
    return config_folder(name)


def config_folder(name: str) -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", name)
