"""Run git for reading, so that no setting of the repository makes it run another program."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from kundun.system.repository import top_around, untrusted_marker
from kundun.values.errors import KundunError
from kundun.values.masking import mask_secrets

if TYPE_CHECKING:
    from subprocess import CompletedProcess

TIMEOUT_SECONDS = 30
OBJECT_HEADER = rb"(?P<id>\w+) (?P<kind>\w+) (?P<size>\d+)$"
ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",  # a partial clone would go online
    "GIT_ALLOW_PROTOCOL": "",  # the same for a git that does not know that variable
    "GIT_DIFF_OPTS": "",  # it overrules `-U0`
    "LANGUAGE": "en",
}
SETTINGS = (
    *(f"color.{command}=never" for command in ("ui", "diff", "grep", "status")),
    "core.fsmonitor=false",
    "core.quotePath=false",
    "diff.submodule=short",
    "format.pretty=medium",  # a format with `%G?` runs `gpg.program`
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "status.submoduleSummary=false",
)
# These commands read no file's content and write nothing, so they run no driver and no hook.
HARMLESS = {"config", "ls-tree", "merge-base", "rev-parse", "symbolic-ref", "var"}
PRINTS_MESSAGES = {"blame", "for-each-ref", "log", "reflog", "rev-list", "show", "stash", "tag"}
# Drivers have names of the repository's choosing, so they are looked up and then emptied.
DRIVER_KEYS = r"^(filter\..*\.(clean|smudge|process|required)|merge\..*\.driver|hook\..*\.event)$"
PLAIN_DIFF = ("--no-ext-diff", "--no-textconv")
OWN_FILES_ONLY = "--ignore-submodules=dirty"  # in a submodule, git would run that one's drivers
OPTIONS = {
    **dict.fromkeys(("log", "show", "diff-tree"), PLAIN_DIFF),
    **dict.fromkeys(("diff", "diff-files", "diff-index"), (*PLAIN_DIFF, OWN_FILES_ONLY)),
    **dict.fromkeys(("annotate", "blame"), ("--no-textconv",)),
    "status": (OWN_FILES_ONLY,),
}
# Several plugins ask for these in one call, and each would start a process.
ASKED_ONCE = {"config", "rev-parse", "symbolic-ref"}
_answers: "ContextVar[dict[object, CompletedProcess[bytes] | None] | None]" = ContextVar(
    "git", default=None
)


@contextmanager
def asking_git_once() -> Iterator[None]:
    """Remember git's answers about HEAD and the config, until this block ends."""
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


class Git:
    """Runs git in a folder. Every failure, a missing git included, is a result of None."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run(self, *arguments: str, input: bytes = b"") -> str | None:
        """Return a command's output without its last newline. Paths after `--` are literal.

        Secrets in commit messages are masked.
        """
        if (output := self.run_bytes(*arguments, input=input)) is None:
            return None
        text = output.decode(errors="replace").removesuffix("\n")
        return _masked(text) if arguments[0] in PRINTS_MESSAGES else text

    def run_bytes(self, *arguments: str, input: bytes = b"") -> bytes | None:
        if untrusted_marker(self.folder):
            return None
        settings = [] if arguments[0] in HARMLESS else self._without_drivers()
        if settings is None:
            return None
        done = self._start(_with_options(arguments), settings, input)
        return done.stdout if done and done.returncode == 0 else None

    def read_objects(
        self, names: Sequence[str], largest: int, kinds: Sequence[str] = ("blob",)
    ) -> dict[str, bytes | None]:
        """Return the contents of the objects that exist, by name, with None for one too large."""
        if not names:
            return {}
        # A name with a line break cannot be a line of the batch, but its object id can.
        lines = (n if n.isprintable() else self.run("rev-parse", n) or "?" for n in names)
        listing = self.run_bytes("cat-file", "--batch-check", input=os.fsencode("\n".join(lines)))
        headers = {
            name: header
            for name, line in zip(names, (listing or b"").splitlines(), strict=False)
            if (header := re.match(OBJECT_HEADER, line)) and header["kind"].decode() in kinds
        }
        small = {name: header for name, header in headers.items() if int(header["size"]) <= largest}
        ids = b"\n".join(header["id"] for header in small.values())
        stream = BytesIO((ids and self.run_bytes("cat-file", "--batch", input=ids)) or b"")
        contents: dict[str, bytes | None] = dict.fromkeys(headers)
        for name, header in small.items():
            stream.readline()  # the header again
            contents[name] = stream.read(int(header["size"]) + 1)[:-1]  # a newline follows each
        return contents

    def head(self) -> str | None:
        return self.run("rev-parse", "--verify", "--quiet", "HEAD")

    def branch(self) -> str | None:
        return self.run("symbolic-ref", "--short", "--quiet", "HEAD")

    def failure(self) -> KundunError:
        """Return why git gave no answer. The code is `no_repository` if there simply is none."""
        if marker := untrusted_marker(self.folder):
            return KundunError(
                f"{marker} does not lead to a git repository that this folder belongs to.",
                "If a worktree or its main folder was moved, run `git worktree repair` in both.",
                code="git_unavailable",
            )
        done = self._start(["rev-parse", "--git-dir"])
        said = " ".join(done.stderr.decode(errors="replace").split()) if done else ""
        if top_around(self.folder) is None:
            cause = f"{self.folder} is not in a git repository."
            return KundunError(cause, "Run `git init`.", code="no_repository")
        if done is None:
            cause, fix = "git did not start.", "Install it, and put it on PATH."
        elif "safe.directory" in said:  # git's own words hold the command to run
            cause, fix = "git refuses a repository that belongs to another user.", said
        else:
            cause, fix = f"git cannot read this repository. {said}", "See what `git status` says."
        return KundunError(cause.strip(), fix, code="git_unavailable")

    def _without_drivers(self) -> list[str] | None:
        """Return the settings that switch every driver and hook off, or None if none can."""
        done = self._start(["config", "-z", "--name-only", "--get-regexp", DRIVER_KEYS])
        if done is None or done.returncode > 1 or b"=" in done.stdout:  # `-c` splits at a `=`
            return None
        keys = os.fsdecode(done.stdout).split("\0")[:-1]
        return [f"core.hooksPath={os.devnull}", *(f"{key}=" for key in keys)]

    def _start(
        self, arguments: Sequence[str], settings: Sequence[str] = (), input: bytes = b""
    ) -> "CompletedProcess[bytes] | None":
        answers = _answers.get()
        if answers is None or arguments[0] not in ASKED_ONCE:
            return self._spawn(arguments, settings, input)
        if (key := (self.folder, *arguments)) not in answers:
            answers[key] = self._spawn(arguments, settings, input)
        return answers[key]

    def _spawn(
        self, arguments: Sequence[str], settings: Sequence[str], input: bytes
    ) -> "CompletedProcess[bytes] | None":
        import subprocess

        overrides = [part for setting in (*SETTINGS, *settings) for part in ("-c", setting)]
        with suppress(OSError, subprocess.TimeoutExpired):
            return subprocess.run(
                ["git", "--no-optional-locks", "--literal-pathspecs", *overrides, *arguments],
                cwd=self.folder,
                env=os.environ | ENVIRONMENT,
                input=input,  # never our own stdin: on Windows, an MCP server's hangs git
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        return None


def _masked(output: str) -> str:
    """Mask each field by itself, so that no mask swallows the control character that ends one."""
    if mask_secrets(output) == output:
        return output
    return re.sub(r"[^\0-\x08\x1c-\x1f]+", lambda field: mask_secrets(field[0]), output)


def _with_options(arguments: Sequence[str]) -> list[str]:
    """Put the safe options after the command's name, which may follow pairs of `-c KEY=VALUE`."""
    if arguments[0] == "-c":
        return [*arguments[:2], *_with_options(arguments[2:])]
    return [arguments[0], *OPTIONS.get(arguments[0], ()), *arguments[1:]]
