"""What the menu and the close button do, whatever shows them."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Protocol

from kundun.api import KundunError, Project
from kundun_daemon import control
from kundun_desktop.settings import DesktopSettings

TITLE = "Kundun Control Center"


class Window(Protocol):
    def load_url(self, url: str) -> None: ...
    def show(self) -> None: ...
    def hide(self) -> None: ...
    def destroy(self) -> None: ...
    def create_confirmation_dialog(self, title: str, message: str) -> bool: ...


class MenuItem(NamedTuple):
    label: str
    action: Callable[[], object]


class Controls:
    """The window's actions. With `owns_daemon`, the daemon was started for it and ends with it."""

    window: Window

    def __init__(self, project: Project, owns_daemon: bool) -> None:
        self._project = project
        self._owns_daemon = owns_daemon
        self.has_tray = False
        self.exiting = threading.Event()

    def menu(self) -> list[MenuItem]:
        actions: dict[str, Callable[[], object]] = {
            f"Open {TITLE}": self._open,
            f"Current Project: {self._project.root.name}": partial(self._open, "dashboard"),
            "Scan Current Project": partial(self._call, "scan_project"),
            "Run Cleanup": partial(self._call, "cleanup"),
            "Pause Indexing": partial(self._call, "pause_indexing"),
            "Resume Indexing": partial(self._call, "resume_indexing"),
            "Show Logs": partial(self._open, "logs"),
            "Restart MCP Server": self._restart,
            "Exit": self._exit,
        }
        return [MenuItem(label, partial(self._explained, run)) for label, run in actions.items()]

    def may_close(self) -> bool:
        """Return whether to close.

        The window is hidden instead where a tray icon can bring it back.
        """
        with suppress(KundunError):
            wanted = self._project.settings(DesktopSettings).desktop.minimize_to_tray
            if wanted and self.has_tray and not self.exiting.is_set():
                self.window.hide()
                return False
        return True

    def release_daemon(self) -> None:
        if self._owns_daemon and (daemon := control.find(self._project)):
            daemon.stop()

    def _explained(self, action: Callable[[], object]) -> None:
        try:
            action()
        except KundunError as error:
            self.window.show()
            self.window.create_confirmation_dialog(TITLE, str(error))

    def _daemon(self) -> control.Daemon:
        if found := control.find(self._project):
            return found
        self._owns_daemon = True
        return control.start(self._project)

    def _open(self, page: str | None = None) -> None:
        if page or not control.find(self._project):
            self.window.load_url(self._daemon().sign_in_link(f"/ui/{page or 'dashboard'}"))
        self.window.show()

    def _call(self, operation: str) -> None:
        self._daemon().call(operation)

    def _restart(self) -> None:
        self.window.load_url(self._daemon().restart().sign_in_link("/ui/dashboard"))

    def _exit(self) -> None:
        self.exiting.set()
        self.window.destroy()
