"""Renames a definition with all that refers to it. `docs/asking.md` is the manual.

Each module builds on those before it:

    dialects, source    what differs between languages, and a file as it is saved
    family, uses        the definitions that share the name, and the facts that mean them
    places, syntax      where in its line such a fact stands, and what must change with it
    refusals, plan      what cannot be renamed, and the edits with what is left to review
    rename              the operation
"""

from collections.abc import Iterable
from typing import Any

from kundun.api import Operation, hookimpl

COMMANDS = ("rename",)


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_rename.operations import RENAME_SYMBOL

    return [RENAME_SYMBOL]
