"""Start at login: the Run key on Windows, a launch agent on macOS, an autostart entry on Linux."""

import os
import plistlib
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from kundun.api import Project, own_command, write_atomically
from kundun_desktop.settings import DesktopSettings

RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
SETTING = "desktop.startWithWindows"


class LoginItem:
    """One for each project. Only the user's own answer creates it, never a config alone."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._name = f"kundun-{project.user_folder.name}"
        self.question = f"Open the Control Center for {project.root} whenever you log in?"

    def choose(self, enabled: bool) -> None:
        """Act on the user's answer, and keep the config in step."""
        self._store(self._command() if enabled else None)
        if enabled != self._is_wanted():
            self._project.update_config({SETTING: enabled})

    def follow_config(self, ask: Callable[[str], bool]) -> None:
        if self._is_wanted() != self.exists():
            self.choose(self._is_wanted() and ask(self.question))

    def _is_wanted(self) -> bool:
        return self._project.settings(DesktopSettings).desktop.start_with_windows

    def _command(self) -> list[str]:
        program, *arguments = own_command()
        # On Windows these twins of the interpreter and of kundun.exe open no console.
        twins = (Path(program).with_name(name) for name in ("pythonw.exe", "kundun-desktop.exe"))
        program = next((str(twin) for twin in twins if twin.exists()), program)
        return [program, *arguments, "--project-root", str(self._project.root), "desktop"]

    if sys.platform == "win32":

        def exists(self) -> bool:
            import winreg

            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
                values = range(winreg.QueryInfoKey(key)[1])
                return self._name in (winreg.EnumValue(key, number)[0] for number in values)

        def _store(self, command: list[str] | None) -> None:
            import winreg

            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
                if command:
                    line = subprocess.list2cmdline(command)
                    winreg.SetValueEx(key, self._name, 0, winreg.REG_SZ, line)
                elif self.exists():
                    winreg.DeleteValue(key, self._name)

    else:

        def exists(self) -> bool:
            return self._file().exists()

        def _store(self, command: list[str] | None) -> None:
            if command is None:
                self._file().unlink(missing_ok=True)
            elif sys.platform == "darwin":
                agent = {"Label": self._name, "ProgramArguments": command, "RunAtLoad": True}
                write_atomically(self._file(), plistlib.dumps(agent))
            else:
                write_atomically(self._file(), desktop_entry(command))

        def _file(self) -> Path:
            if sys.platform == "darwin":
                return Path.home() / "Library" / "LaunchAgents" / f"{self._name}.plist"
            config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
            return Path(config, "autostart", f"{self._name}.desktop")


def desktop_entry(command: list[str]) -> str:
    """Return an autostart file. `Exec` is escaped twice: as a command line, then as a value."""
    quoted = (
        '"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%") + '"' for word in command
    )
    line = " ".join(quoted).replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
    return f"[Desktop Entry]\nType=Application\nName=Kundun Control Center\nExec={line}\n"
