"""Where a project is, and what lies inside it."""

import os
import posixpath
import re
import sys
from pathlib import Path

from kundun.values.errors import InvalidArgument, KundunError

CONFIG_FILE = "kundun.config.json"
DATA_FOLDER = ".kundun"
ROOT_VARIABLE = "KUNDUN_PROJECT_ROOT"
NAME_A_ROOT = f"Run this inside a project, or name one with --project-root or {ROOT_VARIABLE}."


class NoProject(KundunError):
    """No project was found, or its folder cannot be one."""

    code = "no_project"


def native_path(path: str | Path) -> str:
    """Return a path as this system spells it. Editors on Windows send `/c:/project`."""
    return re.sub(r"^[/\\](?=[A-Za-z]:)", "", str(path)) if os.name == "nt" else str(path)


def find_root(named: str | Path | None, start: Path | None = None) -> Path:
    """Return the named folder, else the one in the environment, else the nearest marked parent."""
    return checked_root(named or os.environ.get(ROOT_VARIABLE), start, Path())


def is_marked(folder: Path) -> bool:
    """Return whether a search for the project ends at this folder."""
    return any(os.path.lexists(folder / marker) for marker in (CONFIG_FILE, DATA_FOLDER, ".git"))


def checked_root(named: str | Path | None, start: Path | None, working_folder: Path) -> Path:
    """Return the named folder, else the nearest marked parent of `start` or the working folder."""
    if named:
        root = Path(os.path.realpath(working_folder / os.path.expanduser(native_path(named))))
        if not root.is_dir():
            raise NoProject(f"The project root {root} is not a folder.", "Check the path.")
    else:
        root = _marked_around((working_folder / native_path(start or "")).resolve())
    if root == root.parent or str(root) == os.path.realpath(os.path.expanduser("~")):
        raise NoProject(f"{root} is a home folder or a whole drive, not a project.", NAME_A_ROOT)
    return root


def _marked_around(start: Path) -> Path:
    for folder in (start, *start.parents):
        if is_marked(folder):
            return folder
    raise NoProject(
        f"No project was found at or above {start}.",
        f"{NAME_A_ROOT} `kundun init` makes the current folder a project.",
    )


def relative_to_root(root: Path, path: str) -> str:
    """Return a path as replies spell it: from the root, with `/`. The root itself is empty."""
    text = native_path(path.strip()).replace("\\", "/")
    if text.startswith("//") and not root.as_posix().startswith("//"):
        text = ".."  # merely resolving it would make Windows sign in to that host
    elif os.path.isabs(text) or os.path.splitdrive(text)[0]:
        real = Path(os.path.realpath(text))
        text = real.relative_to(root).as_posix() if real.is_relative_to(root) else ".."
    text = posixpath.normpath(text)
    if text.split("/")[0] in ("..", ""):
        raise InvalidArgument(
            f"The path {path[:200]} is outside the project.",
            f"Give a path inside {root}.",
            code="outside_project",
        )
    return "" if text == "." else text


def inside(base: Path, *parts: str) -> Path:
    """Return a path under a resolved folder, refusing any link or `..` on the way."""
    path = base.joinpath(*parts)
    # Windows leaves a prefix on the result when another process creates the folder meanwhile.
    real = os.path.realpath(path).replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\")
    if not path.is_relative_to(base) or Path(real) != path:
        raise KundunError(
            f"{path} goes through a symbolic link or leaves {base}, so Kundun will not use it.",
            "Remove the link.",
            code="unsafe_path",
        )
    return path


def user_folder() -> Path:
    """Return the folder for what outlives a checkout: snapshots, consent, the project list."""
    if chosen := os.environ.get("KUNDUN_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("kundun", appauthor=False)


def own_command() -> list[str]:
    """Return the command line that starts this Kundun from any folder, without PATH."""
    if getattr(sys, "frozen", False):
        return [sys.executable]
    # Without -P, Python would import modules from the current folder: the project's code.
    return [sys.executable, "-P", "-m", "kundun"]
