"""The hook that this plugin adds."""

from collections.abc import Iterable

from kundun.api import hookspec
from kundun_contracts.frameworks import Framework


@hookspec
def kundun_frameworks() -> Iterable[Framework]:
    """Return this plugin's frameworks and template languages.

    Called when references are first resolved. If a framework fails on a file, that file's links
    are left out, and the answer has a note.
    """
    return ()
