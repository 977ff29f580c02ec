"""How Ruby's syntax gives definitions, imports and references."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from tree_sitter import Node, Tree

from kundun.api import Facts, FormalParameter, Import, Reference, Symbol
from kundun_contracts.keywords import word_set
from kundun_lang_ruby.inflection import class_name, singular
from kundun_lang_ruby.repair import LANGUAGE, without_unfinished_code
from kundun_lang_ruby.values import SHAPES
from kundun_treesitter import (
    CLASS,
    INSTANCE,
    MANY,
    ROOT,
    SELF,
    SUPER,
    Grammar,
    follow,
    query_beside,
    text_of,
)

DECLARING = word_set("""
    require require_relative include extend prepend private protected public attr_reader attr_writer
    attr_accessor module_function
""")


def read_imports(call: Node) -> Iterator[Import]:
    """Yield a call's import. A path that `require_relative` takes gets a leading dot."""
    method, arguments = map(call.child_by_field_name, ("method", "arguments"))
    if arguments:
        path = text_of(arguments.named_children[-1].named_children[0])
        prefix = "./" if text_of(method) == "require_relative" else ""
        yield Import(prefix + path, call.start_point.row + 1)


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    symbol = replace(symbol, name=symbol.name.lstrip(":"), signature=_signature(symbol, node))
    if node.type in ("method", "singleton_method"):  # here, since it may have no list to capture
        symbol = replace(symbol, parameters=tuple(_parameters(node)))
    if symbol.kind == "accessor":
        return replace(symbol, kind="method", type=follow(SELF, f"@{symbol.name}"))
    if symbol.kind == "association":
        return replace(symbol, kind="method", type=_associated(symbol, text_of(node)))
    if symbol.kind == "function" and symbol.parent:  # in a block, such as that of `Struct.new`
        return replace(symbol, kind="method")
    return replace(symbol, type="") if symbol.kind == "class" else symbol


def _parameters(method: Node) -> Iterator[FormalParameter]:
    listed = method.child_by_field_name("parameters")
    for node in listed.named_children if listed else ():
        name = text_of(node.child_by_field_name("name") or node)
        has_default = node.child_by_field_name("value") is not None
        if node.type in ("splat_parameter", "forward_parameter"):
            yield FormalParameter(name, is_optional=True, is_rest=True, passing="position")
        if node.type in ("hash_splat_parameter", "forward_parameter"):
            yield FormalParameter(name, is_optional=True, is_rest=True, passing="keyword")
        elif node.type == "keyword_parameter":
            yield FormalParameter(name, is_optional=has_default, passing="keyword")
        elif node.type in ("identifier", "optional_parameter", "destructured_parameter"):
            yield FormalParameter(name, is_optional=has_default, passing="position")


def _associated(symbol: Symbol, declaration: str) -> str:
    """Return the expression for the record, or the records, of an Active Record association."""
    is_many = "many" in declaration.partition(":")[0]
    stated = re.search(r"""class_name\W+["']:*([\w:]+)""", declaration)
    if not stated and re.search(r"\b(?:polymorphic|source)\b", declaration):
        return ""
    implied = class_name(singular(symbol.name) if is_many else symbol.name)
    record = follow(stated[1].replace("::", ".") if stated else implied, INSTANCE)
    return follow(record, MANY) if is_many else record


def _signature(symbol: Symbol, node: Node) -> str:
    """Return a definition's heading. No bracket opens a body, so it ends with its last part."""
    parts = filter(None, map(node.child_by_field_name, ("parameters", "superclass", "name")))
    last, text = next(parts, None), node.text or b""
    heading = text[: last.end_byte - node.start_byte] if last else text.partition(b"\n")[0]
    if heading.count(b"\n") or node.type == "alias":
        return symbol.signature
    return heading.decode(errors="replace")[: len(symbol.signature)]


def finish(facts: Facts, tree: Tree) -> Facts:
    references: list[Reference] = []
    for reference in facts.references:
        if reference.receiver or reference.name not in DECLARING:
            owner = facts.symbols[reference.owner] if reference.owner >= 0 else None
            references += _meanings(reference, owner)
    return replace(facts, references=references)


def _meanings(reference: Reference, owner: Symbol | None) -> Iterator[Reference]:
    """Yield what a captured name stands for. An assigned member is also a call of its setter."""
    name, receiver = reference.name.lstrip(":"), reference.receiver
    if receiver == SUPER and owner:
        yield replace(reference, name=owner.name)
    elif name.startswith("@"):
        yield replace(reference, receiver=SELF)
    elif name == "new":  # `Cart.new` is recorded as a call of Cart
        if receiver in ("", SELF, follow(SELF, CLASS)):
            yield replace(reference, name="initialize", kind="call", receiver=SELF)
    elif receiver == f"{ROOT}.{name}":  # `::Cart`
        yield replace(reference, receiver=ROOT)
    elif name[:1].isupper() or reference.kind == "call" or receiver.endswith(f":{name}>"):
        yield replace(reference, name=name)
    else:
        yield replace(reference, kind="use" if receiver else "call")
        if receiver:
            yield replace(reference, name=f"{name}=", kind="call")


GRAMMAR = Grammar(
    language=LANGUAGE,
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes=SHAPES,
    assigning_defines=lambda path: True,
    imports=read_imports,
    refine=refine,
    finish=finish,
    repair=without_unfinished_code,
    locals_are_callable=False,
)
