"""Read what a file says about a definition: its value, its annotations and what it sets."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import Document, Reference, Symbol, forms
from kundun_treesitter import variables
from kundun_treesitter.calls import ANNOTATION_LISTS, WRAPPERS
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.revisiting import line_bytes, revisited_source
from kundun_treesitter.value_forms import (
    MAX_OPTIONS,
    NULL,
    choice_of,
    entries_of,
    expression,
    final_value,
    result_of,
)
from kundun_treesitter.variables import assigned_value

FIELD_LIST = re.compile("class_body|declaration_list")


def read_definitions(
    grammar: Grammar | ByPath, document: Document, symbols: Sequence[Symbol]
) -> Iterator[forms.Defined]:
    """Yield what a file says about some symbols or, given none, about its unnamed exports."""
    root = revisited_source(grammar, document).root
    if not symbols or any(symbol.name == Reference.DEFAULT for symbol in symbols):
        yield from _exports(root)
    for symbol in symbols:
        if token := _name_of(symbol, root):
            yield _defined(token, symbol)


def _name_of(symbol: Symbol, root: Node) -> Node:
    """Return the token that names a definition."""
    start, end = line_bytes(root, range(symbol.start_line, symbol.start_line + 1))
    start = symbol.start_byte if start < symbol.start_byte < end else start
    for match in re.finditer(re.escape(symbol.name.encode()), root.source.encoded[start:end]):
        token: Node = root.source.at(start + match.start())
        is_own_name = token.role == "name" and not token.parent.is_call
        is_member = token.role in ("key", "property")
        if token.text == symbol.name and (
            is_own_name or is_member or variables.assignment_of(token)
        ):
            return token
    return NOTHING


def _exports(root: Node) -> Iterator[forms.Defined]:
    """Yield what a JavaScript module exports by default or as a whole, and has no name for."""
    for statement in root.parts:
        inner = statement.parts[0] if statement.parts else NOTHING
        if statement.type == "export_statement" and (value := statement.field("value")):
            yield forms.Defined(Reference.DEFAULT, 0, expression(value))
        elif inner.field("left").text == forms.EXPORTS:
            value = inner.field("right")
            yield forms.Defined(forms.EXPORTS, 0, expression(value))
        else:
            continue
        if value.is_function and not value.field("name"):
            yield forms.Defined(Reference.DEFAULT, value.line, result_of(value))


def _set_elsewhere(token: Node) -> forms.Expression | None:
    """Return what a file gives to a field or a variable that is declared without a value."""
    is_field = token.role == "property" or bool(token.nearest(FIELD_LIST))
    struct = token.enclosing("type_spec").field("name").text
    values = []
    pattern = rb"\b%s\s*[=:](?![=>])" % re.escape(token.text.encode())
    for other in variables.tokens_in(token.root, pattern):
        is_member = bool(other.parent.receiver)
        target = other.parent if is_member else other
        target = target.parent if target.parent.type in WRAPPERS else target
        holder = target.parent
        if holder.type == "keyed_element":
            is_it = bool(struct) and holder.parent.parent.field("type").text == struct
        else:
            is_it = target.role == "left" and "assignment" in holder.type and is_member == is_field
        if is_it:
            values.append(assigned_value(holder))
    given = [expression(value) for value in values if not NULL.search(value.type)]
    return choice_of(token, given, token.text) if 0 < len(given) <= MAX_OPTIONS else None


def _defined(token: Node, symbol: Symbol) -> forms.Defined:
    node = variables.assignment_of(token) or token.parent
    calls = map(expression, _annotations(node))
    annotations = tuple(call for call in calls if isinstance(call, forms.Call))
    name, line = symbol.name, symbol.start_line
    if symbol.kind == "constructor" or name in forms.CONSTRUCTORS:
        members = tuple(_members_set(node))
        return forms.Defined(name, line, None, annotations, members, _base_call(node))
    return forms.Defined(name, line, _value(token, node, symbol), annotations)


def _value(token: Node, node: Node, symbol: Symbol) -> forms.Expression | None:
    """Return what a variable holds, or what a function returns."""
    value = None
    written = node.field("value", "right") or node.parent.field("right")
    if variables.is_function(node):
        value = result_of(node)
    elif variables.is_function(written) and symbol.kind in ("function", "method"):
        value = result_of(written)
    elif node.type in ("pair", "enum_assignment"):
        value = expression(written)
    elif symbol.kind in ("variable", "constant") and not symbol.parent:
        value = final_value(token.root, symbol.name)
    if value is None and variables.assignment_of(token):
        value = _initial_value(token, node)
    if value is None and symbol.kind in ("field", "variable", "property"):
        value = _set_elsewhere(token)
    return value


def _initial_value(token: Node, declaration: Node) -> forms.Expression | None:
    written = declaration.field("value") or assigned_value(declaration)
    written = written.parts[0] if written.type == "arrow_expression_clause" else written
    is_value = written and not re.search("accessor|variable_decl|type", written.type)
    return expression(written) if is_value and written is not token else None


def _annotations(definition: Node) -> Iterator[Node]:
    is_beside = definition.parent.type in ("decorated_definition", "export_statement", "class_body")
    beside = [part for part in definition.parent.parts if part.is_call] if is_beside else []
    pending = [*(part for part in beside if part.annotated is definition), *definition.parts]
    while pending:
        part = pending.pop(0)
        if part.is_call and part.annotated:
            yield part
        elif part.type in ANNOTATION_LISTS:
            pending[:0] = part.parts


def _members_set(constructor: Node) -> Iterator[tuple[str, forms.Expression]]:
    for assignment in variables.tokens_in(constructor, rb"=(?![=>])"):
        assignment = assignment.parent if assignment.role == "operator" else assignment
        target = assignment.field("left")
        is_implied = not target.parts and constructor.type == "constructor_declaration"
        if "assignment" in assignment.type and (
            is_implied or target.receiver.name in forms.OWN_OBJECT
        ):
            yield target.name, expression(assigned_value(assignment))


def _base_call(constructor: Node) -> forms.Call | None:
    for token in variables.tokens_in(constructor, rb"\b(?:base|super|__init__)\s*\("):
        call = next((outer for outer in (token, *token.ancestors) if outer.entries), NOTHING)
        if call and constructor.holds(call) and call.parent.role != "function":
            if call.parent.role == "object" or call.role == "object":
                continue
            given = entries_of(call)
            passes_self = call.items and call.items[0].text in forms.OWN_OBJECT
            place = (call.line, call.end_byte)
            return forms.Call(*place, forms.Unknown(*place), given[1:] if passes_self else given)
    return None
