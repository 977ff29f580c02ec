"""The Control Center in a window of its own."""

import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec

import webview
from webview.menu import Menu, MenuAction

from kundun.api import KundunError, Project
from kundun_daemon.control import Daemon
from kundun_desktop.controls import TITLE, Controls
from kundun_desktop.icon import draw_icon
from kundun_desktop.login import LoginItem
from kundun_desktop.tray import in_background, start_tray

CONFIG_POLL_SECONDS = 2
ICON_PIXELS = 256


def show(project: Project, daemon: Daemon, started: bool) -> bool:
    """Block until the user exits. False where no window can be shown."""
    if sys.platform == "linux" and not _can_show_qt():
        return False
    controls = Controls(project, owns_daemon=started)
    menu = controls.menu()
    window = webview.create_window(
        f"{TITLE}: {project.root.name}",
        daemon.sign_in_link("/ui/dashboard"),
        width=1280,
        height=860,
        min_size=(420, 480),
        text_select=True,
    )
    assert window
    controls.window = window
    window.events.closing += controls.may_close
    icon = project.user_folder / ("icon.ico" if sys.platform == "win32" else "icon.png")
    icon.parent.mkdir(parents=True, exist_ok=True)
    draw_icon(ICON_PIXELS).save(icon)
    remove_tray = start_tray(menu, icon)
    controls.has_tray = remove_tray is not None
    _on_termination(menu[-1].action)
    try:
        # The menu is in the window too, for desktops without a tray.
        actions = [MenuAction(label, in_background(action)) for label, action in menu[1:]]
        webview.start(
            in_background(partial(_follow_login_setting, project, controls)),
            menu=[Menu("Kundun", [*actions])],
            icon=str(icon),
            gui="qt" if sys.platform == "linux" else None,
        )
    except webview.WebViewException:
        return False
    finally:
        controls.exiting.set()
        if remove_tray:
            remove_tray()
    controls.release_daemon()
    return True


def _can_show_qt() -> bool:
    has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return bool(has_screen and find_spec("PySide6"))


def _on_termination(action: Callable[[], object]) -> None:
    """Run an action on SIGTERM. Python's own handlers never run while a GUI loop idles."""
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach())
    signal.signal(signal.SIGTERM, lambda *_: None)
    in_background(lambda: listener.recv(1) and action())()


def _follow_login_setting(project: Project, controls: Controls) -> None:
    """Ask the user and update the login item whenever the Settings page changes its key."""
    while not controls.exiting.wait(CONFIG_POLL_SECONDS):
        with suppress(KundunError, OSError):
            LoginItem(project).follow_config(
                partial(controls.window.create_confirmation_dialog, TITLE)
            )
