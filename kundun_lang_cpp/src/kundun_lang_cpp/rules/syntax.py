"""Calls, declarations and bounds checks in the trees of C and C++."""

from collections.abc import Iterator

from kundun_treesitter.rules import NOTHING, Binding, Dialect, Node

LANGUAGES = ("cpp", "c")
FUNCTIONS = ("function_definition", "lambda_expression")
DECLARATIONS = (
    *("declaration", "field_declaration", "parameter_declaration"),
    "optional_parameter_declaration",
)
NAMES = ("identifier", "field_identifier")
COMPARISONS = ("<", "<=", ">", ">=", "!=", "==")
NULLS = ("NULL", "nullptr", "0")


def bodies(*examples: str) -> tuple[str, ...]:
    """Return examples as whole files, each inside a function with a few parameters."""
    return tuple(
        f"void f(char *out, const char *in, int n) {{\n  {example}\n}}" for example in examples
    )


def c_function(call: Node) -> str:
    """Return the name of a function that is called bare, or in `::` or `std::`. Else nothing."""
    function = call["function"]
    if function.type == "qualified_identifier" and function["scope"].text in ("", "std"):
        function = function["name"]
    return function.text if function.type == "identifier" else ""


def last_name(node: Node) -> str:
    """Return the last part of a name: `c` for `c`, `a::c<T>` and `a->c`."""
    while inner := node["name"] or node["field"]:
        node = inner
    return node.text


def uncast(node: Node) -> Node:
    """Return an expression without its parentheses and casts."""
    while True:
        if node.type == "parenthesized_expression":
            node = node[0]
        elif node.type == "cast_expression":
            node = node["value"]
        elif node.type == "call_expression" and last_name(node["function"]).endswith("_cast"):
            node = node["arguments"][0]
        else:
            return node


def declared_name(node: Node) -> Node:
    """Return where a variable or member was declared. Its parent tells an array from a pointer."""
    if node.type == "identifier" and (bindings := C.flow(node).bindings(node)):
        return bindings[0].variable
    if node.type in (*NAMES, "field_expression"):
        return node.root.memo(_members).get(last_name(node), NOTHING)
    return NOTHING


def is_pointer(name: Node) -> bool:
    """Return whether a declared name is a pointer. An array parameter is one too."""
    if name.parent.type == "array_declarator":
        return name.enclosing(*DECLARATIONS).type == "parameter_declaration"
    return name.parent.type == "pointer_declarator"


def dimension_of(name: Node) -> Node:
    """Return the number of items in the array that a declared name stands for."""
    return NOTHING if is_pointer(name) else name.parent["size"]


def initial_value(name: Node) -> Node:
    while name.parent.type.endswith("_declarator"):
        name = name.parent
    return name["value"]


def compared_names(function: Node) -> set[str]:
    return {name.text for test in comparisons(function) for name in test.find(*NAMES)}


def comparisons(function: Node) -> list[Node]:
    """Return the tests that may set an upper bound, which one against zero or null does not."""
    return [
        node
        for node in function.find("binary_expression")
        if node["operator"].type in COMPARISONS and node["right"].text not in NULLS
    ]


def _members(root: Node) -> dict[str, Node]:
    """Return members by name. One that several types declare differently is unknown."""
    members: dict[str, Node] = {}
    names = (declaration.variable for declaration in _declarations(root))
    for name in (name for name in names if name.type == "field_identifier"):
        if members.setdefault(name.text, name).parent.text != name.parent.text:
            members[name.text] = NOTHING
    return members


def _declarations(root: Node) -> Iterator[Binding]:
    for declaration in root.find(*DECLARATIONS):
        if declaration.parent.type == "parameter_list" and not _is_in_a_definition(declaration):
            continue
        for name in (child for child in declaration.children if child.role == "declarator"):
            while name.type.endswith("_declarator") and name.type != "function_declarator":
                name = name["declarator"] or name[-1]
            if name.type in NAMES:
                yield Binding(name, name)


def _is_in_a_definition(parameter: Node) -> bool:
    return parameter.enclosing(*FUNCTIONS, *DECLARATIONS).type in FUNCTIONS


C = Dialect(
    variables=("identifier",),
    functions=FUNCTIONS,
    closures=FUNCTIONS,
    branches=("compound_statement", "for_statement"),
    bindings=_declarations,
)
