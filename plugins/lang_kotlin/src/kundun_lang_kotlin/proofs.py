"""What is sure to fail in Kotlin."""

import re

from kundun.api import Proofs, Symbol


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    is_marked = re.match(r"(?:\w+ )*?abstract ", member.signature)
    is_given = member.has_body or re.search(r"\bget\s*\(|\bby\b|=", source)
    is_own = member.kind in ("method", "field", "property") and not member.extends
    return is_own and bool(is_marked or (holder.kind == "interface" and not is_given))


def is_abstract(symbol: Symbol) -> bool:
    is_open = re.search(r"\b(?:abstract|sealed|expect|by) ", symbol.signature)
    return symbol.kind not in ("class", "object") or bool(is_open)


# Smart casts, implied receivers and extensions mislead too often to judge new members and calls.
PROOFS = Proofs(
    is_required=is_required,
    is_abstract=is_abstract,
    plain_bases=("Serializable", "Comparable"),
    is_compiled=True,
    marks_overrides=True,
    makes_members=r"\bexpect (?:\w+ )*(?:class|object|interface)\b|@Parcelize",
    generated_types=r"[a-z]\w*|R|BR|Res|Build\w*Config|Q[A-Z]\w*|\w*_\w*|(?:Dagger|Hilt)\w+"
    r"|\w+(?:Impl|Builder|Binding|Grpc|Args|Directions|Adapter|Queries|Database)",
)
