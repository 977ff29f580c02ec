"""Put Kundun's lines into the repository's hooks, and take them out again."""

import os
from collections.abc import Callable, Iterable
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
    hooks = HOOKS if given.capture else HOOKS[:1]
    if husky := _husky_folder(folder):
        edits = [_husky_edit(husky / hook, prefix) for hook in hooks]
        edits += _removals(folder, prefix, hooks)  # release 0.1 wrote into the generated files
    else:
        # A hook among the project's files may be committed, so it must not hold their path.
        top = _top(project, prefix)
        named_from = top if _is_in_work_tree(folder, top) else None
        edits = [_git_edit(folder / hook, prefix, named_from) for hook in hooks]
    return _apply(edits, given.dry_run)


def _git_edit(path: Path, prefix: str, top: Path | None) -> Edit:
    script = _editable_script(path)
    if not script and os.path.lexists(path) and os.path.lexists(_aside(path)):
        raise KundunError(
            f"Both {path} and {_aside(path).name} are hooks of yours.",
            "Join them or remove one, and run this again.",
            code="hook_conflict",
        )
    blank = CALLER if os.path.lexists(path) else SHEBANG
    return Edit(path, script, with_block(script or blank, prefix, path.name, shared=False, top=top))


def _husky_folder(hooks: Path) -> Path | None:
    """Return where Husky 9 keeps the user's hooks. It overwrites those in `_` at every install."""
    return hooks.parent if hooks.name == "_" and (hooks / "h").is_file() else None


def _husky_edit(path: Path, prefix: str) -> Edit:
    if path.is_symlink():
        raise KundunError(
            f"{path} is a link, which Kundun will not edit.",
            "Add the line `kundun git-hook pre-commit` to its target.",
            code="unsafe_path",
        )
    script = _husky_script(path)
    return Edit(path, script, with_block(script, prefix, path.name, shared=True))


def _husky_script(path: Path) -> str:
    """Return a hook's text. Husky runs it with `sh`, whatever its mode and its first line."""
    return path.read_bytes().decode(*ENCODING) if path.is_file() and not path.is_symlink() else ""


def uninstall(host: Host, given: UninstallParameters) -> Reply:
    folder, prefix = _places(host.project())
    edits = _removals(folder, prefix, HOOKS)
    if husky := _husky_folder(folder):
        edits += _removals(husky, prefix, HOOKS, _husky_script)
    return _apply(edits, given.dry_run)


def _places(project: Project) -> tuple[Path, str]:
    """Return git's hooks folder, and the project's path within its repository."""
    hooks = project.git.run("rev-parse", "--git-path", "hooks")
    prefix = project.git.run("rev-parse", "--show-prefix")
    if hooks is None or prefix is None:
        raise project.git.failure()
    named = Path(os.path.abspath(project.root / hooks))
    folder = Path(os.path.realpath(named))
    top = _top(project, prefix)
    # A link among the project's files may have come with a clone. One in `.git` is the user's.
    if _is_in_work_tree(named, top) and not folder.is_relative_to(top):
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


def _top(project: Project, prefix: str) -> Path:
    return Path(os.path.abspath(project.root / ("../" * prefix.count("/"))))


def _is_in_work_tree(path: Path, top: Path) -> bool:
    return path.is_relative_to(top) and not path.is_relative_to(top / ".git")


def _editable_script(path: Path) -> str:
    """Return a hook's text if it is a shell script, and neither a link nor switched off."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.X_OK):
        return ""
    script = path.read_bytes().decode(*ENCODING)
    return script if SHELL_SHEBANG.match(script) else ""


def _removals(
    folder: Path, prefix: str, hooks: Iterable[str], read: Callable[[Path], str] = _editable_script
) -> list[Edit]:
    edits = []
    for hook in hooks:
        script = read(folder / hook)
        if (rest := without_block(script, prefix)) != script:
            edits.append(Edit(folder / hook, script, "" if rest in (SHEBANG, CALLER) else rest))
    return edits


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
    if not edit.before and os.path.lexists(path) and SET_ASIDE in edit.after:
        path.rename(_aside(path))
    write_atomically(path, edit.after.encode(*ENCODING), mode=None if edit.before else EXECUTABLE)


def _diff(edit: Edit) -> str:
    before, after = (text.splitlines() for text in (edit.before, edit.after))
    return "\n".join(unified_diff(before, after, str(edit.path), str(edit.path), lineterm=""))
