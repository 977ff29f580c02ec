"""What a name means within its own file: a parameter, a loop's variable, or what was assigned."""

import re
from bisect import insort
from collections.abc import Iterator
from typing import NamedTuple

from kundun_treesitter.nodes import ASSIGNMENT, BLOCK, NOTHING, Node

NAMED_FUNCTION = re.compile(
    r"^(?:function|method|constructor)_(?:definition|declaration)$|^(?:singleton_)?method$"
    r"|local_function_statement"
)
TYPE_BODY = re.compile(r"class_body|declaration_list|interface_body")
LOOP = re.compile(r"^(?:for|for_in|foreach|enhanced_for)_statement$")
IDENTIFIER = re.compile(
    r"identifier(?:_pattern)?$|^(?:variable_)?name$|^constant$|^(?:this|self|relative_scope)$"
)
ASSIGNED = re.compile(
    rb"(?<!\w)(\w++)(?:(?:, \w++)++ :|[ \t]*:[ \w.\[\]<>|,?]{1,60})?[ \t]*[:+]?=(?![=>])"
)
DESTRUCTURED = re.compile(rb"\b(?:const|let|var)\s*([{\[][^;()]{1,600}?[}\]])\s*[=:](?![=>])")
PATTERN = re.compile(r"^(?:object|array|pair|object_assignment|assignment)_pattern$")
DECLARATIONS = ("variable_declarator", "short_var_declaration", "var_spec", "const_spec")
RUBY_BLOCKS = ("block", "do_block")
ITERATORS = ("forEach", "map", "flatMap", "each")
MAX_ASSIGNMENTS = 200


class Formal(NamedTuple):
    """A parameter as it is written. `target` is its name or pattern, and `node` all of it."""

    name: str
    target: Node
    node: Node
    default: Node


def is_function(node: Node) -> bool:
    return node.is_function or bool(NAMED_FUNCTION.search(node.type))


def function_around(node: Node) -> Node:
    return next(filter(is_function, node.ancestors), NOTHING)


def function_name(function: Node) -> Node:
    """Return a function's name, or that of the variable or key that holds an anonymous one."""
    if (own := function.field("name")) or not function.is_function:
        return own
    return function.parent.field("name", "key") if function.role == "value" else NOTHING


def formals(function: Node) -> list[Formal]:
    listed = function.field("parameters", "parameter") or function.child(
        "function_value_parameters"
    )
    found: list[Formal] = []
    for part in listed.parts or ([listed] if IDENTIFIER.search(listed.type) else []):
        names = [child for child in part.children if child.role in ("name", "pattern")]
        last = part.parts[-1] if part.parts else NOTHING
        follows_name = part.type == "parameter" and names and last.start_byte > names[0].start_byte
        default = part.field("value", "default_value") or (last if follows_name else NOTHING)
        if not part.type.endswith("separator"):
            found += (Formal(name.name, name, part, default) for name in names or [part])
    return found


def is_default_export(function: Node) -> bool:
    holder = function.parent
    return holder.type == "export_statement" or holder.field("left").text == "module.exports"


def keys_to(target: Node, name: str) -> list[str] | None:
    """Return the members that lead from a value to a name, if a variable or a pattern binds it."""
    if not PATTERN.search(target.type):
        return [] if IDENTIFIER.search(target.type) and target.name == name else None
    if target.type.endswith("assignment_pattern"):
        return keys_to(target.field("left"), name)
    for position, part in enumerate(target.parts):
        is_pair = part.type == "pair_pattern"
        if (inner := keys_to(part.field("value") if is_pair else part, name)) is not None:
            key = part.field("key").text.strip("\"'") if is_pair else name
            return [str(position) if target.type == "array_pattern" else key, *inner]
    return None


def loop_parts(outer: Node) -> tuple[Node, Node]:
    """Return the variable and the collection of a loop, or of a callback such as `forEach`'s."""
    if outer.is_function or outer.type in RUBY_BLOCKS:
        call = outer.parent if outer.parent.is_call else outer.parent.parent
        if call.is_call and call.name in ITERATORS and call.receiver and (own := formals(outer)):
            return own[0].target, call.receiver
    if not LOOP.search(outer.type) or outer.field("operator").text == "in":
        return NOTHING, NOTHING
    if clause := outer.child("range_clause"):
        _, item = [*clause.field("left").parts, NOTHING, NOTHING][:2]
        return item, clause.field("right")
    if not (variable := outer.field("left", "name")) and outer.type == "foreach_statement":
        collection, variable = [*outer.parts, NOTHING, NOTHING][:2]  # PHP's has no fields
        return variable, collection
    return variable, outer.field("right", "value")


def assigned_value(assignment: Node) -> Node:
    if len(assignment.parts) < 2 or assignment.parts[-1].role == "type":
        return NOTHING
    return assignment.parts[-1].unwrapped


def assignment_of(token: Node) -> Node:
    """Return the assignment or declaration that gives a value to the name at a token."""
    target = token
    while PATTERN.search(target.parent.type):
        target = target.parent
    while target.parent.type in ("expression_list", "variable_name", "variable_declaration"):
        if target is not target.parent.parts[0]:
            return NOTHING
        target = target.parent
    holder = target.parent
    is_property = holder.type in ("property_declaration", "public_field_definition")
    is_assignment = ASSIGNMENT.search(holder.type) and holder.parts[0] is target
    return holder if is_property or is_assignment else NOTHING


def assignments_seen(use: Node, name: str, scope: Node) -> list[Node]:
    """Return the assignments to a variable of a function, or of the file, that reach a use.

    They come in order. All of them reach a use in an inner function, which runs later.
    """
    runs_later = function_around(use) is not scope or use is use.root
    return [
        assignment
        for assignment in _by_function(use.root, name).get(scope, ())
        if not _is_declaration(assignment) or is_certain(assignment, use)
        if (runs_later and not assignment.holds(use)) or assignment.end_byte <= use.start_byte
    ]


def is_certain(assignment: Node, use: Node) -> bool:
    """Return whether an assignment lies in a block around a use, and so is not conditional."""
    block = assignment.nearest(BLOCK)
    return not block or block.holds(use)


def _is_declaration(assignment: Node) -> bool:
    """Return whether it makes a variable of its own block. JavaScript's `var` does not."""
    return assignment.type in DECLARATIONS and not assignment.parent.text.startswith("var ")


def _is_field(assignment: Node) -> bool:
    block = assignment.nearest(BLOCK)
    return bool(TYPE_BODY.search(block.type)) or block.parent.type == "class_definition"


def _by_function(root: Node, name: str) -> dict[Node, list[Node]]:
    """Return a name's assignments by the function that holds them. A test file has hundreds."""
    known: dict[object, dict[Node, list[Node]]] = root.source.memos
    if (_by_function, name) not in known:
        found = known[_by_function, name] = {}
        for assignment in _assignments(root, name):
            if not _is_field(assignment):
                found.setdefault(function_around(assignment), []).append(assignment)
    return known[_by_function, name]


def _assignments(root: Node, name: str) -> Iterator[Node]:
    for start in dict.fromkeys(root.memo(_starts).get(name, [])[:MAX_ASSIGNMENTS]):
        assignment = assignment_of(root.source.at(start))
        is_pattern = assignment and PATTERN.search(assignment.parts[0].type)
        if assignment and (not is_pattern or keys_to(assignment.parts[0], name)):
            yield assignment


def _starts(root: Node) -> dict[str, list[int]]:
    """Return where each name may be assigned to, which spares reading the whole tree."""
    starts: dict[str, list[int]] = {}
    for match in ASSIGNED.finditer(root.source.encoded):
        starts.setdefault(match[1].decode(), []).append(match.start())
    for pattern in DESTRUCTURED.finditer(root.source.encoded):
        for word in re.finditer(rb"\w+", pattern[1]):
            insort(starts.setdefault(word[0].decode(), []), pattern.start(1) + word.start())
    return starts


def tokens_in(holder: Node, pattern: bytes) -> Iterator[Node]:
    """Yield the node at the start of each match within a node."""
    matches = re.compile(pattern).finditer(
        holder.source.encoded, holder.start_byte, holder.end_byte
    )
    return (holder.source.at(match.start()) for match in matches)


def returned(function: Node) -> list[Node]:
    """Return the values that a function returns."""
    body = function.field("body") or function.child("function_body")
    if body.type in ("arrow_expression_clause", "function_body") and body.parts:
        body = body.parts[0]
    if not BLOCK.search(body.type):
        return [body] if body else []
    return [
        statement.parts[0].unwrapped
        for statement in tokens_in(body, rb"\breturn\b")
        if statement.type.startswith("return") and statement.parts
        if function_around(statement) is function
    ]
