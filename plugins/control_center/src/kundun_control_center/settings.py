"""The config keys of the Control Center's window."""

import attrs

from kundun.api import param


@attrs.frozen(kw_only=True)
class Window:
    minimize_to_tray: bool = param(True, help="Closing the window leaves the tray icon running.")
    start_with_windows: bool = param(
        False, help="Start the desktop window at login, on any system. It asks you first."
    )


@attrs.frozen(kw_only=True)
class WindowSettings:
    desktop: Window = Window()
