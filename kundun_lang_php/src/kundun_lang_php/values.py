"""What PHP's expressions hold. Where the code declares no type, a doc block may."""

import re

from tree_sitter import Node

from kundun_treesitter import (
    CALL,
    INSTANCE,
    ITEM,
    LITERAL,
    MANY,
    NAME,
    SELF,
    SUPER,
    UNKNOWN,
    VARIABLE,
    Reader,
    Shape,
    Shapes,
    Types,
    either,
    follow,
    text_of,
)

KEYWORDS = {"$this": SELF, "self": SELF, "static": SELF, "parent": SUPER}
TYPES = Types(
    noise={"null", "void", "never", "true", "false", "bool", "int", "float", "string"},
    unknown={"mixed", "object", "callable", "array", "iterable"},
    collections={"array", "iterable", "list", "Generator", "Iterator", "Traversable"},
    keywords=KEYWORDS,
)
GAP_BYTES = 200  # of blank space between a doc block and what it documents
DOC_TAG = re.compile(r"@(param|return|var)[ \t]+((?:<[^\n]*>|\S)+)(?:[ \t]+&?(\$\w+))?")
TEMPLATE = re.compile(r"\bT(?:[A-Z][a-z]\w*)?\b(?!\\)")
CONTAINER_CALLS = frozenset(("app", "resolve", "make", "get"))
CONTAINER = re.compile(r"(?:\$this->app|\$app|app\(\)|App)$")
SERVICE = "service_"


def service_name(key: str) -> str:
    """Return the name by which expressions know what a container has under a string."""
    return SERVICE + re.sub(r"\W", "_", key)


def doc_block_before(source: bytes, end: int) -> str:
    """Return the block comment that ends right before a byte, or nothing."""
    if not source[max(end - GAP_BYTES, 0) : end].rstrip().endswith(b"*/"):
        return ""
    return source[source.rfind(b"/*", 0, end) : end].decode(errors="replace")


def _documented(reader: Reader, node: Node, tag: str, variable: str = "") -> str:
    """Return the type that a tag gives in the doc block right before a node."""
    for found, stated, name in DOC_TAG.findall(doc_block_before(reader.source, node.start_byte)):
        if found == tag and (not variable or name in (variable, "")):
            return reader.types.value(TEMPLATE.sub("mixed", stated))
    return ""


def _parameter(reader: Reader, node: Node) -> str:
    function = node.parent and node.parent.parent
    name = text_of(node.child_by_field_name("name"))
    return _documented(reader, function or node, "param", name)


def _assigned(reader: Reader, node: Node) -> str:
    """Return what is assigned. After `$carts[] = $cart`, that is a collection of such values."""
    left, right = node.children[0], node.child_by_field_name("right")
    if left.type == "subscript_expression":
        return either(
            reader.locals.get(text_of(left.children[0]), ""), follow(reader.value(right), MANY)
        )
    return _documented(reader, node, "var", text_of(left)) or reader.value(right)


def _trait_method(reader: Reader, clause: Node) -> str:
    """Return the method that `tune as hum` or `Hums::tune as hum` renames."""
    method = clause.children[0]
    return follow(SELF, text_of(method)) if method.type == "name" else reader.value(method)


def _returned(reader: Reader, function: Node) -> str:
    """Return a function's documented result. A facade's accessor stands for its service."""
    body = function.child_by_field_name("body")
    if body and text_of(function.child_by_field_name("name")) == "getFacadeAccessor":
        returns = (part for part in body.named_children if part.type == "return_statement")
        for value in (value for statement in returns for value in statement.named_children):
            if service := _service(value):
                return service
    return _documented(reader, function, "return")


def _service(key: Node) -> str:
    """Return the expression for what a container has under a key, if that is a plain string."""
    is_plain = [part.type for part in key.named_children] == ["string_content"]
    return UNKNOWN + service_name(text_of(key.named_children[0])) if is_plain else ""


def _created(reader: Reader, node: Node) -> str:
    created = reader.value(node.named_child(0) if node.named_child_count else None)
    return created if created == SELF else follow(created, CALL)


def _called(reader: Reader, node: Node) -> str:
    name = node.child_by_field_name("name") or node.child_by_field_name("function")
    on = node.child_by_field_name("object") or node.child_by_field_name("scope")
    if text_of(name) in CONTAINER_CALLS and (key := _first_argument(node)):
        if text_of(key).endswith("::class"):  # `app(Cart::class)` gives a Cart
            return follow(reader.value(key), INSTANCE)
        is_container = CONTAINER.match(text_of(on)) if on else text_of(name) in ("app", "resolve")
        if is_container and (service := _service(key)):
            return service
    if on and name and name.type != "name":  # `$cart->$action()`
        return UNKNOWN
    return follow(follow(reader.value(on), text_of(name)) if on else reader.value(name), CALL)


def _first_argument(call: Node) -> Node | None:
    arguments = call.child_by_field_name("arguments")
    first = arguments.named_child(0) if arguments and arguments.named_child_count else None
    return first.named_children[-1] if first and first.named_child_count else None


def _class_member(reader: Reader, node: Node) -> str:
    holder, name = reader.value(node.children[0]), text_of(node.children[-1]).lstrip("$")
    return holder if name == "class" else follow(holder, name)


SHAPES: Shapes = {
    "name": NAME,
    "qualified_name": NAME,
    "relative_scope": NAME,
    "variable_name": VARIABLE,
    "member_access_expression": Shape(on="object", name="name"),
    "nullsafe_member_access_expression": Shape(on="object", name="name"),
    "scoped_property_access_expression": _class_member,
    "class_constant_access_expression": _class_member,
    "function_call_expression": _called,
    "member_call_expression": _called,
    "nullsafe_member_call_expression": _called,
    "scoped_call_expression": _called,
    "object_creation_expression": _created,
    "assignment_expression": _assigned,
    "use_as_clause": _trait_method,
    "subscript_expression": Shape(on=0, step=ITEM),
    "parenthesized_expression": Shape(on=0),
    "clone_expression": Shape(on=0),
    "binary_expression": Shape(on="left", other="right"),
    "conditional_expression": Shape(on=-2, other=-1),
    "simple_parameter": _parameter,
    "variadic_parameter": Shape(type="type", step=MANY),
    "function_definition": _returned,
    "method_declaration": _returned,
    "property_declaration": lambda reader, node: _documented(reader, node, "var"),
    "enum_case": lambda reader, node: SELF,
    **dict.fromkeys(("string", "encapsed_string", "integer", "float", "boolean", "null"), LITERAL),
}
