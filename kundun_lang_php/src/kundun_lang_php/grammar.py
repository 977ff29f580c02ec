"""How PHP's syntax gives definitions and imports."""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_php
from msgspec.structs import replace
from tree_sitter import Language, Node, Tree

from kundun.api import Facts, FormalParameter, Import, Symbol
from kundun_lang_php.properties import magic_properties
from kundun_lang_php.values import KEYWORDS, SHAPES, TYPES
from kundun_treesitter import (
    ROOT,
    SELF,
    Grammar,
    query_beside,
    text_of,
    with_brackets_closed,
    without_unfinished_lines,
)

INCLUDED_PATH = re.compile(r"""['"]([\w./-]+\.\w+)['"][\s)]*$""")
DIRNAME_LEVELS = re.compile(r",\s*(\d)\s*\)")  # as in `dirname(__DIR__, 2)`


def read_imports(statement: Node) -> Iterator[Import]:
    if statement.type == "namespace_use_declaration":
        yield from _used_names(statement)
    elif found := INCLUDED_PATH.search(text := text_of(statement)):
        yield Import(_included_path(text[: found.start()], found[1]), statement.start_point.row + 1)


def _used_names(statement: Node) -> Iterator[Import]:
    prefix = "".join(
        text_of(child) for child in statement.children if child.type == "namespace_name"
    )
    for clause in (statement.child_by_field_name("body") or statement).named_children:
        if clause.type == "namespace_use_clause":
            parts = f"{prefix}\\{text_of(clause.named_children[0])}".split("\\")
            module, name = ".".join(filter(None, parts[:-1])), parts[-1]
            alias = text_of(clause.child_by_field_name("alias")) or name
            yield Import(module or ROOT, clause.start_point.row + 1, name, alias)


def _included_path(start: str, rest: str) -> str:
    """Return the path in `START . 'REST'`, with a dot first if it starts at the file's folder."""
    if "__DIR__" not in start and "__FILE__" not in start:
        return rest.lstrip("/")
    counted = [int(levels) for levels in DIRNAME_LEVELS.findall(start)]
    levels = sum(counted) + start.count("dirname") - len(counted)
    if "__FILE__" in start:  # the first step up gives its folder
        levels -= 1
    return "./" + "../" * levels + rest.lstrip("/")


def read_parameters(listed: Node) -> Iterator[FormalParameter]:
    for node in listed.named_children:
        if name := node.child_by_field_name("name"):
            is_rest = node.type == "variadic_parameter"
            is_optional = is_rest or node.child_by_field_name("default_value") is not None
            yield FormalParameter(
                text_of(name).lstrip("&$"), is_optional=is_optional, is_rest=is_rest
            )
            if is_rest:  # it collects named arguments too
                yield FormalParameter("", is_optional=True, is_rest=True, passing="keyword")


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    if node.type == "property_promotion_parameter":
        return replace(symbol, parent=symbol.parent.rpartition(".")[0])
    if node.type == "function_call_expression":  # `define` ignores the namespace
        return replace(symbol, namespace="")
    return symbol


def finish(facts: Facts, tree: Tree) -> Facts:
    facts.bindings.update(magic_properties(facts, tree))
    return _with_own_members(facts)


def _with_own_members(facts: Facts) -> Facts:
    """Record `new self` as a call of the constructor, and a renamed trait method as the class's."""
    for position, reference in enumerate(facts.references):
        if reference.receiver == SELF and reference.name in ("self", "static"):
            facts.references[position] = replace(reference, name="__construct")
        elif reference.kind == "use" and reference.receiver == reference.name:
            facts.references[position] = replace(reference, receiver=SELF)
    return facts


def repair(source: bytes, tree: Tree) -> bytes | None:
    """Repair half-typed code, but never by blanking `<?php`: any file then parses, as HTML."""
    repaired = without_unfinished_lines(source, tree)
    if repaired and repaired.count(b"<?") < source.count(b"<?"):
        return with_brackets_closed(source, tree)
    return repaired


GRAMMAR = Grammar(
    language=Language(tree_sitter_php.language_php()),
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes=SHAPES,
    keywords=KEYWORDS,
    types=TYPES,
    parameters=read_parameters,
    imports=read_imports,
    refine=refine,
    finish=finish,
    repair=repair,
)
