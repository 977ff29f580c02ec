"""Symbols, references, impact and the repository map."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Operation, hookimpl


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_graph.operations import OPERATIONS

    return OPERATIONS
