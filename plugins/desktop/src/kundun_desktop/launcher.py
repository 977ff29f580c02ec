"""The frozen application. With arguments it is `kundun`; started from a menu it opens a project."""

import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

from kundun.api import Host, own_command


def main() -> None:
    is_windowed = Path(sys.executable).stem.endswith("-desktop")
    if sys.argv[1:] or not is_windowed:
        entry_points(group="console_scripts")["kundun"].load()()
    elif root := _last_project() or _chosen_folder():
        subprocess.run([*own_command(), "--project-root", str(root), "desktop"], check=False)


def _last_project() -> Path | None:
    return next(iter(Host().plugins.collect("kundun_known_projects", Path)), None)


def _chosen_folder() -> str | None:
    import webview

    chosen: list[str] = []
    window = webview.create_window("Kundun Control Center", html="<p>Choose a project's folder.")
    assert window

    def ask() -> None:
        chosen.extend(window.create_file_dialog(webview.FileDialog.FOLDER) or ())
        window.destroy()

    webview.start(ask)
    return next(iter(chosen), None)


if __name__ == "__main__":
    main()
