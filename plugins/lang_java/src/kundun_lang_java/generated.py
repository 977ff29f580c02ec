"""The members that Lombok and the compiler generate."""

import re

from kundun.api import Reference, Symbol
from kundun_contracts.frameworks import Framework, MissingMember, refers_to

SELF, CALL = Reference.SELF, Reference.CALL
ACCESSOR = re.compile(r"(?:get|is|set|with)([A-Z]\w*)")
BUILDING = ("builder", "toBuilder", "build")


def accessor_names(symbol: Symbol) -> list[str]:
    capitalized = symbol.name[:1].upper() + symbol.name[1:]
    prefixes = ("get", "is", "set", "with") if symbol.kind == "field" else ()
    return [prefix + capitalized for prefix in prefixes]


def lombok_member(missing: MissingMember) -> str | None:
    """Return the field behind an accessor. One that starts with `with` gives the object again."""
    if missing.name in BUILDING or missing.name == f"{missing.holder.name}Builder":
        return f"{SELF}.{CALL}"  # a builder has the fields of what it builds, and stands for that
    if not (accessor := ACCESSOR.fullmatch(missing.name)):
        return None
    field = accessor[1][0].lower() + accessor[1][1:]
    if not missing.members(field):
        return None
    return f"{SELF}.{CALL}" if missing.name.startswith("with") else f"{SELF}.{field}"


def enum_member(missing: MissingMember) -> str | None:
    members = {"valueOf": f"{SELF}.{CALL}", "values": f"{SELF}.{CALL}.{Reference.MANY}"}
    return members.get(missing.name) if missing.holder.kind == "enum" else None


LOMBOK = Framework(
    name="Lombok",
    family="java",
    is_used=refers_to("lombok"),
    generates=accessor_names,
    forwards=lombok_member,
)
ENUMS = Framework(name="Java enums", family="java", forwards=enum_member)
