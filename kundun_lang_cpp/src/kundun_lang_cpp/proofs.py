"""What is sure to fail in C and C++."""

import re

from kundun.api import Proofs, Symbol

PURE = re.compile(r"\)[^()]*=\s*0\s*;?$")
# A smart pointer's or an optional's own members, which `.` reaches where `->` would not.
OF_HOLDERS = re.compile(r"get|reset|release|swap|lock|use_count|(?:has_)?value\w*|operator.*|~.*")


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    return not member.name.startswith("~") and bool(PURE.search(member.signature))


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=lambda symbol: None,
    has_anyway=lambda index, file, name: bool(OF_HOLDERS.fullmatch(name)),
    is_compiled=True,
    # A macro, a directive, a template or `using` may declare anything.
    makes_members=r"(?m)^\s*(?:[A-Z][A-Z_\d]{2,}\s*(?:\(|;?$)|#|using \w+::|template\b)",
    guards=r"\btemplate\b|(?m:^\s*#)",
)
