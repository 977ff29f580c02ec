"""Read `import`, `export ... from`, `require()` and `import()`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kundun.api import Import, Reference
from kundun_treesitter import text_of

LOADERS = (b"require", b"import")

Binding = tuple[Node, str, str]
"""The node that holds a name, the member that is taken, and the alias that it gets."""


def read_imports(node: Node) -> Iterator[Import]:
    if node.type == "call_expression":
        module = loaded_module(node)
        bindings = list(_assigned_names(node)) or [(node, "", stand_in(module))]
    else:
        clause = node.named_children[0]
        source = node.child_by_field_name("source") or clause.child_by_field_name("source")
        module = _unquoted(source)
        everything = "*" if any(child.type == "*" for child in node.children) else ""
        bindings = list(_declared_names(node)) or [(node, everything, "")]
    if module:
        for holder, member, alias in bindings:
            yield Import(module, holder.start_point.row + 1, member, alias)


def loaded_module(call: Node) -> str:
    """Return the module that a call of `require` or `import` names, else nothing."""
    function = call.child_by_field_name("function")
    if function and function.type in ("identifier", "import") and function.text in LOADERS:
        first = first_argument(call)
        return _unquoted(first) if first and first.type == "string" else ""
    return ""


def first_argument(call: Node) -> Node | None:
    arguments = call.child_by_field_name("arguments")
    given = arguments.named_children if arguments else []
    return next((argument for argument in given if argument.type != "comment"), None)


def stand_in(module: str) -> str:
    """Return an alias for a module loaded in mid-expression, as in `require("./db").open()`."""
    return "module:" + re.sub(r"[.|]", "_", module)


def _declared_names(node: Node) -> Iterator[Binding]:
    for part in node.named_children:
        if part.type in ("import_clause", "named_imports", "export_clause"):
            yield from _declared_names(part)
        elif part.type in ("import_specifier", "export_specifier"):
            name = _unquoted(part.child_by_field_name("name"))
            yield part, name, _unquoted(part.child_by_field_name("alias")) or name
        elif part.type in ("namespace_import", "namespace_export", "import_require_clause"):
            yield part, "", text_of(next(iter(part.named_children), None))
        elif part.type == "identifier":
            yield part, Reference.DEFAULT, text_of(part)


def _assigned_names(call: Node) -> Iterator[Binding]:
    holder, member = call.parent, ""
    if holder and holder.type == "spread_element":
        yield call, "*", ""
    if holder and holder.type in ("await_expression", "member_expression"):
        member = text_of(holder.child_by_field_name("property"))
        holder = holder.parent
    if holder is None or holder.type != "variable_declarator":
        return
    target = holder.named_children[0]
    if target.type == "identifier":
        yield target, member, text_of(target)
    for part in target.named_children:
        if part.type not in ("comment", "rest_pattern"):
            name = part.child_by_field_name("left") or part
            key, alias = (part.child_by_field_name(field) or name for field in ("key", "value"))
            yield part, _unquoted(key), text_of(alias)


def _unquoted(node: Node | None) -> str:
    return text_of(node).strip("'\"")
