"""The hook that this plugin adds."""

from collections.abc import Iterable
from pathlib import Path

from kundun.api import hookspec


@hookspec
def kundun_known_projects() -> Iterable[Path]:
    """Return the roots that `kundun mcp --projects` serves when it is given none. Called once."""
    return ()
