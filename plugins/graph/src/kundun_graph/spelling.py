"""How a TARGET is spelt. This needs no graph, so `read` and `symbol` start without one."""

from collections.abc import Sequence

from kundun.api import Location


def bare(target: str) -> str:
    return target.strip().strip("`").removesuffix("()")


def is_loose_match(target: str, found: Sequence[Location]) -> bool:
    """Return whether a dotted name fits only by a file's name or in another letter case.

    `auth.failed` is a key before it is a `failed` in `auth.js`, or in the class `Auth`.
    """
    name = bare(target)
    if "." not in name or ":" in name:
        return False
    return not any(
        symbol is None or (symbol.parent and name.endswith(symbol.qualified_name))
        for _, symbol in found
    )
