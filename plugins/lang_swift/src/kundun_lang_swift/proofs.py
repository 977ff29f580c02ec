"""What is sure to fail in Swift."""

import re

from kundun.api import Proofs, Symbol

# What every type, a plain enum and an optional have, and what a property wrapper adds.
OF_ALL_TYPES = re.compile(
    r"self|init|Type|Protocol|hash\w*|map|flatMap|some|none|debugDescription|take|[$_\d]\w*"
)


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    is_open = member.kind in ("method", "property") and not (member.has_body or member.extends)
    is_optional = "optional " in member.signature or member.name in ("init", "subscript")
    return holder.kind == "interface" and is_open and not is_optional


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=lambda symbol: symbol.kind not in ("class", "struct", "enum"),
    has_anyway=lambda index, file, name: bool(OF_ALL_TYPES.fullmatch(name)),
    is_compiled=True,
    marks_overrides=True,
    checks_calls=True,
    rewrites=r"(?m)^\s*@(?!MainActor|available|discardableResult|inlinable|objc|frozen)",
    # A pattern's variables are not read, and a variadic parameter is read as one value.
    guards=r"\b(?:is|as[?!]?) [A-Z]|\bcase\b.*\b(?:let|var)\b|[\w>]\.\.\.[,)]",
)
