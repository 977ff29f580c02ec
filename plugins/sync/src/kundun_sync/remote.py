"""A separate git repository. Unlike `Git`, this writes, and passes on git's reason for failing."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kundun.api import KundunError, mask_secrets
from kundun_sync.folder import NAME

TIMEOUT_SECONDS = 120
# So that neither a fetched tree nor the user's own hooks can act in the scratch clone.
SETTINGS = {"core.symlinks": "false", "core.hooksPath": os.devnull, "core.autocrlf": "false"}
# In a git hook these point at the project's repository, which must not be touched.
INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class GitFailed(KundunError):
    code = "sync_failed"


class PushRejected(GitFailed):
    """A push was refused, perhaps because a teammate's came first."""


class Remote(NamedTuple):
    address: str
    branch: str

    @property
    def _reference(self) -> str:
        return f"refs/heads/{self.branch}"

    def check_access(self) -> None:
        """Raise GitFailed if the repository cannot be reached."""
        with scratch_repository() as clone:
            self._has_branch(clone)

    def _has_branch(self, clone: Path) -> bool:
        _git(clone, "check-ref-format", "--branch", self.branch)
        return bool(_git(clone, "ls-remote", "--", self.address, self._reference))

    def check_out(self, clone: Path) -> None:
        if self._has_branch(clone):
            _git(clone, "fetch", "-q", "--", self.address, self._reference)
            _git(clone, "reset", "-q", "--hard", "FETCH_HEAD")

    def push(self, clone: Path, identity: Mapping[str, str]) -> None:
        _git(clone, "add", "--all", "--force", "--", NAME)
        _git(clone, "commit", "-q", "-m", "Update team memories", settings=identity)
        try:
            _git(clone, "push", "-q", "--", self.address, f"HEAD:{self._reference}")
        except GitFailed as error:
            raise PushRejected(error.cause, error.fix) from None


@contextmanager
def scratch_repository() -> Iterator[Path]:
    """Make an empty repository for one call.

    There is nothing to lock or to leave dirty, and no project's config can name a program to run.
    """
    import tempfile

    with tempfile.TemporaryDirectory(prefix="kundun-team-", ignore_cleanup_errors=True) as scratch:
        _git(Path(scratch), "init", "-q")
        yield Path(scratch).resolve()


def address_of(repository: str, base: Path) -> str:
    """Return a URL as it is, and a path made absolute, since git is run in another folder."""
    path = base / os.path.expanduser(repository)
    return str(path.resolve()) if os.path.exists(path) else repository


def _git(folder: Path, *arguments: str, settings: Mapping[str, str] | None = None) -> str:
    import subprocess

    pairs = {**SETTINGS, **(settings or {})}.items()
    environment = {key: value for key, value in os.environ.items() if key not in INHERITED}
    try:
        done = subprocess.run(
            [
                "git",
                *(part for key, value in pairs for part in ("-c", f"{key}={value}")),
                *arguments,
            ],
            cwd=folder,
            env=environment | {"GIT_TERMINAL_PROMPT": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise GitFailed(f"git did not start: {error.strerror}.", "Install it.") from None
    except subprocess.TimeoutExpired:
        cause = f"`git {arguments[0]}` took over {TIMEOUT_SECONDS} seconds."
        raise GitFailed(cause, "Check the network, and try again.") from None
    if done.returncode:
        reason = mask_secrets(" ".join(done.stderr.split()))[:500]
        fix = "Check `sync.repository`, `sync.branch` and your access. Nothing here is lost."
        raise GitFailed(f"`git {arguments[0]}` failed: {reason}", fix)
    return done.stdout
