"""What is sure to fail in Kotlin."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from kundun.api import Document, File, Index, Proofs, Symbol
from kundun_contracts.keywords import modifiers_of

if TYPE_CHECKING:
    from kundun_treesitter import Node

# The standard library's functions whose lambda has no receiver.
PLAIN_CALLS = re.compile(
    r"let|also|use|take(?:If|Unless)|lazy|repeat|forEach\w*|onEach|(?:flatM|m)ap(?:NotNull|Indexed)?"
    r"|filter(?:Not)?|any|all|none|find|(?:first|last)(?:OrNull)?|\w+By|sumOf|fold|getOr(?:Put|Else)"
)
# These need no import, so a call that does not fit the project's function may mean them.
OF_EVERY_FILE = re.compile(
    r"print(?:ln)?|error|check\w*|require\w*|assert|with|repeat|lazy|synchronized|m(?:ax|in)Of"
    r"|\w+Of|empty[A-Z]\w+|build(?:String|List|Set|Map)|sequence|read(?:ln|Line)|compareBy\w*"
)
# What the compiler and its plugins give to classes, and the standard library to every type, to
# what is comparable, and to what may be null.
OF_OBJECTS = re.compile(
    r"""(?x) equals | hashCode | toString | copy | component\d+ | invoke | serializer | Companion
    | name | ordinal | entries | values | valueOf | declaringJavaClass | INSTANCE | isInitialized
    | let | also | apply | run | runCatching | takeIf | takeUnless | to | use | javaClass
    | compareTo | coerce\w+ | rangeTo | rangeUntil"""
)


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    is_marked = "abstract" in modifiers_of(member)
    is_given = member.has_body or re.search(r"\bget\s*\(|\bby\b|=", source)
    is_own = member.kind in ("method", "field", "property") and not member.extends
    return is_own and bool(is_marked or (holder.kind == "interface" and not is_given))


def is_abstract(symbol: Symbol) -> bool:
    is_open = re.search(r"\b(?:abstract|sealed|expect|by) ", symbol.signature)
    return symbol.kind not in ("class", "object") or bool(is_open)


def has_anyway(index: Index, file: File, name: str) -> bool:
    """A library's extension is imported by its name, or with all of its package."""
    facts = index.facts(file)
    own = facts.namespace.split(".")[:2]
    return bool(OF_OBJECTS.fullmatch(name) or OF_EVERY_FILE.fullmatch(name)) or any(
        taken.alias == name or (taken.member == "*" and taken.module.split(".")[:2] != own)
        for taken in facts.imports
    )


def has_unseen_receiver(text: str, line: int, name: str) -> bool:
    from kundun_lang_kotlin.grammar import GRAMMAR
    from kundun_treesitter import Code

    code = Code(GRAMMAR, Document("source.kt", "kotlin", text))
    tokens = [token for token in code.tokens(rf"({re.escape(name)})") if token.line == line]
    return any(_brings_receiver(node) for token in tokens for node in token.ancestors)


def _brings_receiver(node: Node) -> bool:
    if node.type == "lambda_literal":
        call = node.enclosing("call_expression")
        return not (node.parent.type == "annotated_lambda" and PLAIN_CALLS.fullmatch(call.name))
    if node.type in ("function_declaration", "property_declaration", "anonymous_function"):
        own = (part for part in node.parts if part.type not in ("modifiers", "type_parameters"))
        return next(own).type in ("user_type", "nullable_type")  # it is an extension
    return node.type == "object_literal"


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=is_abstract,
    has_anyway=has_anyway,
    has_unseen_receiver=has_unseen_receiver,
    plain_bases=("Serializable", "Comparable"),
    is_compiled=True,
    marks_overrides=True,
    checks_calls=True,
    makes_members=r"\bexpect (?:\w+ )*(?:class|object|interface)\b|@Parcelize"
    r"|\boperator fun (?:<.*> )?invoke\b|\b(?:class|object) \w[^{]*\bby \w",
    # A smart cast narrows a value to any type.
    guards=r"\b(?:is|as\??) [A-Z]|\b(?:assertIs|shouldBe\w+Of)<|\bdynamic\b",
    generated_types=r"[a-z]\w*|R|BR|Res|Build\w*Config|Q[A-Z]\w*|\w*_\w*|(?:Dagger|Hilt)\w+"
    r"|\w+(?:Impl|Builder|Binding|Grpc|Args|Directions|Adapter|Queries|Database)",
)
