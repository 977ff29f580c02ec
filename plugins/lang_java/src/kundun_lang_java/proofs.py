"""What is sure to fail in Java."""

import re

from kundun.api import Proofs, Symbol

OF_OBJECTS = """
    equals hashCode toString getClass clone finalize notify notifyAll wait class this super length
    values valueOf name ordinal compareTo getDeclaringClass describeConstable annotationType
"""


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    is_marked = re.search(r"\babstract ", member.signature)
    is_open = member.kind == "method" and not member.has_body
    return is_open and (holder.kind == "interface" or bool(is_marked))


def is_abstract(symbol: Symbol) -> bool:
    """An enum's constants may each bring their own methods."""
    return symbol.kind not in ("class", "record") or "abstract " in symbol.signature


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=is_abstract,
    has_anyway=lambda index, file, name: name in OF_OBJECTS.split(),
    plain_bases=("Serializable", "Cloneable", "Comparable"),
    is_compiled=True,
    marks_overrides=True,
    checks_calls=True,
    makes_members=r"@(?:lombok\.)?(?:Data|Value\b(?!\()|Getter|Setter|\w*Builder|With\w*|Delegate"
    r"|\w+Constructor|Accessors|FieldNameConstants|Slf4j|\w*Log\w*"
    r"|EqualsAndHashCode|UtilityClass|StandardException)\b",
    guards=r"@ExtensionMethod",
    generated_types=r"R|BR|Build\w*Config|Q[A-Z]\w*|\w*_\w*|(?:Dagger|Immutable|Auto|Hilt)\w+"
    r"|\w+(?:Impl|Builder|Binding|Grpc|OuterClass|Protos?|Args|Directions|Kt|Parser|Lexer)",
    library_names={"spring view": r"^this$"},
)
