"""Amend definitions where a query cannot see enough of their surroundings."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from tree_sitter import Node, Tree

from kundun.api import Facts, FormalParameter, Reference, Symbol
from kundun_lang_ts.places import from_argument
from kundun_lang_ts.values import TYPES
from kundun_treesitter import INSTANCE, SELF, SUPER, UNKNOWN, text_of

FUNCTIONS = frozenset(("arrow_function", "function_expression", "generator_function"))
CODE = FUNCTIONS | {"function_declaration", "generator_function_declaration", "method_definition"}
WRAPPING = frozenset(("as_expression", "satisfies_expression", "parenthesized_expression"))
COMBINED_TYPES = frozenset(("object_type", "intersection_type", "union_type", "parenthesized_type"))
SIGNATURES = ("property_signature", "method_signature", "index_signature")
NAMES = ("identifier", "shorthand_property_identifier")
EXPORTS = ("exports", "module.exports")
PLUMBING = frozenset(("require", "module", "exports", "prototype", "undefined"))
DOCUMENTED_TYPE = re.compile(r"@(?:returns?|type) \{([^{}]+)\}")
TAKES_ONE = re.compile(r"\?\.<fn:([^,]+)>")
MAX_ANCESTORS = 12


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol | None:
    if node.type in ("required_parameter", "optional_parameter"):
        name = text_of(node.child_by_field_name("pattern"))
        return replace(symbol, name=name, parent=symbol.parent.rpartition(".")[0])
    if _is_incidental(symbol, node):
        return None
    if node.type == "index_signature":
        return symbol
    symbol = _placed(symbol, node)
    return _typed(replace(symbol, name=_plain_name(symbol.name), kind=_kind(symbol, node)), node)


def _ancestors(node: Node) -> Iterator[Node]:
    """Yield the nearest few ancestors. Finding a parent is slow in a deep tree."""
    for _ in range(MAX_ANCESTORS):
        if (parent := node.parent) is None:
            return
        yield (node := parent)


def _is_incidental(symbol: Symbol, node: Node) -> bool:
    """Return whether something has a name but is no definition, being part of what holds it."""
    kind = node.type
    if kind in SIGNATURES:  # of a type that has no name
        holder = next((up.type for up in _ancestors(node) if up.type not in COMBINED_TYPES), "")
        return holder not in ("interface_body", "class_body", "type_alias_declaration")
    if kind == "pair" and symbol.kind == "field":
        return _is_local_or_borrowed(symbol, node)
    if kind == "pair":  # a callback among the options of a call
        outer = [ancestor.type for ancestor in _ancestors(node)]
        is_option = outer[1:2] in (["arguments"], ["jsx_expression"])
        return is_option and bool(symbol.parent) and not CODE.isdisjoint(outer)
    if kind in ("function_expression", "class") and (parent := node.parent):  # a second name
        if parent.type == "assignment_expression" and kind == "function_expression":
            left = parent.child_by_field_name("left")
            return bool(left and left.type == "member_expression" and text_of(left) not in EXPORTS)
        names = (symbol.name, text_of(parent.child_by_field_name("key")))
        is_twin = bool(symbol.parent) and symbol.parent.rpartition(".")[2] in names
        return is_twin or parent.type in ("variable_declarator", "public_field_definition")
    return False


def _is_local_or_borrowed(symbol: Symbol, pair: Node) -> bool:
    """Return whether a constant object's member lies in a function, or is another's name."""
    literal = pair.parent
    if not symbol.parent or any(up.type == "statement_block" for up in _ancestors(pair)):
        return True
    return _value_of(pair).type in NAMES and literal is not None and _has_functions(literal)


def _placed(symbol: Symbol, node: Node) -> Symbol:
    """Give a member assignment, or a name such as `A.B`, the parent left of the dot."""
    if symbol.kind == "namespace":
        parent, _, name = symbol.qualified_name.rpartition(".")
        return replace(symbol, name=name, parent=parent)
    if node.type != "assignment_expression":
        return symbol
    if symbol.parent == SELF:
        holders = (
            ancestor for ancestor in _ancestors(node) if ancestor.type.endswith("_declaration")
        )
        return replace(symbol, parent=text_of(next(holders, node).child_by_field_name("name")))
    parent = "" if symbol.parent in EXPORTS else symbol.parent.removesuffix(".prototype")
    return replace(symbol, parent=parent.removeprefix("module.").removeprefix("exports."))


def _plain_name(name: str) -> str:
    """Return a key without its quotes or brackets."""
    return name.strip("[]").rpartition(".")[2] if name[0] == "[" else name.strip("'\"") or name


def _value_of(node: Node) -> Node:
    value = node.child_by_field_name("value") or node.child_by_field_name("right") or node
    while value.type in WRAPPING and value.named_child_count:
        value = value.named_children[0]
    return value


def _kind(symbol: Symbol, node: Node) -> str:
    value = _value_of(node)
    if value.type == "class":
        return "class"
    if value.type == "object" and (
        value == node or (symbol.kind != "field" and _has_functions(value))
    ):
        return "object"
    if symbol.kind == "variable" and _keyword(node) == "const":
        return "constant"
    if symbol.kind == "method" and any(child.type in ("get", "set") for child in node.children):
        return "property"
    return "function" if symbol.kind == "method" and _is_exported(symbol, node) else symbol.kind


def _is_exported(symbol: Symbol, member: Node) -> bool:
    """Return whether it is `exports.name = ...`, or a member of `module.exports = {...}`."""
    if symbol.parent:
        return False
    holder = member.parent and member.parent.parent
    left = holder and holder.child_by_field_name("left")
    return member.type == "assignment_expression" or text_of(left) in EXPORTS


def _has_functions(literal: Node) -> bool:
    """Return whether an object literal has functions, or names that may be some."""
    return any(
        value.type in CODE or (value.type in NAMES and text_of(value)[:1].islower())
        for value in map(_value_of, literal.named_children)
    )


def _keyword(node: Node) -> str:
    declaration = node.parent if node.type == "variable_declarator" else None
    return text_of(declaration.child(0)) if declaration else ""


def _typed(symbol: Symbol, node: Node) -> Symbol:
    if keyword := _keyword(node):
        symbol = replace(symbol, signature=f"{keyword} {symbol.signature}")
    value = _value_of(node)
    if symbol.kind in ("function", "method", "class") and value != node:
        # Its type is what it returns, and not what the variable holds.
        symbol = symbol if value.child_by_field_name("return_type") else replace(symbol, type="")
    if symbol.kind == "function" and (stated := node.child_by_field_name("type")):
        symbol = _with_props(symbol, TYPES.value(text_of(stated)))
    if symbol.type in ("", UNKNOWN) and (documented := DOCUMENTED_TYPE.search(symbol.doc)):
        symbol = replace(symbol, type=TYPES.value(documented[1]))
    if symbol.kind != "object":
        return symbol
    # An object implements the type that it is declared with.
    base, _, step = symbol.type.rpartition(".")
    return replace(symbol, type="", bases=(base,) if step == INSTANCE and "|" not in base else ())


def _with_props(component: Symbol, declared: str) -> Symbol:
    """Give a function that is declared as `FC<Props>` a parameter of that type."""
    if not (takes := TAKES_ONE.fullmatch(declared)):
        return component
    first, *others = component.parameters or (FormalParameter("", is_optional=True),)
    props = from_argument(takes[1])
    return replace(component, parameters=(replace(first, type=props), *others))


def finish(facts: Facts, tree: Tree) -> Facts:
    for position, symbol in enumerate(facts.symbols):
        if symbol.kind == "object":
            for receiver, _, name in (base.rpartition(".") for base in symbol.bases):
                implements = Reference(name, "inherit", symbol.start_line, position, receiver)
                facts.references.append(implements)
            node = tree.root_node.descendant_for_byte_range(symbol.start_byte, symbol.end_byte)
            facts.bindings.update(_borrowed_members(symbol, node or tree.root_node))
    constructors = _constructor_functions(facts.symbols)
    calls = (reference for reference in facts.references if reference.kind == "call")
    tags = {(call.name, call.line) for call in calls if call.name[0].isupper()}
    references = [
        _direct(reference, constructors.get(reference.owner))
        for reference in facts.references
        if reference.name not in PLUMBING
        # A tag that closes on the line where it opens is one reference.
        if reference.kind != "use" or (reference.name, reference.line) not in tags
    ]
    return replace(facts, references=references)


def _constructor_functions(symbols: Sequence[Symbol]) -> dict[int, str]:
    """Return the functions that have methods and so serve as classes, by position."""
    holders = {symbol.parent for symbol in symbols if symbol.kind == "method"}
    return {
        position: symbol.name
        for position, symbol in enumerate(symbols)
        if symbol.kind == "function" and symbol.name in holders and symbol.name[:1].isupper()
    }


def _direct(reference: Reference, constructor: str | None) -> Reference:
    """Simplify a receiver: `exports.save` is the file's `save`, `Cart.prototype.save` is Cart's."""
    receiver = reference.receiver
    if receiver == SUPER and reference.name == "super":
        return replace(reference, name="constructor")
    if constructor and receiver == SELF:
        return replace(reference, receiver=f"{constructor}.{INSTANCE}")
    if receiver in EXPORTS:
        return replace(reference, receiver="")
    if receiver.endswith(".prototype"):
        return replace(reference, receiver=receiver.removesuffix(".prototype"))
    return reference


def _borrowed_members(symbol: Symbol, node: Node) -> Iterator[tuple[str, str]]:
    """Yield the members of `{ load, save: store }`, which are defined elsewhere."""
    for member in _value_of(node).named_children:
        value = _value_of(member)
        if value.type in NAMES:
            key = text_of(member.child_by_field_name("key") or member)
            yield f"{symbol.qualified_name}.{key}", text_of(value)
