"""A way to start a Kundun that is installed inside a project, without naming that project."""

import hashlib
import os
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from kundun.api import user_folder


class Launcher(NamedTuple):
    """`path`, in the user's data folder, stands for `script`."""

    script: Path
    path: Path

    def save(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(self.path):
            # A link needs a privilege on Windows, where the script names its interpreter in full.
            (shutil.copy if sys.platform == "win32" else os.symlink)(self.script, self.path)


def launcher_for(root: Path) -> Launcher | None:
    """Return a launcher if this installation lies in a project, as in its `.venv`."""
    if not Path(sys.executable).parent.resolve().is_relative_to(root):
        return None
    script = Path(sysconfig.get_path("scripts"), "kundun.exe" if os.name == "nt" else "kundun")
    script = Path(sys.executable) if getattr(sys, "frozen", False) else script
    name = hashlib.sha256(os.fsencode(script)).hexdigest()[:12]
    return Launcher(script, user_folder() / "launchers" / name / script.name)
