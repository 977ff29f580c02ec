"""Calls, members, functions and assignments, alike in every grammar.

The tuples hold the node types of Python, JavaScript, TypeScript, PHP, Go, C#, Java and Ruby.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kundun_treesitter.nodes import NOTHING, Node

VARIABLES = (
    *("identifier", "variable_name", "instance_variable", "implicit_parameter"),
    *("shorthand_property_identifier", "shorthand_property_identifier_pattern"),
)
MEMBERS = (
    *("attribute", "member_expression", "selector_expression", "field_access"),
    *("member_access_expression", "nullsafe_member_access_expression"),
    "conditional_access_expression",
)
ITEMS = (
    *("subscript", "subscript_expression", "index_expression", "slice_expression"),
    *("element_access_expression", "array_access", "element_reference"),
)
ACCESSES = (*MEMBERS, *ITEMS)
CALLS = (
    *("call", "call_expression", "new_expression", "invocation_expression", "method_invocation"),
    *("function_call_expression", "scoped_call_expression", "object_creation_expression"),
    *("member_call_expression", "nullsafe_member_call_expression"),
)
LAMBDAS = (
    *("lambda", "arrow_function", "function_expression", "anonymous_function", "func_literal"),
    *("lambda_expression", "anonymous_method_expression"),
)
FUNCTIONS = (
    *LAMBDAS,
    *("function_definition", "function_declaration", "generator_function_declaration", "method"),
    *("singleton_method", "method_definition", "method_declaration", "constructor_declaration"),
    "local_function_statement",
)
CLASSES = ("class", "class_definition", "class_declaration", "abstract_class_declaration")
CASES = (
    *("switch_case", "switch_default", "case_statement", "default_statement", "expression_case"),
    *("default_case", "switch_section", "switch_block_statement_group", "when"),
)
CHOICES = ("conditional_expression", "ternary_expression", "conditional")
BRANCHES = (
    *("block", "do_block", "statement_block", "compound_statement", "colon_block", "then", "else"),
    *("if_statement", "if_modifier", "unless_modifier", *CASES, *CHOICES),
)
BINARIES = ("binary", "binary_expression", "binary_operator", "boolean_operator")
COMPREHENSIONS = ("generator_expression", "list_comprehension", "set_comprehension")
ASSIGNMENTS = (
    *("assignment", "assignment_expression", "assignment_statement", "augmented_assignment"),
    *("augmented_assignment_expression", "operator_assignment", "named_expression"),
)
DECLARATIONS = (
    *("variable_declarator", "short_var_declaration", "var_spec", "const_spec", "resource"),
    *("for_statement", "for_in_statement", "for_in_clause", "foreach_statement", "range_clause"),
    "enhanced_for_statement",
)
PATTERNS = (
    *("object_pattern", "array_pattern", "rest_pattern", "pattern_list", "tuple_pattern", "pair"),
    *("list_splat_pattern", "dictionary_splat_pattern", "list_literal", "by_ref"),
    *("left_assignment_list", "expression_list"),
)
# Nodes that stand for their first part.
WRAPPERS = {
    *("parenthesized_expression", "parenthesized_statements", "await", "await_expression"),
    *("as_expression", "satisfies_expression", "non_null_expression", "postfix_unary_expression"),
    *("type_assertion_expression", "error_suppression_expression", "expression_statement"),
    *("spread_element", "list_splat", "dictionary_splat", "splat_argument", "variadic_unpacking"),
    *("variadic_argument", "argument", "bracketed_argument_list", "jsx_expression"),
    "arrow_expression_clause",
}
OWN_OBJECT = ("this", "self", "$this", "cls", "static")
ANY_KEY = "*"
KEY = re.compile(r"""["':`]?([\w/:.@-]{1,60})["'`]?""")
KEY_TYPE = re.compile("string|symbol|integer|number|int_literal")


class Parameter(NamedTuple):
    """A function's parameter. `annotations` is the text of its decorators or attributes."""

    node: Node
    function: Node
    position: int
    target: Node
    type: str
    annotations: str

    @property
    def name(self) -> str:
        return self.target.text


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS and (parts := node.parts):
        node = parts[0]
    return node


def key_of(node: Node) -> str:
    """Return the text of a literal key, or `ANY_KEY`."""
    match = KEY.fullmatch(node.text) if KEY_TYPE.search(node.type) else None
    return match[1] if match else ANY_KEY


def access_of(node: Node) -> tuple[Node, str]:
    """Return what a member or an item is taken from, and its name or key."""
    parts = node.parts or [NOTHING]
    holder, last = unwrapped(parts[0]), parts[-1]
    if node.type in ITEMS:
        return holder, key_of(unwrapped(last)) if len(parts) == 2 else ANY_KEY
    return holder, (last.field("name") or last).text.partition("<")[0]


def callee_of(call: Node) -> tuple[Node, str]:
    """Return a call's receiver, if any, and the name of what it calls or constructs."""
    return call.memo(_read_callee)


def _read_callee(call: Node) -> tuple[Node, str]:
    function = unwrapped(call.field("function", "constructor"))
    if function.type in ACCESSES:
        return access_of(function)
    name = function or call.field("method", "name", "type") or call.child("name", "qualified_name")
    if name.type in CALLS or name.type in LAMBDAS:
        return NOTHING, ""
    bare = name.text.partition("<")[0].rpartition("\\")[2].rpartition(".")[2]
    return unwrapped(call.field("receiver", "object", "scope")), bare


def name_of(call: Node) -> str:
    return callee_of(call)[1]


def arguments_of(call: Node) -> list[Node]:
    """Return the values that a call is given, by position or by keyword."""
    given = call.field("arguments")
    return [given] if given.type in COMPREHENSIONS else [value for _, value in call.entries]


def option_of(call: Node, name: str) -> Node:
    """Return a keyword argument, or the entry of that name in an object among the arguments."""
    objects = (item for item in call.items if item.type == "object")
    for holder in (call, *objects):
        for key, value in holder.entries:
            is_shorthand = value.type == "shorthand_property_identifier"
            if (value if is_shorthand else key).text.strip("\"':") == name:
                return value
    return NOTHING


def parameters_of(function: Node) -> Iterator[Parameter]:
    listed = function.field("parameters", "parameter")
    position = 0
    for node in [listed] if listed.type in VARIABLES else listed.parts:
        declared = node.field("type").text.lstrip(": ")
        lists = ("decorator", "modifiers", "attribute_list")
        annotations = " ".join(part.text for part in node.parts if part.type in lists)
        names = [child for child in node.children if child.role in ("name", "pattern", "left")]
        is_bare = node.type in VARIABLES or node.type in PATTERNS
        for target in names or ([node] if is_bare else node.parts[:1]):
            if target.text not in OWN_OBJECT:
                whole = target if len(names) > 1 else node  # Go's `a, b string`
                yield Parameter(whole, function, position, target, declared, annotations)
                position += 1


def name_of_function(function: Node) -> str:
    """Return a function's name, or that of the variable or key that holds it."""
    holder = function.parent
    while holder.type in WRAPPERS or holder.type == "expression_list":
        holder = holder.parent
    name = function.field("name")
    if not name and holder.type in (*ASSIGNMENTS, *DECLARATIONS, "pair", "public_field_definition"):
        name = holder.field("name", "left", "key")
    return access_of(name)[1] if name.type in MEMBERS else name.text


def results_of(function: Node) -> list[Node]:
    """Return the expressions that a function or a Ruby block returns."""
    returns = function.find("return_statement", "return")
    own = [node for node in returns if node.enclosing(*FUNCTIONS) is function]
    results = [part for node in own for part in node.parts]
    body = function.field("body") or function.child("arrow_expression_clause")
    if body.type in ("body_statement", "block_body"):
        return [*results, *body.parts[-1:]]
    return results if body.type in BRANCHES else [body]


def sides_of(assignment: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each target of an assignment, a declaration or a loop, with what it is given."""
    target, value = assignment.field("left", "name"), assignment.field("right", "value")
    parts = assignment.parts
    if assignment.type == "foreach_statement" and not target and len(parts) > 1:  # PHP
        value, target = parts[:2]
    elif (
        assignment.type == "variable_declarator" and not value and parts[1:] and not parts[-1].role
    ):
        value = parts[-1]  # C#
    targets = target.parts if target.type in ("expression_list", "pattern_list") else [target]
    values = value.parts if value.type == "expression_list" else [value]
    if assignment.type == "range_clause" and len(targets) == 2:
        targets = targets[1:]  # the first is most often an index
    if len(targets) == len(values):
        yield from zip(targets, values, strict=True)
    else:
        yield from ((each, values[0]) for each in targets if values and each.text != "err")


def targets_in(pattern: Node) -> Iterator[Node]:
    """Yield the variables, members and items that a pattern assigns to."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in VARIABLES or node.type in ACCESSES or node.type == "constant":
            yield node
        elif node.type in PATTERNS:
            pending += node.parts
        elif node.type.endswith("_pattern"):
            pending.append(node.field("left", "value"))
        elif node.type == "call":  # Ruby's `a.b = c`
            yield node


def keys_to(name: Node) -> tuple[str, ...]:
    """Return the keys by which destructuring reaches a name: `a`, `b` in `{a: {b}}`."""
    keys: list[str] = []
    while name.parent.type.endswith("_pattern"):
        if name.parent.type == "object_pattern" and name.type != "rest_pattern":
            keys.insert(0, (name.field("key", "left") or name).text.strip("\"'"))
        name = name.parent
    return tuple(keys)
