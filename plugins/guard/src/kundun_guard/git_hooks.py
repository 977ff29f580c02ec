"""Put Kundun's lines into the repository's hooks, and take them out again."""

import os
from collections.abc import Iterable
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from kundun.api import Host, KundunError, Project, Reply, write_atomically
from kundun_guard.hook_script import (
    CALLER,
    SET_ASIDE,
    SHEBANG,
    SHELL_SHEBANG,
    with_block,
    without_block,
)
from kundun_guard.parameters import InstallParameters, UninstallParameters

HOOKS = ("pre-commit", "post-commit")
EXECUTABLE = 0o755
# A hook's other bytes must come back as they were, whatever their encoding.
ENCODING = ("utf-8", "surrogateescape")


class Edit(NamedTuple):
    """A hook's text, which is empty where there is no shell script to edit."""

    path: Path
    before: str
    after: str


def install(host: Host, given: InstallParameters) -> Reply:
    project = host.project()
    folder, prefix = _places(project)
    edits = []
    for hook in HOOKS if given.capture else HOOKS[:1]:
        path = folder / hook
        script = _editable_script(path)
        if not script and os.path.lexists(path) and os.path.lexists(_aside(path)):
            raise KundunError(
                f"Both {path} and {_aside(path).name} are hooks of yours.",
                "Join them or remove one, and run this again.",
                code="hook_conflict",
            )
        blank = CALLER if os.path.lexists(path) else SHEBANG
        edits.append(Edit(path, script, with_block(script or blank, prefix, hook)))
    return _apply(edits, given.dry_run)


def uninstall(host: Host, given: UninstallParameters) -> Reply:
    folder, prefix = _places(host.project())
    edits = []
    for hook in HOOKS:
        script = _editable_script(folder / hook)
        if (rest := without_block(script, prefix)) != script:
            edits.append(Edit(folder / hook, script, "" if rest in (SHEBANG, CALLER) else rest))
    return _apply(edits, given.dry_run)


def _places(project: Project) -> tuple[Path, str]:
    """Return git's hooks folder, and the project's path within its repository."""
    hooks = project.git.run("rev-parse", "--git-path", "hooks")
    prefix = project.git.run("rev-parse", "--show-prefix")
    if hooks is None or prefix is None:
        raise KundunError(
            f"{project.root} is not in a git repository.", "Run `git init`.", code="no_repository"
        )
    named = Path(os.path.abspath(project.root / hooks))
    folder = Path(os.path.realpath(named))
    top = Path(os.path.abspath(project.root / ("../" * prefix.count("/"))))
    # A link among the project's files may have come with a clone. One in `.git` is the user's.
    is_cloned = named.is_relative_to(top) and not named.is_relative_to(top / ".git")
    if is_cloned and not folder.is_relative_to(top):
        raise KundunError(
            f"Git looks for hooks in {named}, a link that leaves the repository.",
            "Replace the link, or set `core.hooksPath` to its target.",
            code="unsafe_path",
        )
    if folder.exists() and not folder.is_dir():
        raise KundunError(
            f"Git looks for hooks in {folder}, which is not a folder.",
            "Change `core.hooksPath`.",
            code="hooks_disabled",
        )
    return folder, prefix


def _editable_script(path: Path) -> str:
    """Return a hook's text if it is a shell script, and neither a link nor switched off."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.X_OK):
        return ""
    script = path.read_bytes().decode(*ENCODING)
    return script if SHELL_SHEBANG.match(script) else ""


def _aside(path: Path) -> Path:
    return path.with_name(path.name + SET_ASIDE)


def _apply(edits: Iterable[Edit], dry_run: bool) -> Reply:
    changes = []
    for edit in edits:
        if edit.after != edit.before:
            changes.append({"path": edit.path, "diff": _diff(edit)})
            if not dry_run:
                _write(edit)
    return {"dryRun": dry_run, "changes": changes}


def _write(edit: Edit) -> None:
    path = edit.path
    if not edit.after:
        path.unlink()
        if os.path.lexists(_aside(path)):
            _aside(path).rename(path)
        return
    if not edit.before and os.path.lexists(path):
        path.rename(_aside(path))
    write_atomically(path, edit.after.encode(*ENCODING), mode=None if edit.before else EXECUTABLE)


def _diff(edit: Edit) -> str:
    before, after = (text.splitlines() for text in (edit.before, edit.after))
    return "\n".join(unified_diff(before, after, str(edit.path), str(edit.path), lineterm=""))
