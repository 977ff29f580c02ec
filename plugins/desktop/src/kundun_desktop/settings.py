"""The config keys that this plugin acts on. The Control Center declares and describes them."""

import attrs


@attrs.frozen(kw_only=True)
class Desktop:
    minimize_to_tray: bool = True
    start_with_windows: bool = False


@attrs.frozen(kw_only=True)
class DesktopSettings:
    desktop: Desktop = Desktop()
