"""The hooks that the Control Center adds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kundun.api import Project, hookspec

if TYPE_CHECKING:
    from kundun_control_center.visit import Visit
    from kundun_daemon.control import Daemon


Window = Callable[[Project, "Daemon", bool], bool]


class Page(NamedTuple):
    """A screen at `/ui/<name>`. A name such as `memory/show` is a part of the `memory` screen.

    template:     a Jinja file, by its absolute path, that extends `layout.html`.
    load:         returns the template's variables. It may raise KundunError.
    needs:        operations without which the page is not shown.
    icon:         SVG path data, drawn as a line on a 24 by 24 grid.
    poll_seconds: for data that changes without an event. Any event refreshes a page.
    """

    name: str
    title: str
    template: str | Path
    load: Callable[[Visit], Mapping[str, Any]]
    needs: tuple[str, ...] = ()
    icon: str = "M5 5h14v14H5z"
    order: int = 85
    poll_seconds: int = 60


@hookspec
def kundun_pages() -> Iterable[Page]:
    """Return this plugin's pages. Health calls it too, so import slow modules in `load`."""
    return ()


@hookspec
def kundun_windows() -> Iterable[Window]:
    """Return functions that show the Control Center in place of the browser.

    `kundun desktop` calls each on the main thread, with the daemon and whether this command
    started it. One blocks until the user exits and returns true, or returns false to decline.
    """
    return ()
