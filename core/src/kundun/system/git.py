"""The project's git repository, which may be absent or broken."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kundun.system.files import read_regular

POINTER_BYTES = 100_000
TIMEOUT_SECONDS = 30
# Settings by which a repository could make a read-only command run a program or mangle a path.
SAFE_SETTINGS = ("core.fsmonitor=false", "log.showSignature=false", "core.quotePath=false")
OBJECTS = ("objects", "commondir")


class Repository(NamedTuple):
    """A worktree's own git folder, and the one that all its worktrees share."""

    git_folder: Path
    common_folder: Path

    @property
    def is_linked_worktree(self) -> bool:
        return self.git_folder != self.common_folder


def repository_at(folder: Path) -> Repository | None:
    """Return the repository whose top is this folder.

    A `.git` file counts only if git points back.
    """
    marker = folder / ".git"
    if marker.is_dir() and not marker.is_symlink():
        return Repository(marker, marker)
    with suppress(OSError, ValueError):
        git_folder = _pointed_at(marker, "gitdir:")
        if not (git_folder / "commondir").exists():
            owner = _pointed_at(git_folder / "config", "worktree =")
            return Repository(git_folder, git_folder) if owner == folder else None
        common_folder = _pointed_at(git_folder / "commondir")
        registered = git_folder.parent == common_folder / "worktrees"
        if registered and _pointed_at(git_folder / "gitdir") == marker:
            return Repository(git_folder, common_folder)
    return None


def _pointed_at(file: Path, label: str = "") -> Path:
    for line in os.fsdecode(read_regular(file, POINTER_BYTES)[0]).splitlines():
        if line.strip().startswith(label):
            return Path(os.path.realpath(file.parent / line.strip().removeprefix(label).strip()))
    raise ValueError(f"{file} points nowhere")


def _is_forged(folder: Path) -> bool:
    """Return whether git would obey a config that came with the project's files.

    It takes any folder with a `HEAD` and objects for a repository, and a clone can hold one.
    """
    for place in (folder, *folder.parents):
        if os.path.lexists(place / ".git"):
            return not repository_at(place)
        if os.path.lexists(place / "HEAD") and any(
            os.path.lexists(place / name) for name in OBJECTS
        ):
            return True
    return False


class Git:
    """Runs git in a folder. Every failure, a missing git included, is a result of None."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run(self, *arguments: str) -> str | None:
        """Return a command's output without its last newline.

        Put `--` before paths: they are literal.
        """
        output = self.run_bytes(*arguments)
        return None if output is None else output.decode(errors="replace").removesuffix("\n")

    def run_bytes(self, *arguments: str) -> bytes | None:
        import subprocess

        if _is_forged(self.folder):
            return None
        settings = [part for setting in SAFE_SETTINGS for part in ("-c", setting)]
        with suppress(OSError, subprocess.TimeoutExpired):
            done = subprocess.run(
                ["git", "--no-optional-locks", "--literal-pathspecs", *settings, *arguments],
                cwd=self.folder,
                env={**os.environ, "GIT_NO_LAZY_FETCH": "1"},  # a partial clone would go online
                stdin=subprocess.DEVNULL,  # on Windows, an inherited MCP stdin hangs git
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            if done.returncode == 0:
                return done.stdout
        return None

    def head(self) -> str | None:
        return self.run("rev-parse", "--verify", "--quiet", "HEAD")

    def branch(self) -> str | None:
        return self.run("symbolic-ref", "--short", "--quiet", "HEAD")
