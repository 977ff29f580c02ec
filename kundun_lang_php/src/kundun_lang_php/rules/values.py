"""Where PHP values come from, and what makes them harmless."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kundun_lang_php.rules.syntax import (
    CALLS,
    METHOD_CALLS,
    PARAMETERS,
    PHP,
    PROPERTIES,
    argument,
    arguments_of,
    function_of,
    literal_of,
    name_of,
    receiver_of,
)
from kundun_treesitter.rules import Node, Piece, filled

SUPERGLOBALS = {"$_GET", "$_POST", "$_REQUEST", "$_COOKIE", "$_FILES"}
CLIENT_SERVER_KEYS = ("HTTP_", "REQUEST_URI", "QUERY_STRING", "PHP_SELF", "PATH_INFO", "PHP_AUTH")
SERVER_FILE_KEYS = {"tmp_name", "size", "error"}
REQUEST = r"(?i)(?:\$(?:this->)?(?:req|request)|\$this->input|request\(\)|\\?request|\\?input)"
REQUEST_BAGS = r"(?:->(?:query|request|cookies|headers))?"
REQUEST_READERS = {
    *("input", "get", "query", "post", "all", "only", "except", "cookie", "header", "json"),
    *("route", "string", "getcontent", "getqueryparams", "getparsedbody", "getparam", "getpost"),
    *("getget", "getvar", "getquery", "getdata"),
}
LITERALS = {
    *("string", "nowdoc", "string_content", "escape_sequence", "integer", "float", "boolean"),
    *("null", "name", "qualified_name", "class_constant_access_expression", "heredoc_start"),
    *("heredoc_end", "unary_op_expression", "update_expression"),
}
WRAPPERS = {
    *("encapsed_string", "heredoc", "heredoc_body", "shell_command_expression"),
    *("parenthesized_expression", "error_suppression_expression", "sequence_expression"),
    *("array_creation_expression", "array_element_initializer", "variadic_unpacking"),
}
NUMERIC_TYPES = {"int", "integer", "float", "double", "bool", "boolean"}
# Functions whose result holds their arguments' text.
CARRIERS = {
    *("trim", "ltrim", "rtrim", "strtolower", "strtoupper", "mb_strtolower", "mb_strtoupper"),
    *("ucfirst", "ucwords", "substr", "mb_substr", "strval", "nl2br", "stripslashes", "strtr"),
    *("addslashes", "urldecode", "rawurldecode", "base64_decode", "json_decode", "vsprintf"),
    *("implode", "join", "explode", "str_replace", "preg_replace", "str_pad", "array_merge"),
    *("array_keys", "array_values", "array_filter", "realpath", "dirname", "basename"),
    *("htmlspecialchars", "htmlentities", "html_entity_decode", "strip_tags", "wp_unslash"),
    *("htmlspecialchars_decode", "escapeshellarg", "escapeshellcmd"),
    *("storage_path", "public_path", "base_path"),
}
HARMLESS = {
    *("intval", "floatval", "boolval", "absint", "abs", "round", "floor", "ceil", "count"),
    *("strlen", "number_format", "md5", "sha1", "hash", "crc32", "bin2hex", "base64_encode"),
    *("urlencode", "rawurlencode", "date", "time", "strtotime", "uniqid", "isset", "empty"),
}
SETTINGS = r"\$(?:this|wpdb|config|settings|_SERVER|_ENV|_FILES)\b"
FORMAT_MARK = r"%(?:\d+\$)?[-+0-9.]*[a-zA-Z]"


def is_raw_input(node: Node) -> bool:
    """Return whether a node is a superglobal that the client fills, or the request's body."""
    if node.type == "variable_name":
        return node.text in SUPERGLOBALS and not _is_set_by_server(node)
    if node.type == "subscript_expression":
        return node[0].type == "variable_name" and _is_client_header(node)
    return function_of(node) == "file_get_contents" and literal_of(argument(node)) == "php://input"


def _is_set_by_server(files: Node) -> bool:
    return files.text == "$_FILES" and literal_of(files.parent.parent[1]) in SERVER_FILE_KEYS


def _is_client_header(item: Node) -> bool:
    return item[0].text == "$_SERVER" and literal_of(item[1]).startswith(CLIENT_SERVER_KEYS)


def is_request_data(node: Node) -> bool:
    """Return whether a node is raw input, or unchecked data from a framework's request object."""
    if node.type in PROPERTIES:
        return bool(re.fullmatch(REQUEST, node["object"].text))
    if node.type not in CALLS:
        return is_raw_input(node)
    if function := function_of(node):
        unfiltered = function == "filter_input" and not _filters(node)
        return unfiltered or (function == "request" and bool(argument(node))) or is_raw_input(node)
    if name_of(node) == "getclientoriginalname":
        return True
    reads = name_of(node) in REQUEST_READERS
    return reads and bool(re.fullmatch(REQUEST + REQUEST_BAGS, receiver_of(node).text))


def _filters(call: Node) -> bool:
    return bool(re.search("FILTER_(?:VALIDATE|SANITIZE)", call["arguments"].text))


def is_variable(origin: Node) -> bool:
    """Return whether a caller or a client may choose a value.

    An object's own settings do not count.
    """
    name = origin["name"] if origin.type in PARAMETERS else origin
    is_named = name.type in ("variable_name", "dynamic_variable_name", *PROPERTIES)
    return is_named and not re.match(SETTINGS, name.text)


def pieces_of(node: Node) -> Sequence[Piece] | None:
    """Return the texts and expressions that a node joins."""
    if node.type in ("string", "string_content", "escape_sequence"):
        return [literal_of(node) if node.type == "string" else node.text]
    if node.type in ("encapsed_string", "heredoc_body", "parenthesized_expression"):
        return node.children
    if node.type == "heredoc":
        return node["value"].children
    if node["operator"].type in (".", ".="):
        return [node["left"], node["right"]]
    if function_of(node) in ("sprintf", "printf") and literal_of(template := argument(node)):
        embedded = [child for child in template.children if child.type not in LITERALS]
        return [*filled(literal_of(template), FORMAT_MARK, arguments_of(node)[1:]), *embedded]
    return None


class Destination(NamedTuple):
    """Where values go, such as HTML or SQL. `escapes` matches calls that make them safe."""

    escapes: str

    def origins(self, node: Node) -> list[Node]:
        return PHP.flow(node).origins(node, self.parts)

    def may_pass_request_data(self, origin: Node) -> bool:
        """Return whether a value comes from an unknown function that was given request data."""
        given = arguments_of(origin) if function_of(origin) else ()
        return any(is_request_data(origin) for value in given for origin in self.origins(value))

    def is_built(self, node: Node) -> bool:
        """Return whether a node's value is joined from several pieces."""
        traced = PHP.flow(node).trace(node, self.parts)
        return any(len(pieces_of(step) or ()) > 1 for step, _ in traced)

    def parts(self, node: Node) -> Sequence[Node] | None:
        kind = node.type
        if kind in LITERALS:
            return ()
        if kind in WRAPPERS:
            return node.children
        if kind in CALLS:
            return None if is_request_data(node) else self._call_parts(node)
        if kind in PARAMETERS:
            return () if node["type"].text.lstrip("?") in NUMERIC_TYPES else None
        if kind in ("binary_expression", "augmented_assignment_expression"):
            joins = node["operator"].type in (".", ".=", "??", "??=")
            return [node["left"], node["right"]] if joins else ()
        if kind == "assignment_expression":
            return [node["right"]]
        if kind == "conditional_expression":
            return [node["body"] or node["condition"], node["alternative"]]
        if kind == "cast_expression":
            return () if node["type"].text.lower() in NUMERIC_TYPES else [node["value"]]
        if kind == "match_expression":
            return [arm["return_expression"] for arm in node["body"].children]
        if kind == "subscript_expression":  # a key only chooses among what is there
            return None if is_raw_input(node) else [node[0]]
        if kind in PROPERTIES and self._is_decoded(node["object"]):
            return [node["object"]]
        return None

    def _is_decoded(self, holder: Node) -> bool:
        bindings = PHP.flow(holder).bindings(holder) if holder.type == "variable_name" else []
        return any(function_of(binding.value) == "json_decode" for binding in bindings)

    def _call_parts(self, call: Node) -> Sequence[Node] | None:
        function, arguments = function_of(call), arguments_of(call)
        if function == "array_map":
            return () if self._cleans(literal_of(argument(call))) else None
        if function in HARMLESS or self._cleans(name_of(call)):
            return ()
        if function == "filter_var":
            return () if _filters(call) else arguments
        if function == "preg_replace" and "[^" in literal_of(argument(call)):
            return ()
        if function in ("array_fill", "str_repeat"):
            return [argument(call, 2 if function == "array_fill" else 0)]
        if function == "sprintf":
            return [piece for piece in pieces_of(call) or arguments if isinstance(piece, Node)]
        if call.type in METHOD_CALLS and name_of(call) in ("tostring", "trim", "value"):
            return [call["object"]]
        return arguments if function in CARRIERS else None

    def _cleans(self, name: str) -> bool:
        return name in HARMLESS or bool(re.search(f"saniti[sz]e|clean|{self.escapes}", name))


HTML = Destination(
    r"^(?:e|h|htmlspecialchars|htmlentities|strip_tags|json_encode)$|^esc|kses|purify|encode"
)
SQL = Destination(r"escape_?(?:string|literal|identifier)|^escape$|quote|^esc_sql$|^prepare$|^wrap")
SHELL = Destination(r"^escape")
PATH = Destination(r"^basename$|^tempnam$|slug")
CODE = Destination(r"^var_export$")
ANYWHERE = Destination("|".join(place.escapes for place in (HTML, SQL, SHELL, PATH)))
