"""The Control Center: web pages that the daemon serves, and `kundun desktop`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from kundun.api import Command, Operation, Section, hookimpl, lazy

if TYPE_CHECKING:
    from kundun_control_center.hookspecs import Page
    from kundun_daemon.hookspecs import Routes

COMMANDS = ("desktop",)


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any] | Command[Any, Any]]:
    from kundun_control_center import configuration, desktop, importing

    return [desktop.DESKTOP, *configuration.OPERATIONS, importing.IMPORT_SOURCE]


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_control_center.settings import WindowSettings

    return [WindowSettings]


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_control_center.sections import SECTIONS

    return SECTIONS


@hookimpl
def kundun_hookspecs() -> Iterable[object]:
    from kundun_control_center import hookspecs

    return [hookspecs]


@hookimpl
def kundun_pages() -> Iterable[Page]:
    from kundun_control_center.screens import PAGES

    return PAGES


@hookimpl
def kundun_routes() -> Iterable[Routes]:
    from kundun_daemon.hookspecs import Routes

    return [
        Routes(
            "/ui", lazy("kundun_control_center.site:build_routes"), ("/ui/static/",), _locked_page
        )
    ]


def _locked_page() -> str:
    from kundun_control_center.rendering import render

    return render("locked.html")
