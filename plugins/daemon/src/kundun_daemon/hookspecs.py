"""The hook through which other plugins add routes to the daemon."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from kundun.api import Project, hookspec

if TYPE_CHECKING:
    from starlette.routing import BaseRoute


class Routes(NamedTuple):
    """Starlette routes. They stand behind the daemon's Host, Origin and token checks.

    build:         called once, as the daemon starts, so import Starlette there.
    open_prefixes: paths that start like this may be read without the token.
    locked_page:   the HTML that a browser gets when it is not signed in.
    """

    name: str
    build: Callable[[Project], Iterable[BaseRoute]]
    open_prefixes: tuple[str, ...] = ()
    locked_page: Callable[[], str] | None = None


@hookspec
def kundun_routes() -> Iterable[Routes]:
    """Return this plugin's routes. If `build` raises, they are left out and health says why."""
    return ()
