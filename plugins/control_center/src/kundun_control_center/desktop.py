"""`kundun desktop`."""

from typing import Any, NamedTuple

import attrs

from kundun.api import Command, Host, param


@attrs.frozen(kw_only=True)
class DesktopParameters:
    browser: bool = param(False, help="Use the browser even where the desktop window is installed.")
    print_link: bool = param(False, help="Open nothing, and print a one-time sign-in link.")


class Opened(NamedTuple):
    url: str
    opened: bool
    sign_in_link: str | None = None


def open_desktop(host: Host, given: DesktopParameters) -> Opened | None:
    import webbrowser

    from kundun_daemon import control

    project = host.project()
    found = control.find(project)
    daemon = found or control.start(project)
    if not (given.browser or given.print_link):
        windows: list[Any] = host.plugins.collect("kundun_windows", object)
        if any(show(project, daemon, not found) for show in windows):
            return None
    link = daemon.sign_in_link("/ui/dashboard")
    opened = not given.print_link and webbrowser.open(link)
    return Opened(f"{daemon.url}/ui/dashboard", opened, None if opened else link)


def render(result: Opened | None) -> str:
    assert result
    if result.sign_in_link:
        return f"Open this link within a minute. It signs a browser in once:\n{result.sign_in_link}"
    return f"The Control Center is open at {result.url}. `kundun daemon --stop` ends it."


DESKTOP = Command(
    command="desktop",
    summary="Open the Control Center, signed in. Starts the daemon if none is running.",
    details="It opens in the browser, or with kundun-agent[desktop] in a window with a tray icon.",
    parameters=DesktopParameters,
    run=open_desktop,
    render=render,
)
