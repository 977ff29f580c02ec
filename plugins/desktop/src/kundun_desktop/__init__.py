"""The Control Center's window and tray icon."""

from collections.abc import Callable, Iterable
from typing import Any

from kundun.api import Operation, hookimpl, lazy

COMMANDS = ("autostart",)


@hookimpl(optionalhook=True)
def kundun_windows() -> Iterable[Callable[..., bool]]:
    return [lazy("kundun_desktop.window:show")]


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_desktop.command import AUTOSTART

    return [AUTOSTART]
