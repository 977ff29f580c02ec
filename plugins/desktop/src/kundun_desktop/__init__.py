"""The Control Center's window and tray icon."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from kundun.api import Operation, hookimpl, lazy
from kundun.api import Project as Project

if TYPE_CHECKING:
    from kundun_daemon.control import Daemon as Daemon

COMMANDS = ("autostart",)


@hookimpl(optionalhook=True)
def kundun_windows() -> Iterable[Callable[..., bool]]:
    return [lazy("kundun_desktop.window:show")]


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_desktop.command import AUTOSTART

    return [AUTOSTART]
