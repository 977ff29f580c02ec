"""What a server's request hands over, and how it flows on."""

import re
from collections.abc import Sequence

from kundun_lang_ts.rules.syntax import (
    FUNCTIONS,
    PATTERNS,
    SCRIPT,
    WRAPPERS,
    arguments_of,
    last_name,
    name_of,
    parameters_of,
    receiver_of,
    unwrapped,
)
from kundun_treesitter.rules import NOTHING, Node, words_of

REQUEST_NAMES = {"req", "request", "ctx"}
REQUEST_TYPES = r"Request\b|APIGatewayProxyEvent"
REQUEST_PARTS = {
    *("body", "query", "params", "headers", "cookies", "url", "originalUrl", "path", "file"),
    *("files", "payload", "nextUrl", "queryStringParameters", "pathParameters"),
}
BODY_READERS = {"json", "text", "formData", "parseBody"}
REQUEST_READERS = {*BODY_READERS, "get", "header", "param", "query"}
ROUTE_METHODS = {"get", "post", "put", "patch", "delete", "all", "use", "createServer"}
ROUTE_EXPORTS = {"GET", "POST", "PUT", "PATCH", "DELETE"}
INJECTED = r"@(?:Body|Query|Param|Headers)\((?!.*Pipe)"
LITERALS = {
    *("string", "string_fragment", "escape_sequence", "number", "true", "false", "null"),
    *("undefined", "regex", "unary_expression", "property_identifier"),
}
# Functions whose result holds their arguments' text, and methods that keep their receiver's.
CARRIERS = {
    *("String", "URL", "URLSearchParams", "decodeURIComponent", "decodeURI", "join", "resolve"),
    *("normalize", "format", "concat"),
}
CARRYING_MODULES = {"JSON", "Object", "Array", "Buffer", "url", "qs", "querystring"}
CLEANERS = {
    *("number", "int", "float", "boolean", "escape", "quote", "sanitize", "clean", "safe"),
    *("basename", "encode", "validate", "parse", "slugify", "hash"),
}
KEEPERS = {
    *("trim", "toString", "toLowerCase", "toUpperCase", "slice", "substring", "split", "get"),
    *("getAll", "replace", "replaceAll", "at", "pop", "catch"),
}


def is_request(node: Node) -> bool:
    """Return whether an expression or a parameter is a handler's request."""
    node = unwrapped(node)
    if last_name(node) in REQUEST_NAMES:
        return True
    if node.type == "identifier" and not _is_declaration(node):
        return any(
            _is_request_parameter(binding.value) for binding in SCRIPT.flow(node).bindings(node)
        )
    return _is_request_parameter(node)


def _is_request_parameter(name: Node) -> bool:
    parameter = name.parent if name.role == "pattern" else name
    function = parameter.enclosing(*FUNCTIONS)
    if parameter not in parameters_of(function):
        return False
    if re.search(REQUEST_TYPES, parameter["type"].text):
        return True
    exported = (function["name"] or function.parent["name"]).text
    if exported in ROUTE_EXPORTS or (exported == "handler" and name.text == "event"):
        return True
    second = (parameters_of(function)[1:] or [NOTHING])[0]
    is_routed = name_of(function.parent.parent) in ROUTE_METHODS
    answers = (second["pattern"] or second).text in ("res", "response", "reply")
    is_first = parameter is parameters_of(function)[0] and name.text not in ("err", "error")
    return is_first and is_routed and (answers or function.parent[0].text[1:2] == "/")


def part_of_request(node: Node) -> str:
    """Return the part of a request that a node reads, such as `body`, or nothing."""
    if node.type == "call_expression":
        name = name_of(node)
        if name == "readBody":
            return "body"
        if name in REQUEST_READERS and is_request(receiver_of(node)):
            return "body" if name in BODY_READERS else name
    elif node.type in ("member_expression", "subscript_expression"):
        if last_name(node) in REQUEST_PARTS and node.role != "function":
            return last_name(node) if is_request(node["object"]) else ""
    elif _is_declaration(node):
        return _declared_part(node)
    return ""


def _declared_part(name: Node) -> str:
    if name.parent.type == "required_parameter":
        if re.match(INJECTED, name.parent["decorator"].text):
            return "injected"
        is_action = name.parent["type"].text.endswith("FormData") or name.text == "formData"
        return "body" if is_action and name.root.memo(_has_server_actions) else ""
    entry, source = taken_from(name)
    key = (entry["key"] or entry["left"] or entry).text
    return key if key in REQUEST_PARTS and is_request(source) else ""


def _has_server_actions(root: Node) -> bool:
    return any(
        statement[0].text[1:-1] == "use server"
        for statement in root.find("expression_statement")
        if statement[0].type == "string"
    )


def _is_declaration(node: Node) -> bool:
    if node.type == "identifier":
        in_a_pattern = node.parent.type.endswith("_pattern") and node.role != "right"
        return (
            in_a_pattern
            or node.role in ("pattern", "parameter")
            or node.parent.type == "formal_parameters"
        )
    return node.type == "shorthand_property_identifier_pattern"


def taken_from(name: Node) -> tuple[Node, Node]:
    """Return a destructured name's entry in the outermost pattern, and the value taken apart."""
    entry, pattern = NOTHING, name
    while pattern.parent.type.endswith("_pattern"):
        entry, pattern = pattern, pattern.parent
    if pattern.type not in PATTERNS:
        return NOTHING, NOTHING
    is_parameter = pattern.role == "pattern" or pattern.parent.type == "formal_parameters"
    return entry, pattern if is_parameter else pattern.parent["value"] or pattern.parent["right"]


def parts(node: Node) -> Sequence[Node] | None:
    kind = node.type
    if kind in LITERALS:
        return ()
    if part_of_request(node):
        return None
    if kind in WRAPPERS:
        return [node[0]]
    if kind in ("template_string", "array", "object"):
        return node.children
    if kind == "pair":
        return [node["value"]]
    if kind == "binary_expression":
        joins = node["operator"].type in ("+", "||", "??")
        return [node["left"], node["right"]] if joins else ()
    if kind == "ternary_expression":
        return [node["consequence"], node["alternative"]]
    if kind in ("member_expression", "subscript_expression"):  # a key only chooses
        return () if last_name(node) == "length" else [node["object"]]
    if kind in ("call_expression", "new_expression"):
        return _call_parts(node)
    return [taken_from(node)[1]] if _is_declaration(node) else None


def _call_parts(call: Node) -> Sequence[Node] | None:
    name, arguments, receiver = name_of(call), arguments_of(call).children, receiver_of(call)
    if name.startswith("replace") and "[^" in arguments_of(call)[0].text:
        return ()
    if name == "format" and words_of(receiver.text) & {"mysql", "sql"}:
        return ()
    if name in CARRIERS or (receiver.type == "identifier" and receiver.text in CARRYING_MODULES):
        return [receiver, *arguments]
    return [receiver] if name in KEEPERS else None


def may_pass_request_data(node: Node) -> bool:
    """Return whether a value comes from an unsanitising function that was given request data."""
    return any(
        request_data_in(argument)
        for origin in SCRIPT.flow(node).origins(node, parts)
        if origin["function"].type == "identifier" and not words_of(name_of(origin)) & CLEANERS
        for argument in arguments_of(origin).children
    )


def request_data_in(node: Node) -> list[Node]:
    """Return the places where a node's value is read from a request."""
    return [origin for origin in SCRIPT.flow(node).origins(node, parts) if part_of_request(origin)]
