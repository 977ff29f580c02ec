"""What is sure to fail in Go."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kundun.api import Document, File, Index, Proofs, Reference
from kundun_lang_go.modules import candidate_folders

if TYPE_CHECKING:
    from kundun_treesitter import Node

NAMED_TYPE = re.compile(r"\w+(?:\.\w+)?")


def conversions(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each literal that is assigned, returned or passed where a named type is declared."""
    from kundun_lang_go.grammar import GRAMMAR
    from kundun_treesitter import Code

    code = Code(GRAMMAR, Document("source.go", "go", text))
    for token in code.tokens(r"(\w+)(?:\{|\)\(nil\))"):
        value = token.parent if token.parent.type == "qualified_type" else token
        made = value.text
        if value.parent.type == "composite_literal":
            value = value.parent
            value = value.parent if value.parent.type == "unary_expression" else value
        else:
            value = value.enclosing("call_expression", "type_conversion_expression")
        if NAMED_TYPE.fullmatch(made) and (expected := _expected(value)):
            yield value.line, made, expected


def _expected(value: Node) -> str:
    """Return an expression for what the place of a value takes."""
    listed, place = value.parent, value.parent.parent
    if listed.type not in ("expression_list", "argument_list"):
        return ""
    position = listed.parts.index(value)
    if listed.type == "argument_list":
        callee = place.field("function").text
        return f"{callee}.().<argument:{position}>" if NAMED_TYPE.fullmatch(callee) else ""
    declared = place.field("type")
    if place.type == "return_statement":
        function = place.enclosing("function_declaration", "method_declaration", "func_literal")
        declared = function.field("result")
        if declared.type == "parameter_list":
            declared = declared[position].field("type")
    return f"{declared.text}.{Reference.INSTANCE}" if NAMED_TYPE.fullmatch(declared.text) else ""


def module_places(index: Index, file: File, path: str) -> list[str]:
    """A package below the module's path may be a module of its own, which `go.mod` then names."""
    manifests = "\n".join(map(index.text, index.files_ending("go.mod")))
    required = re.findall(r"(?m)^(?:require)?\s+(\S+) v\d", manifests)
    if not manifests or any(f"{path}/".startswith(f"{other}/") for other in required):
        return []
    return [folder or "." for folder in candidate_folders(index, file, path) if path != "C"]


PROOFS = Proofs(
    is_required=lambda holder, member, source: holder.kind == "interface" and not member.has_body,
    is_abstract=lambda symbol: symbol.kind == "interface",
    conversions=conversions,
    has_anyway=lambda index, file, name: False,
    is_compiled=True,
    checks_calls=True,
    makes_names=r"go:generate",
    guards=r"\.\(type\)",
    module_places=module_places,
    generated_modules=r"/(?:\w*pb|proto\w*|gen|generated|mocks?|docs|ent|sqlc)(?:/|$)",
    library_names={
        "go template": r"^_internal/",
        "translation key": r"\s",
    },
)
