"""Calls, variables and strings in Python's tree."""

from collections.abc import Iterator, Sequence

from kundun_treesitter.rules import NOTHING, Binding, Dialect, Node, Piece, filled, words_of

PARAMETERS = ("typed_parameter", "default_parameter", "typed_default_parameter")
FUNCTIONS = ("function_definition", "lambda")
LITERALS = {
    *("string_start", "string_content", "string_end", "integer", "float", "true", "false"),
    *("none", "comparison_operator", "not_operator", "unary_operator"),
}
WRAPPERS = {
    *("string", "concatenated_string", "parenthesized_expression", "list", "tuple", "set"),
    *("expression_list", "dictionary", "pair", "list_splat", "dictionary_splat"),
}
HARMLESS = {"int", "float", "bool", "len", "round", "identifier", "literal", "placeholder", "sql"}
CARRIERS = {"str", "format", "join", "strip", "lower", "upper", "replace", "dedent", "get"}
PERCENT_MARK = r"%(?:\(\w+\))?[-+0-9.]*[a-z]"
BRACE_MARK = r"\{[^{}]*\}"


def name_of(call: Node) -> str:
    function = call["function"]
    return (function["attribute"] or function).text


def full_name(call: Node) -> str:
    """Return the name of what is called, with its module, however the file imported it."""
    first, dot, rest = call["function"].text.partition(".")
    return call.root.memo(_imports).get(first, first) + dot + rest


def _imports(root: Node) -> dict[str, str]:
    names = {}
    for statement in root.find("import_statement", "import_from_statement"):
        module = statement["module_name"].text
        for name in (child for child in statement.children if child.role == "name"):
            imported = name["name"] or name
            names[(name["alias"] or name).text] = f"{module}.{imported.text}".lstrip(".")
    return names


def first_argument(call: Node) -> Node:
    first = call["arguments"][0]
    return first["value"] if first.type == "keyword_argument" else first


def keyword(call: Node, name: str) -> Node:
    given = (
        argument for argument in call["arguments"].children if argument.type == "keyword_argument"
    )
    return next((argument["value"] for argument in given if argument["name"].text == name), NOTHING)


def _values(node: Node) -> list[Node]:
    """Return the arguments of a call, or the items right of a `%`."""
    many = node.type in ("argument_list", "tuple", "dictionary")
    return [
        item["value"] if item.type in ("keyword_argument", "pair") else item
        for item in (node.children if many else [node])
    ]


def _template(node: Node) -> str | None:
    while node.type == "parenthesized_expression":
        node = node[0]
    if node.type not in ("string", "concatenated_string") or node.find("interpolation"):
        return None
    return "".join(content.text for content in node.find("string_content"))


def pieces_of(node: Node) -> Sequence[Piece] | None:
    """Return the texts and expressions that a node joins."""
    if node.type == "string":
        return [part["expression"] or part.text for part in node.children[1:-1]]
    if node.type in ("concatenated_string", "parenthesized_expression"):
        return node.children
    operator = node["operator"].type
    if operator in ("+", "+="):
        return [node["left"], node["right"]]
    if operator == "%":
        return _formatted(node["left"], PERCENT_MARK, node["right"])
    if node.type == "call" and name_of(node) == "format":
        return _formatted(node["function"]["object"], BRACE_MARK, node["arguments"])
    return None


def _formatted(template: Node, mark: str, values: Node) -> list[Piece] | None:
    if template.type == "identifier" and (bindings := PYTHON.flow(template).bindings(template)):
        template = bindings[0].value
    text = _template(template)
    return None if text is None else filled(text, mark, _values(values))


def parts(node: Node) -> Sequence[Node] | None:
    kind = node.type
    if kind in LITERALS:
        return ()
    if kind in WRAPPERS:
        return node.children
    if kind == "interpolation":
        return [node["expression"]]
    if kind in ("binary_operator", "boolean_operator", "augmented_assignment"):
        if node["operator"].type == "*":
            return [node["left"]]
        return [
            piece
            for piece in pieces_of(node) or (node["left"], node["right"])
            if isinstance(piece, Node)
        ]
    if kind == "conditional_expression":
        return [node[0], node[2]]
    if kind in ("subscript", "generator_expression", "list_comprehension"):
        return [node[0]]
    if kind == "call":
        return _call_parts(node)
    if kind in PARAMETERS and node["type"].text in ("int", "float", "bool"):
        return ()
    is_constant = kind in ("identifier", "attribute") and (node["attribute"] or node).text.isupper()
    return () if is_constant else None


def _call_parts(call: Node) -> Sequence[Node] | None:
    name = name_of(call)
    if name.lower() in HARMLESS or words_of(name) & {"quote", "escape", "qn"}:
        return ()
    if full_name(call) == "shlex.join":
        return ()
    if name == "get":
        return [call["function"]["object"], call["arguments"][1]]
    if name in CARRIERS:
        return [call["function"]["object"], *_values(call["arguments"])]
    return None


def is_variable(origin: Node) -> bool:
    """Return whether a caller or a client may choose a value.

    An object's own settings do not count.
    """
    if origin.type == "call":
        return name_of(origin) == "input" or origin.text.startswith("request.")
    return origin.type != "attribute" or not origin.text.startswith(("self.", "cls.", "sys.exec"))


def origins(node: Node) -> list[Node]:
    return PYTHON.flow(node).origins(node, parts)


def is_built(node: Node) -> bool:
    traced = PYTHON.flow(node).trace(node, parts)
    return any(len(pieces_of(step) or ()) > 1 for step, _ in traced)


def _bindings(root: Node) -> Iterator[Binding]:
    for parameters in root.find("parameters", "lambda_parameters"):
        for parameter in parameters.children:
            yield from (Binding(name, parameter) for name in parameter.find("identifier")[:1])
    for node in root.find("assignment", "augmented_assignment", "for_statement"):
        if node["left"].type in ("identifier", "pattern_list", "tuple_pattern") and node["right"]:
            value = node if node["operator"] else node["right"]
            yield from (Binding(name, value) for name in node["left"].find("identifier"))
    for call in root.find("call"):
        holder = call["function"]["object"]
        if holder.type == "identifier" and name_of(call) in ("append", "extend"):
            yield Binding(holder, first_argument(call), adds=True)


def _checks(root: Node) -> Iterator[Node]:
    for comparison in root.find("comparison_operator"):
        if comparison["operators"].type in ("in", "not in"):
            yield comparison[0]
    for call in root.find("call"):
        if name_of(call) in ("isdigit", "isidentifier", "isalnum"):
            yield call["function"]["object"]
        elif name_of(call) == "fullmatch" or "validate" in words_of(name_of(call)):
            yield call["arguments"][-1]


PYTHON = Dialect(
    variables=("identifier",),
    functions=FUNCTIONS,
    closures=FUNCTIONS,
    branches=("block",),
    bindings=_bindings,
    checks=_checks,
)
