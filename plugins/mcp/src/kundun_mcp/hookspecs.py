"""The hook that this plugin adds."""

from collections.abc import Iterable
from pathlib import Path

from kundun.api import hookspec


@hookspec
def kundun_known_projects() -> Iterable[Path]:
    """Return the roots of this machine's projects, as they are now: it may be called again.

    `kundun mcp --projects` serves them when it is given none.
    """
    return ()
