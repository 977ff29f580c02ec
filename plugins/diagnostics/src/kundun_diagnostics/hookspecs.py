"""The hook that this plugin adds."""

from collections.abc import Iterable

from kundun.api import hookspec
from kundun_contracts.toolchains import Toolchain


@hookspec
def kundun_toolchains() -> Iterable[Toolchain]:
    """Return how to test and lint this plugin's languages. Called when commands are suggested."""
    return ()
