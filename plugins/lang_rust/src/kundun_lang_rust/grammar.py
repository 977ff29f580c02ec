"""How Rust's syntax gives definitions and imports."""

import re
from collections.abc import Iterator

import tree_sitter_rust
from msgspec.structs import replace
from tree_sitter import Language, Node, Tree

from kundun.api import Facts, Import, Reference, Symbol
from kundun_lang_rust.macros import with_macros_opened
from kundun_lang_rust.values import SHAPES, TYPES
from kundun_treesitter import INSTANCE, SELF, Grammar, follow, query_beside, text_of

MAX_NESTING = 20
OWN_MODULES = re.compile(r"\A(?:crate|super|self)\.(?:[a-z_]\w*\.)*")


def read_imports(item: Node) -> Iterator[Import]:
    line = item.start_point.row + 1
    name = text_of(item.child_by_field_name("name"))
    modules = _modules_around(item)
    if item.type == "mod_item":
        yield Import("::".join(["self", *modules, name]), line, alias=name)
    elif item.type == "extern_crate_declaration":
        yield Import(name, line, alias=text_of(item.child_by_field_name("alias")) or name)
    else:  # a `use`, or the type of `impl crate::shop::Cart`, which is then known as `Cart`
        tree = item.child_by_field_name("argument") or item
        for path, node, alias in _used(tree, [], 0):
            *module, member = _from_file(path, modules)
            line = node.start_point.row + 1
            if module and member != "self":
                yield Import("::".join(module), line, member, alias)
            else:
                yield Import("::".join(module) or member, line, alias=alias)


def _used(tree: Node, prefix: list[str], depth: int) -> Iterator[tuple[list[str], Node, str]]:
    """Yield each whole path in `a::{b as c, d::*}`, with its node and the name that it gets."""
    if tree.type in ("use_list", "scoped_use_list"):
        items = tree.child_by_field_name("list") or tree
        prefix = prefix + _parts(tree.child_by_field_name("path"))
        for item in items.named_children if depth < MAX_NESTING else ():
            yield from _used(item, prefix, depth + 1)
    elif tree.type == "use_as_clause":
        path = prefix + _parts(tree.child_by_field_name("path"))
        yield path, tree, text_of(tree.child_by_field_name("alias"))
    elif "comment" not in tree.type and (path := prefix + _parts(tree)):
        name = path[-2] if path[-1] == "self" and len(path) > 1 else path[-1]
        yield path, tree, "" if name == "*" else name


def _parts(path: Node | None) -> list[str]:
    return [part.strip() for part in text_of(path).split("::") if part.strip()]


def _modules_around(node: Node) -> list[str]:
    """Return the inline modules that hold a node, outermost first."""
    modules: list[str] = []
    holder = node.parent
    for _ in range(MAX_NESTING):
        if holder is None:
            break
        if holder.type == "mod_item":
            modules.insert(0, text_of(holder.child_by_field_name("name")))
        holder = holder.parent
    return modules


def _from_file(path: list[str], modules: list[str]) -> list[str]:
    """Respell a path from the file's top: in `mod tests { }`, `super` is the file itself."""
    ups = next((count for count, part in enumerate(path) if part != "super"), len(path))
    if not modules or (not ups and path[:1] != ["self"]):
        return path
    if ups > len(modules):
        return path[len(modules) :]
    return ["self", *modules[: len(modules) - ups], *path[ups or 1 :]]


def finish(facts: Facts, tree: Tree) -> Facts:
    """Name methods by their type alone, and spell `super::` from the top of the file."""
    modules = [symbol for symbol in facts.symbols if symbol.kind == "namespace"]
    return replace(
        facts,
        symbols=[
            replace(symbol, parent=OWN_MODULES.sub("", symbol.parent)) for symbol in facts.symbols
        ],
        references=[_seen_from_top(reference, modules) for reference in facts.references],
        bindings={OWN_MODULES.sub("", name): held for name, held in facts.bindings.items()},
    )


def _seen_from_top(reference: Reference, modules: list[Symbol]) -> Reference:
    if not modules or reference.receiver.partition(".")[0] != "super":
        return reference
    around = [
        module.name for module in modules if module.start_line <= reference.line <= module.end_line
    ]
    path = _from_file(reference.receiver.split("."), around)
    return replace(reference, receiver=".".join(path[1:] if path[0] == "self" else path))


GRAMMAR = Grammar(
    language=Language(tree_sitter_rust.language()),
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes=SHAPES,
    keywords={"Self": SELF},
    types=TYPES,
    places=lambda reader, name: follow(reader.value(name), INSTANCE),
    imports=read_imports,
    finish=finish,
    repair=with_macros_opened,
)
