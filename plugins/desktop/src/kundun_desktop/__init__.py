"""The Control Center's window and tray icon."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from kundun.api import Operation, Project, hookimpl

if TYPE_CHECKING:
    from kundun_daemon.control import Daemon


def _show(project: Project, daemon: Daemon, started: bool) -> bool:
    from kundun_desktop.window import show

    return show(project, daemon, started)


@hookimpl(optionalhook=True)
def kundun_windows() -> Iterable[Callable[..., bool]]:
    return [_show]


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_desktop.command import AUTOSTART

    return [AUTOSTART]
