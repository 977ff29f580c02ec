"""The tray icon, where the desktop has a tray."""

import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from kundun_desktop.controls import TITLE, MenuItem

Remove = Callable[[], object]


def in_background(action: Callable[[], object]) -> Callable[[], None]:
    """Return a function that runs the action on a new thread, so that the menu stays responsive."""
    return lambda: threading.Thread(target=action, daemon=True).start()


def start_tray(menu: Sequence[MenuItem], icon: Path) -> Remove | None:
    """Show the icon and return what removes it, or None. A click on it runs the first item."""
    items = [MenuItem(label, in_background(action)) for label, action in menu]
    return _qt_tray(items, icon) if sys.platform == "linux" else _native_tray(items, icon)


def _native_tray(menu: Sequence[MenuItem], icon: Path) -> Remove:
    import pystray
    from PIL import Image

    items = [pystray.MenuItem(*item, default=item is menu[0]) for item in menu]
    tray = pystray.Icon("kundun", Image.open(icon), TITLE, pystray.Menu(*items))
    tray.run_detached()
    stop: Remove = tray.stop
    return stop


def _qt_tray(menu: Sequence[MenuItem], icon: Path) -> Remove | None:
    """Show the icon with Qt. On X11 pystray's icon has no menu, and may get no clicks."""
    from PySide6 import QtWebEngineWidgets  # noqa: F401 - must precede the application
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

    application = QApplication.instance() or QApplication(["kundun"])
    if not QSystemTrayIcon.isSystemTrayAvailable():
        return None
    popup, tray = QMenu(), QSystemTrayIcon(QIcon(str(icon)), application)
    for label, action in menu:
        popup.addAction(label.replace("&", "&&")).triggered.connect(action)
    clicked = QSystemTrayIcon.ActivationReason.Trigger
    tray.activated.connect(lambda reason: reason == clicked and menu[0].action())
    tray.setContextMenu(popup)
    tray.setToolTip(TITLE)
    tray.show()
    return lambda: (tray.hide(), popup.close())
