"""The projects used on this machine: one small file each, so that no two processes collide."""

import hashlib
import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from kundun.api import KundunError, Project, timestamp, user_folder, write_atomically


class KnownProject(NamedTuple):
    name: str
    root: str
    last_used_at: str


def _folder() -> Path:
    return user_folder() / "known-projects"


def register(project: Project) -> None:
    """Put a project on the list. The file's modification time is its last use."""
    file = _folder() / f"{hashlib.sha256(os.fsencode(project.root)).hexdigest()[:16]}.json"
    if project.root.is_relative_to(user_folder().resolve()):  # the user's own store has no code
        return
    with suppress(OSError, KundunError):
        content = json.dumps({"name": project.name, "root": str(project.root)}).encode()
        if file.is_file() and file.read_bytes() == content:
            file.touch()
        else:
            write_atomically(file, content)


def known_projects() -> list[KnownProject]:
    """Return the projects, the most recently used first. One whose folder is gone is forgotten."""
    projects = []
    for file in _folder().glob("*.json"):
        with suppress(OSError, ValueError, TypeError):
            used_at = timestamp(datetime.fromtimestamp(file.stat().st_mtime, UTC))
            known = KnownProject(**json.loads(file.read_bytes()), last_used_at=used_at)
            if os.path.isdir(known.root):
                projects.append(known)
            else:
                file.unlink()
    return sorted(projects, key=lambda known: known.last_used_at, reverse=True)
