"""How the syntax of C and C++ gives definitions, imports and values."""

import re
from collections.abc import Iterator
from functools import partial

import attrs
import tree_sitter_c
import tree_sitter_cpp
from msgspec.structs import replace
from tree_sitter import Language, Node

from kundun.api import Facts, Import
from kundun_lang_cpp.definitions import TYPES, refine
from kundun_lang_cpp.directives import read_directives
from kundun_lang_cpp.places import receiver_of_designator
from kundun_lang_cpp.preparation import code_of, prepare
from kundun_lang_cpp.resolver import SOURCE_ENDINGS
from kundun_treesitter import (
    ITEM,
    LAMBDA,
    NAME,
    ROOT,
    SELF,
    UNKNOWN,
    ByPath,
    Grammar,
    Reader,
    Shape,
    either,
    extract_branches,
    follow,
    literals,
    merge,
    name_parts,
    query_beside,
    text_of,
    without_unfinished_lines,
)

DECLARATOR = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
TYPED_CALL = re.compile(r"(?:std::)?(?:\w+_cast|make_unique|make_shared)\s*<(.*)>", re.DOTALL)
LITERALS = {
    "string": ("string_literal", "raw_string_literal", "concatenated_string"),
    "int": ("number_literal", "sizeof_expression"),
    "char": ("char_literal",),
    "bool": ("true", "false"),
    "null": ("null", "nullptr"),
}


def _query(*names: str, references: bool) -> str:
    """Return the query with each `{{declarator}}` written out, since a query cannot recurse."""

    def behind_pointers(match: re.Match[str]) -> str:
        bare = match[1]
        options = bare[1:-1] if bare.startswith("[") else bare  # a field misses nested choices
        options += f" (reference_declarator {bare})" if references else ""
        twice = f"(pointer_declarator declarator: {bare})"
        return f"[{options} (pointer_declarator declarator: [{options} {twice}])]"

    return DECLARATOR.sub(behind_pointers, query_beside(__file__, *names))


def read_using(statement: Node) -> Iterator[Import]:
    if not statement.named_children:
        return
    line = statement.start_point.row + 1
    parts = [part for part in name_parts(text_of(statement.named_children[-1])) if part != ROOT]
    if statement.type == "namespace_alias_definition":
        alias = text_of(statement.child_by_field_name("name"))
        yield Import(".".join(parts[:-1]), line, parts[-1], alias)
    elif statement.children[1].type in ("namespace", "enum"):
        yield Import(".".join(parts), line, "*")
    elif len(parts) > 1 and statement.parent and statement.parent.type != "field_declaration_list":
        yield Import(".".join(parts[:-1]), line, parts[-1], parts[-1])


def call_result(reader: Reader, call: Node) -> str:
    """Return the expression for a call's result. Casts and `make_unique` state its type."""
    function = call.children[0]
    is_name = function.type in ("template_function", "qualified_identifier")
    if is_name and (typed := TYPED_CALL.fullmatch(reader.text(function))):
        return TYPES.value(typed[1]) or UNKNOWN
    return reader.called(reader.value(function), call.child_by_field_name("arguments"))


def element_value(reader: Reader, subscript: Node) -> str:
    """Return an element. A pointer and an array have the type of their elements already."""
    whole = reader.value(subscript.children[0])
    return either(follow(whole, ITEM), whole)


@attrs.frozen(kw_only=True, eq=False, slots=False)
class PreprocessedGrammar(Grammar):
    """A grammar that adds what only the preprocessor sees: includes, macros and `#if` branches."""

    def extract(self, path: str, text: str) -> Facts:
        source = text.encode()
        extract = partial(super().extract, path)
        facts, directives = extract_branches(extract, source, code_of(source))
        if not path.lower().endswith(SOURCE_ENDINGS):  # what includes a header sees all of it
            symbols = [replace(symbol, is_file_local=False) for symbol in facts.symbols]
            facts = replace(facts, symbols=symbols)
        return merge(facts, read_directives(source, directives))


C = PreprocessedGrammar(
    language=Language(tree_sitter_c.language()),
    query=_query("c.scm", references=False),
    calls=query_beside(__file__, "c_calls.scm"),
    shapes={
        **dict.fromkeys(("identifier", "qualified_identifier", "template_function"), NAME),
        **literals(LITERALS),
        "lambda_expression": LAMBDA,
        "this": NAME,
        "field_expression": Shape(on="argument", name="field"),
        "call_expression": call_result,
        "subscript_expression": element_value,
        "pointer_expression": Shape(on="argument"),
        "parenthesized_expression": Shape(on=0),
        "co_await_expression": Shape(on="argument"),
        "cast_expression": Shape(type="type"),
        "new_expression": Shape(type="type"),
        "compound_literal_expression": Shape(type="type"),
        "conditional_expression": Shape(on="consequence", other="alternative"),
    },
    places=receiver_of_designator,
    types=TYPES,
    prepare=prepare,
    refine=refine,
    repair=without_unfinished_lines,
)
CPP = attrs.evolve(
    C,
    language=Language(tree_sitter_cpp.language()),
    query=_query("cpp.scm", "c.scm", references=True),
    calls=query_beside(__file__, "c_calls.scm", "cpp_calls.scm"),
    keywords={"this": SELF},
    imports=read_using,
)
GRAMMAR = ByPath(lambda path, text: C if path.endswith(".c") else CPP)
