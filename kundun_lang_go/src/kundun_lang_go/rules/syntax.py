"""Functions, calls and declarations in Go's tree."""

import re
from collections.abc import Iterator

from kundun_treesitter.rules import NOTHING, Binding, Dialect, Node

FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")


def go(*examples: str) -> tuple[str, ...]:
    """Return examples as whole files. Bare statements get a function around them."""
    return tuple(
        f"package p\n{example}\n"
        if example.startswith(("func ", "var "))
        else f"package p\nfunc f() {{\n{example}\n}}\n"
        for example in examples
    )


def name_of(call: Node) -> str:
    function = call["function"]
    return (function["field"] or function).text


def calls_named(scope: Node, *names: str) -> list[Node]:
    return [call for call in scope.find("call_expression") if name_of(call) in names]


def receives(scope: Node) -> list[Node]:
    return [
        expression
        for expression in scope.find("unary_expression")
        if expression["operator"].type == "<-"
    ]


def function_called(call: Node) -> Node:
    """Return the function behind a call, where this file has exactly one that it can be."""
    function = call["function"]
    if function.type == "func_literal":
        return function
    if function.type == "identifier" and (value := declaration_of(function).value):
        return value if value.type == "func_literal" else NOTHING
    candidates = call.root.memo(_declared_functions).get(name_of(call), [])
    if function["field"]:
        # `s := NewStore()` and `s *Store` both name the type whose method this is.
        described = declaration_of(function["operand"]).value.text.lower()
        candidates = [candidate for candidate in candidates if _is_method_of(candidate, described)]
    else:
        candidates = [candidate for candidate in candidates if not candidate["receiver"]]
    return candidates[0] if len(candidates) == 1 else NOTHING


def _is_method_of(function: Node, described: str) -> bool:
    types = function["receiver"].find("type_identifier")[:1]
    return any(
        re.match(rf"[&*]?(?:new\(?)?{type_name.text.lower()}\b", described) for type_name in types
    )


def _declared_functions(root: Node) -> dict[str, list[Node]]:
    declared: dict[str, list[Node]] = {}
    for function in root.find("function_declaration", "method_declaration"):
        declared.setdefault(function["name"].text, []).append(function)
    return declared


def declaration_of(variable: Node) -> Binding:
    """Return where a variable was declared. Its value is what tells most about its type."""
    visible = (
        binding
        for binding in GO.flow(variable).bindings(variable)
        if binding.variable.scope(*GO.branches, *FUNCTIONS).holds(variable)
    )
    return next(visible, Binding(NOTHING, NOTHING))


def _declarations(root: Node) -> Iterator[Binding]:
    for node in root.find("parameter_declaration", "variadic_parameter_declaration", "var_spec"):
        names = [child for child in node.children if child.role == "name"]
        for position, name in enumerate(names):
            yield Binding(name, node["type"] or node["value"][position] or node["value"])
    for node in root.find("short_var_declaration", "range_clause", "receive_statement"):
        for position, name in enumerate(node["left"].children if node.has_token(":=") else ()):
            is_paired = node.type == "short_var_declaration"
            yield Binding(name, (is_paired and node["right"][position]) or node)


# Only declarations count, since these rules ask where a variable lives and not what it holds.
GO = Dialect(
    variables=("identifier",),
    functions=(*FUNCTIONS, "function_type", "method_elem"),
    closures=FUNCTIONS,
    branches=(
        *("block", "for_statement", "if_statement", "expression_switch_statement"),
        *("expression_case", "type_case", "communication_case", "default_case"),
    ),
    bindings=_declarations,
)
