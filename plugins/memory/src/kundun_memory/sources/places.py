"""Where other tools keep what they know about a project."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from kundun.api import JsonText, KundunError, Project, decode, inside, read_regular

SETTINGS_BYTES = 50_000_000
CLAUDE_NAME_CHARACTERS = 200
CLAUDE_SETTING = "autoMemoryDirectory"
SERVER_VARIABLE = "MEMORY_FILE_PATH"
PROJECT_SERVERS = (
    *(".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json", ".gemini/settings.json"),
    *(".codex/config.toml", ".github/mcp.json", ".kiro/settings/mcp.json", ".junie/mcp/mcp.json"),
    *(".zed/settings.json", "opencode.json", "opencode.jsonc"),
)
USER_SERVERS = (".cursor/mcp.json", ".gemini/settings.json", ".codex/config.toml")
PROJECT_VARIABLE = r"\$\{(?:workspaceFolder|workspaceRoot|CLAUDE_PROJECT_DIR|PWD)(?::-[^}]*)?\}"


def in_project(relative: str, project: Project) -> list[Path]:
    """Return a place in this worktree or, since git may ignore it, in the main one."""
    for root in (project.root, project.stores.main_root):
        with suppress(KundunError):  # a link, which may lead anywhere
            if (place := inside(root, relative)).exists():
                return [place]
    return []


def _settings(file: Path, wanted: str) -> dict[str, Any]:
    """Return a client's settings, if they can be read and hold the wanted word."""
    with suppress(OSError, ValueError, RecursionError):
        raw = read_regular(file.resolve(), SETTINGS_BYTES)[0]
        if wanted.encode() in raw.replace(b"\0", b""):  # spares hooks the decoding
            text = decode(raw)
            return tomllib.loads(text) if file.suffix == ".toml" else dict(JsonText(text).value)
    return {}


def claude_folders(project: Project) -> list[Path]:
    """Return the folder of Claude Code's auto memory, which all of a repository shares."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    if moved := _moved_claude_folder(project, home):
        return [moved]
    root = project.stores.main_root
    repository = next((top for top in (root, *root.parents) if (top / ".git").exists()), root)
    # JavaScript counts a character outside the basic plane twice.
    name = re.sub("[^A-Za-z0-9]", lambda c: "--" if c[0] > "\uffff" else "-", str(repository))
    if len(name) <= CLAUDE_NAME_CHARACTERS:
        return [home / "projects" / name / "memory"]
    cut = list(home.glob(f"projects/{name[:CLAUDE_NAME_CHARACTERS]}*/memory"))
    return cut if len(cut) == 1 else []


def _moved_claude_folder(project: Project, home: Path) -> Path | None:
    own = (project.root / ".claude" / name for name in ("settings.local.json", "settings.json"))
    for file in (*own, home / "settings.json"):
        value = _settings(file, CLAUDE_SETTING).get(CLAUDE_SETTING)
        if not isinstance(value, str) or not os.path.isabs(os.path.expanduser(value)):
            continue
        folder = Path(os.path.expanduser(value)).resolve()
        # A repository that was only cloned must not have the user's other files read.
        if file.parent == home or folder.is_relative_to(project.root) or _is_users(project, file):
            return folder
    return None


def _is_users(project: Project, file: Path) -> bool:
    """Whether git shows that a settings file did not come with the repository."""
    is_linked = file.resolve() != file
    tracked = project.git.run("ls-files", "--recurse-submodules", "--", ".claude") or ""
    is_tracked = f".claude/{file.name}" in tracked.lower().split("\n")
    return not is_linked and not is_tracked and project.git.head() is not None


def memory_server_files(project: Project) -> list[Path]:
    """Return the files that the project's servers use, or else those of the user's own."""
    claude_home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home())
    claude = _settings(claude_home / ".claude.json", SERVER_VARIABLE)
    projects = claude.pop("projects", None)
    own: list[object] = [_settings(project.root / f, SERVER_VARIABLE) for f in PROJECT_SERVERS]
    if isinstance(projects, dict):
        own += (settings for root, settings in projects.items() if Path(root) == project.root)
    users = [claude, *(_settings(Path.home() / name, SERVER_VARIABLE) for name in USER_SERVERS)]
    for values in (_values_of(SERVER_VARIABLE, own), _values_of(SERVER_VARIABLE, users)):
        paths = (re.sub(PROJECT_VARIABLE, lambda _: str(project.root), value) for value in values)
        if files := [project.root / os.path.expanduser(path) for path in paths]:
            return list(dict.fromkeys(files))
    return []


def _values_of(key: str, settings: object) -> Iterator[str]:
    """Yield a key's values at any depth, since each client nests its servers in its own way."""
    if isinstance(settings, dict):
        if isinstance(value := settings.get(key), str) and value:
            yield value
        settings = list(settings.values())
    for item in settings if isinstance(settings, list) else ():
        yield from _values_of(key, item)
