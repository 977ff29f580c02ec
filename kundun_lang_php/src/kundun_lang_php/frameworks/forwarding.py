"""The members that Laravel forwards or generates, and those of PHP's enums."""

import re

from kundun.api import Reference, Symbol
from kundun_contracts.frameworks import Framework, MissingMember

SELF, CALL, MANY = Reference.SELF, Reference.CALL, Reference.MANY
GENERATING = re.compile(r"scope([A-Z]\w*)|[gs]et([A-Z]\w*)Attribute")
MODELS = {"Model", "Authenticatable", "User", "Pivot"}
DISPATCHING = ("dispatch", "dispatchSync", "dispatchIf", "dispatchUnless", "dispatchAfterResponse")
RECORD_METHODS = """
    create find findOr findOrFail findOrNew first firstOrCreate firstOrFail firstOrNew firstWhere
    forceCreate last make sole updateOrCreate
"""
QUERY_METHODS = """
    all cursor get has latest lazy limit oldest onlyTrashed orWhere orderBy paginate query select
    skip take where whereHas whereIn whereNotIn whereNotNull whereNull with withCount withTrashed
"""


def generated_members(symbol: Symbol) -> list[str]:
    """Return `visible` for `scopeVisible`, and `full_name` for `getFullNameAttribute`."""
    if symbol.name == "handle" and symbol.parent:
        return list(DISPATCHING)
    if not (match := GENERATING.fullmatch(symbol.name)):
        return []
    if match[1]:
        return [match[1][0].lower() + match[1][1:]]
    return [re.sub(r"(?<=.)(?=[A-Z])", "_", match[2]).lower()]


def laravel_member(missing: MissingMember) -> str | None:
    name = missing.name
    if "Facade" in missing.ancestors and missing.members("getFacadeAccessor"):
        return f"{SELF}.getFacadeAccessor.{CALL}.{Reference.INSTANCE}.{name}"
    if name in DISPATCHING and missing.on_type and missing.members("handle"):
        return f"{SELF}.handle"
    if MODELS.isdisjoint(missing.ancestors):
        return None
    words = "".join(word[:1].upper() + word[1:] for word in name.split("_"))
    if missing.members(f"scope{words}"):
        return f"{SELF}.scope{words}"
    if missing.members(f"get{words}Attribute"):
        return f"{SELF}.get{words}Attribute.{CALL}"
    if name in QUERY_METHODS.split():
        return f"{SELF}.{CALL}.{MANY}"
    return f"{SELF}.{CALL}" if name in RECORD_METHODS.split() else None


def enum_member(missing: MissingMember) -> str | None:
    own = f"{SELF}.{CALL}"
    members = {"from": own, "tryFrom": own, "cases": f"{own}.{MANY}"}
    return members.get(missing.name) if missing.holder.kind == "enum" else None


ENUMS = Framework(name="PHP enums", family="php", forwards=enum_member)
