"""What is sure to fail in Kotlin."""

import re

from kundun.api import File, Index, Proofs, Symbol

# The members of `Any`, of enums and of data classes, and the extensions that need no import.
OF_OBJECTS = """
    equals hashCode toString copy name ordinal entries values valueOf compareTo class java javaClass
    let also apply run takeIf takeUnless to runCatching use Companion INSTANCE serializer invoke
    coerceAtLeast coerceAtMost coerceIn rangeTo declaringJavaClass isInitialized value getValue
"""


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    is_marked = re.match(r"(?:\w+ )*?abstract ", member.signature)
    is_given = member.has_body or re.search(r"\bget\s*\(|\bby\b|=", source)
    is_own = member.kind in ("method", "field", "property") and not member.extends
    return is_own and bool(is_marked or (holder.kind == "interface" and not is_given))


def is_abstract(symbol: Symbol) -> bool:
    is_open = re.search(r"\b(?:abstract|sealed|expect|by) ", symbol.signature)
    return symbol.kind not in ("class", "object") or bool(is_open)


def has_anyway(index: Index, file: File, name: str) -> bool:
    """Any other extension must be imported."""
    is_imported = any(
        taken.member == "*" or taken.alias == name for taken in index.facts(file).imports
    )
    return is_imported or name in OF_OBJECTS.split() or name.startswith("component")


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=is_abstract,
    has_anyway=has_anyway,
    plain_bases=("Serializable", "Comparable"),
    is_compiled=True,
    marks_overrides=True,
    checks_calls=True,
    makes_members=r"\bexpect (?:\w+ )*(?:class|object|interface)\b|@Parcelize",
    guards=r"\b(?:is|as\??) [A-Z]|\bthis\b|->[\s\S]*\bit\b|assertIs|shouldBe|InstanceOf|IsInstance",
    generated_types=r"[a-z]\w*|R|BR|Res|Build\w*Config|Q[A-Z]\w*|\w*_\w*|(?:Dagger|Hilt)\w+"
    r"|\w+(?:Impl|Builder|Binding|Grpc|Args|Directions|Adapter|Queries|Database)",
)
