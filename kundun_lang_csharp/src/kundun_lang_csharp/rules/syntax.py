"""Calls, methods and declared types in C#'s tree."""

from collections.abc import Iterator

from kundun_treesitter.rules import NOTHING, Binding, Dialect, Node

METHODS = ("method_declaration", "local_function_statement")
LAMBDAS = ("lambda_expression", "anonymous_method_expression")
MEMBERS = ("method_declaration", "constructor_declaration", "property_declaration")
TYPES = ("class_declaration", "struct_declaration", "record_declaration")
ACCESSES = ("member_access_expression", "member_binding_expression")


def members(*examples: str) -> tuple[str, ...]:
    """Return examples as whole files, each inside a class."""
    return tuple(f"class Shop\n{{\n    {example}\n}}" for example in examples)


def simple_name(node: Node) -> str:
    """Return a type's bare name: `C` for `C`, `A.B.C`, `C<T>`, `C?` and `a?.C`."""
    while node and node.type != "identifier":
        if node.type == "predefined_type":
            break
        is_conditional = node.type == "conditional_access_expression"
        node = node[-1] if is_conditional else node["name"] or node["type"] or node[0]
    return node.text


def name_of(call: Node) -> str:
    return simple_name(call["function"])


def receiver_of(access: Node) -> Node:
    """Return what stands before the dot of `a.b` or `a?.b`."""
    if access.type == "member_binding_expression":
        access = access.enclosing("conditional_access_expression")
    return access["expression"] or access["condition"]


def unconfigured(task: Node) -> Node:
    """Return a task without its `.ConfigureAwait(...)`."""
    return receiver_of(task["function"]) if name_of(task) == "ConfigureAwait" else task


def has_modifier(node: Node, modifier: str) -> bool:
    return any(child.type == "modifier" and child.text == modifier for child in node.children)


def return_type(method: Node) -> str:
    return simple_name(method["returns"] or method["type"])


def is_event_handler(method: Node) -> bool:
    parameters = method["parameters"].children
    types = [simple_name(parameter["type"]) for parameter in parameters]
    takes_an_event = types[-1:] and types[-1].endswith("EventArgs")
    has_a_sender = len(parameters) == 2 and parameters[0]["name"].text == "sender"
    if takes_an_event or has_a_sender:
        return True
    return method["name"].text in method.root.memo(_subscribed)


def _subscribed(root: Node) -> set[str]:
    return {
        name.text
        for node in root.find("assignment_expression")
        if node["operator"].type == "+=" and node["right"].type not in LAMBDAS
        for name in node["right"].find("identifier")
    }


def declaration_of(name: Node) -> Node:
    """Return the declared type of a variable or member. For `var` it is the initial value."""
    bindings = CSHARP.flow(name).bindings(name)
    return bindings[0].value if bindings else NOTHING


def _declarations(root: Node) -> Iterator[Binding]:
    for declarator in root.find("variable_declarator"):
        declared = declarator.parent["type"]
        yield Binding(declarator["name"], declarator[-1] if declared.text == "var" else declared)
    for node in root.find("parameter", "property_declaration"):
        yield Binding(node["name"], node["type"] or node)
    for loop in root.find("foreach_statement"):
        yield Binding(loop["left"], loop["right"] if loop["type"].text == "var" else loop["type"])


FUNCTIONS = (*METHODS, *LAMBDAS, "constructor_declaration", *TYPES)
CSHARP = Dialect(
    variables=("identifier",),
    functions=FUNCTIONS,
    closures=FUNCTIONS,
    branches=("block",),
    bindings=_declarations,
)
