"""The type that a literal, or a pattern that takes a value apart, has by where it stands."""

import re

from tree_sitter import Node

from kundun_lang_ts.imports import loaded_module
from kundun_treesitter import (
    ARGUMENT,
    AT,
    BUILTIN,
    CALL,
    CALLBACK,
    EACH,
    FUNCTION,
    INSTANCE,
    ITEM,
    KEYS,
    SUPER,
    UNKNOWN,
    Reader,
    either,
    follow,
    position_in_list,
    with_arguments,
)

MAX_STEPS = 24
TAGS = ("jsx_opening_element", "jsx_self_closing_element")
ANONYMOUS_FUNCTIONS = ("arrow_function", "function_expression")
FUNCTIONS = (*ANONYMOUS_FUNCTIONS, "function_declaration", "method_definition")
PARAMETERS = ("required_parameter", "optional_parameter")
KEEPING_CALLS = ("Object.freeze", "Promise.resolve", "persist", "devtools", "immer")
# These hold a state of the type that they are given. They and their setters take such a state.
STATE_HOLDER = re.compile(
    r"(?:React\.)?(?:useState|useRef|createContext|ref|shallowRef|reactive|signal|atom|writable"
    r"|BehaviorSubject|create|createStore)\.<of:(?P<state>[^.,]+)>"
    r"(?:\.\([^.]*\))+(?:\.<at:1>\.\([^.]*\)|\.<callback:0,0>\.\([^.]*\))?"
)


def receiver_of_keys(reader: Reader, literal: Node) -> str:
    """Return what the keys of a literal, a pattern, a tag or a subscript are members of."""
    if literal.type == "object_pattern":
        return taken_apart(reader, literal)
    if literal.type == "subscript_expression":
        expected = _known(reader.value(literal.children[0]))
    elif literal.type == "lookup_type":
        expected = _known(reader.type(literal.children[0]))
    else:
        expected = _expected(reader, literal, MAX_STEPS)
    return _then(expected, KEYS)


def taken_apart(reader: Reader, pattern: Node, steps: int = MAX_STEPS) -> str:
    """Return the value that a pattern takes apart. It is empty for a module, which is imported."""
    holder = pattern.parent
    if holder is None or not steps:
        return UNKNOWN
    if stated := holder.child_by_field_name("type"):
        return reader.type(stated) or UNKNOWN
    match holder.type:
        case "variable_declarator" | "assignment_expression":
            value = holder.children[-1]
            is_import = value.type == "call_expression" and loaded_module(value)
            return "" if is_import else reader.value(value)
        case "for_in_statement":
            return follow(reader.value(holder.child_by_field_name("right")), EACH)
        case "pair_pattern" if holder.parent:
            return _then(taken_apart(reader, holder.parent, steps - 1), _key(reader, holder))
        case "array_pattern":
            return _then(taken_apart(reader, holder, steps - 1), _at(pattern))
        case "assignment_pattern":
            return taken_apart(reader, holder, steps - 1)
        case kind if kind in PARAMETERS:
            return _passed(reader, holder, steps) or UNKNOWN
    return UNKNOWN


def _passed(reader: Reader, parameter: Node, steps: int) -> str:
    """Return what an anonymous function's parameter is given, by the place of that function."""
    function = parameter.parent and parameter.parent.parent
    if function is None or function.type not in ANONYMOUS_FUNCTIONS:
        return ""
    own, listed = str(position_in_list(parameter)), function.parent
    if listed and listed.type == "arguments" and listed.parent:
        passed = with_arguments(CALLBACK, [str(position_in_list(function)), own])
        return _then(_callee(reader, listed.parent), f"{CALL}.{passed}")
    return _taken_by(_expected(reader, function, steps - 1), own)


def _expected(reader: Reader, node: Node, steps: int) -> str:
    """Return what the place of a value expects, or nothing."""
    if node.type in TAGS:
        name = node.child_by_field_name("name")
        is_element = name is None or (name.type == "identifier" and reader.text(name)[:1].islower())
        return "" if is_element else _taken_by(_known(reader.value(name)), "0")
    holder = node.parent
    if holder is None or not steps:
        return ""
    return _expected_in(reader, holder, node, steps - 1)


def _expected_in(reader: Reader, holder: Node, node: Node, steps: int) -> str:
    match holder.type:
        case "pair" | "jsx_attribute" if holder.parent:
            key = _key(reader, holder)
            return _then(_of_literal(reader, holder.parent, steps), key)
        case "array":
            return _then(_expected(reader, holder, steps), ITEM)
        case "arguments" if holder.parent:
            callee = _callee(reader, holder.parent)
            if not position_in_list(node) and (state := _state_of(reader, holder.parent)):
                return either(state, follow(state, with_arguments(FUNCTION, [state])))
            if callee in KEEPING_CALLS and not position_in_list(node):
                return _expected(reader, holder.parent, steps)
            return _taken_by(callee, str(position_in_list(node)))
        case "as_expression" | "satisfies_expression" if holder.named_child_count > 1:
            return _known(reader.type(holder.named_children[-1]))
        case "type_assertion":
            return _known(reader.type(holder.children[0]))
        case "assignment_expression" | "augmented_assignment_expression":
            return _known(reader.value(holder.child_by_field_name("left")))
        case "return_statement" | "arrow_function":
            return _returned(reader, holder, steps)
        case "spread_element" if holder.parent and holder.parent.type == "object":
            return _expected(reader, holder.parent, steps)
        case (
            "parenthesized_expression"
            | "ternary_expression"
            | "binary_expression"
            | "await_expression"
            | "as_expression"
            | "jsx_expression"
        ):
            return _expected(reader, holder, steps)
    stated = holder.child_by_field_name("type")  # of a variable, a field or a parameter
    return _known(reader.type(stated)) if stated else ""


def _state_of(reader: Reader, call: Node) -> str:
    """Return the `Order` of `useState<Order>(...)`, and of the function that sets that state."""
    callee = _callee(reader, call)
    holder = STATE_HOLDER.fullmatch(reader.called(callee, call.child_by_field_name("arguments")))
    return from_argument(holder["state"]) if holder else ""


def _of_literal(reader: Reader, literal: Node, steps: int) -> str:
    if (receiver := reader.places.get(literal.id)) is None:
        return _expected(reader, literal, steps)
    return receiver.replace(f".{KEYS}", "")


def _returned(reader: Reader, statement: Node, steps: int) -> str:
    function: Node | None = statement
    while function and function.type not in FUNCTIONS and steps:
        function, steps = function.parent, steps - 1
    if function is None or not steps:
        return ""
    if stated := function.child_by_field_name("return_type"):
        return _known(reader.type(stated))
    if function.type not in ANONYMOUS_FUNCTIONS:
        return ""
    call = function.parent and function.parent.parent
    if call and reader.value(call.child_by_field_name("function")).endswith(".map"):
        return _then(_expected(reader, call, steps), ITEM)
    return _then(_expected(reader, function, steps), CALL)


def _callee(reader: Reader, call: Node) -> str:
    function = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    if function and function.type == "super":
        return follow(SUPER, "constructor")
    return _known(reader.value(function))


def _taken_by(callee: str, position: str) -> str:
    return _then(callee, f"{CALL}.{with_arguments(ARGUMENT, [position])}")


def _key(reader: Reader, pair: Node) -> str:
    """Return the step to a pair's value: its member or, for a key that is no name, an element."""
    key = reader.text(pair.children[0]).strip("'\"")
    return key if key.replace("$", "_").isidentifier() else ITEM


def _at(part: Node) -> str:
    return with_arguments(AT, [str(position_in_list(part))])


def from_argument(argument: str) -> str:
    """Return the expression that a step's argument stands for, which undoes `with_arguments`."""
    return argument.replace("·", ".").replace("¦", "|")


def _known(expression: str) -> str:
    """Return an expression, unless it plainly cannot lead to a type of the project."""
    is_lost = expression[:1] in (UNKNOWN, BUILTIN) and INSTANCE not in expression
    return "" if is_lost and "|" not in expression else expression


def _then(expression: str, steps: str) -> str:
    return expression and follow(expression, steps)
