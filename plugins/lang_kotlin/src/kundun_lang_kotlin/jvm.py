"""How Kotlin and Java see each other's members."""

import re

from kundun.api import Reference, Symbol
from kundun_contracts.frameworks import Framework, MissingMember
from kundun_contracts.keywords import modifiers_of

ACCESSOR = re.compile(r"[gs]et([A-Z]\w*)")


def _capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


def _property_of(accessor: str) -> str | None:
    match = ACCESSOR.fullmatch(accessor)
    return match and match[1][0].lower() + match[1][1:]


def other_names(symbol: Symbol) -> list[str]:
    """Return the accessors of a Kotlin property, or the property of a Java accessor."""
    if symbol.parent and modifiers_of(symbol) & {"val", "var"}:
        return [f"get{_capitalized(symbol.name)}", f"set{_capitalized(symbol.name)}"]
    is_java = symbol.kind == "method" and "fun " not in symbol.signature
    return [name] if is_java and (name := _property_of(symbol.name)) else []


def other_member(missing: MissingMember) -> str | None:
    name = missing.name
    if name in ("Companion", "INSTANCE") and missing.on_type:
        return f"{Reference.SELF}.{Reference.CALL}.{Reference.CLASS}"
    held = missing.members(_property_of(name) or "")
    if held and name in other_names(held[0]):
        return f"{Reference.SELF}.{held[0].name}"
    getters = missing.members(f"get{_capitalized(name)}")
    if getters and name in other_names(getters[0]):
        return f"{Reference.SELF}.{getters[0].name}.{Reference.CALL}"
    return None


JVM = Framework(
    name="Kotlin on the JVM",
    family="java",
    is_used=lambda index: "kotlin" in index.language_names(),
    generates=other_names,
    forwards=other_member,
)
