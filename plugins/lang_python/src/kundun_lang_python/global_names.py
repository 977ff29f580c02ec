"""The uses of a module's variable in a function that declares it `global`.

A query takes a name that a function assigns for a local, and leaves out its uses.
"""

from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace
from tree_sitter import Node, Tree

from kundun.api import Facts, Reference
from kundun_treesitter import text_of

GLOBAL = "<global>"  # the receiver of a name in a `global` statement, until it is read here
INNER_SCOPES = ("function_definition", "class_definition", "lambda")
NO_VARIABLE = ("attribute", "name")  # the fields of `cart.count` and `pay(count=1)`


def with_global_uses(facts: Facts, tree: Tree) -> Facts:
    declared = {(use.owner, use.name) for use in facts.references if use.receiver == GLOBAL}
    if not declared:
        return facts
    references = [
        use
        for use in facts.references
        if use.receiver not in ("", GLOBAL) or (use.owner, use.name) not in declared
    ]
    for owner in sorted({owner for owner, _ in declared}):
        for variable in _variables_in(_body_of(facts, tree, owner)):
            if (owner, name := text_of(variable)) in declared:
                is_called = variable.parent is not None and variable.parent.type == "call"
                line = variable.start_point.row + 1
                references.append(Reference(name, "call" if is_called else "use", line, owner))
    return replace(facts, references=sorted(references, key=attrgetter("line")))


def _body_of(facts: Facts, tree: Tree, owner: int) -> Node:
    """Return the statements of a definition, or of the module."""
    root = tree.root_node
    if owner < 0:
        return root
    symbol = facts.symbols[owner]
    node = root.descendant_for_byte_range(symbol.start_byte, symbol.end_byte) or root
    definition = node.child_by_field_name("definition") or node  # below its decorators
    return definition.child_by_field_name("body") or definition


def _variables_in(body: Node) -> Iterator[Node]:
    pending = [body]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            yield node
        elif node.type not in INNER_SCOPES:
            names = [node.child_by_field_name(field) for field in NO_VARIABLE]
            pending += (child for child in reversed(node.named_children) if child not in names)
