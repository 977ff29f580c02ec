"""What Rust's expressions and types hold."""

from tree_sitter import Node

from kundun_treesitter import (
    CALL,
    ITEM,
    LITERAL,
    NAME,
    SELF,
    UNKNOWN,
    Reader,
    Shape,
    Shapes,
    Types,
    follow,
    name_parts,
)

WRAPPER_NAMES = "Arc Box Cell Cow Mutex MutexGuard Option Pin Rc Ref RefCell RefMut Result RwLock"
# A wrapper stands for what it holds, so the methods that open or copy one change nothing.
UNWRAPPING_NAMES = """
    as_deref as_mut as_ref borrow borrow_mut clone cloned context copied expect lock map_err ok_or
    ok_or_else to_owned unwrap unwrap_or unwrap_or_default unwrap_or_else with_context
"""
UNWRAPPING = frozenset(UNWRAPPING_NAMES.split())
COLLECTIONS = "BTreeSet BinaryHeap HashSet IntoIterator Iterator LinkedList Vec VecDeque"
MAX_TOKEN_STEPS = 12

TYPES = Types(
    noise={"const", "dyn", "impl", "mut"},
    unknown={"_"},
    wrappers=WRAPPER_NAMES.split(),
    collections=COLLECTIONS.split(),
    tuples={"("},
    maps={"BTreeMap", "HashMap", "IndexMap"},
    functions={"Fn", "FnMut", "FnOnce", "fn"},
    keywords={"Self": SELF},
)


def call_result(reader: Reader, call: Node) -> str:
    function = call.children[0]
    if function.type == "field_expression":
        if reader.text(function.children[-1]) in UNWRAPPING:
            return reader.value(function.children[0])
    elif function.type in ("identifier", "scoped_identifier"):
        path = name_parts(reader.text(function))
        if path[-1] in ("Some", "Ok") or (len(path) > 1 and path[-2] in TYPES.wrappers):
            return reader.value(next(iter(call.children[-1].named_children), None))
        if path[-1] == "default" and len(path) > 1 and path[-2] != "Default":  # often derived
            return TYPES.value("::".join(path[:-1])) or UNKNOWN
    return reader.called(reader.value(function), call.child_by_field_name("arguments"))


def path_value(reader: Reader, path: Node) -> str:
    """Return the expression for a path, in which `self` is a module and locals do not count."""
    head, *rest = name_parts(reader.text(path))
    if head == "self" and rest:
        head, *rest = rest
    return reader.path([head, *rest]) if head[:1].isupper() else ".".join([head, *rest])


def before_mark(reader: Reader, mark: Node) -> str:
    """Return the expression for the tokens before a `.` or a `::` in a macro's arguments."""
    steps: list[str] = []
    token = mark.prev_sibling
    while token and len(steps) < MAX_TOKEN_STEPS:
        before = token.prev_sibling
        if token.type == "token_tree" and before and before.type == "identifier":
            if reader.text(before) not in UNWRAPPING:
                steps.append(CALL if token.children[0].type == "(" else ITEM)
        elif before and before.type in (".", "::"):
            if reader.text(token) not in UNWRAPPING:
                steps.append(reader.text(token))
            before = before.prev_sibling
        elif token.type != "?":
            head = reader.value(token)
            return follow(head, ".".join(reversed(steps))) if steps else head
        token = before
    return UNKNOWN


def name_value(reader: Reader, name: Node) -> str:
    text = reader.text(name)
    if text == "Self" or reader.source.startswith(b"::", name.end_byte):
        return path_value(reader, name)
    return reader.locals.get(text, text)


def self_value(reader: Reader, node: Node) -> str:
    """Return the expression for `self`: the object in `self.x`, and the module in `self::x`."""
    return "" if reader.source.startswith(b"::", node.end_byte) else SELF


def stated_type(reader: Reader, bracketed: Node) -> str:
    """Return the type in `<Cart as Priced>` or `<Cart>`."""
    return TYPES.named(reader.text(bracketed)) or UNKNOWN


SHAPES: Shapes = {
    **dict.fromkeys(("type_identifier", "generic_type", "crate", "super"), NAME),
    **dict.fromkeys(("string_literal", "integer_literal", "array_expression"), LITERAL),
    **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), path_value),
    **dict.fromkeys((".", "::"), before_mark),
    "identifier": name_value,
    "self": self_value,
    "bracketed_type": stated_type,
    "field_expression": Shape(on="value", name="field"),
    "call_expression": call_result,
    "generic_function": Shape(on="function"),
    "struct_expression": Shape(type="name"),
    "index_expression": Shape(on=0, step=ITEM),
    "type_cast_expression": Shape(type="type"),
    "reference_expression": Shape(on="value"),
    **dict.fromkeys(
        ("parenthesized_expression", "try_expression", "await_expression", "unary_expression"),
        Shape(on=0),
    ),
}
