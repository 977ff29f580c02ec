"""How Kotlin's syntax gives definitions, imports and values."""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_kotlin
from msgspec.structs import replace
from tree_sitter import Language, Node, Tree

from kundun.api import Import, Symbol
from kundun_contracts.keywords import modifiers_of
from kundun_treesitter import (
    BUILTIN,
    INSTANCE,
    ITEM,
    KEYS,
    LAMBDA,
    MANY,
    NAME,
    SELF,
    SUPER,
    UNKNOWN,
    Grammar,
    Reader,
    Shape,
    Types,
    follow,
    literals,
    name_parts,
    operation,
    query_beside,
    text_of,
    with_brackets_closed,
)

LITERALS = {
    "string": ("string_literal", "multiline_string_literal"),
    "int": ("number_literal",),
    "double": ("float_literal",),
    "char": ("character_literal",),
    "boolean": ("is_expression", "in_expression"),
}
COLLECTIONS = """
    Array Iterable Iterator Sequence Flow Collection MutableCollection List MutableList ArrayList
    Set MutableSet HashSet LinkedHashSet ArrayDeque
"""
MAKES_COLLECTION = re.compile(r"(?:mutable|array|hash)?(?:[lL]ist|[sS]et|array|sequence)Of")
# These give back their argument.
KEEPS_ARGUMENT = ("checkNotNull", "requireNotNull")
LAST_IN_BRACES = re.compile(rb"(?<=[^\s{;,>]) (?=\})")
# A string in which only several dollar signs begin a template.
MULTI_DOLLAR_STRING = re.compile(rb'(?<![\w"$])\$\$+(?:"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*")')
COMMA_AFTER_TYPE_ARGUMENTS = re.compile(rb",(?=\s*\n\s*>)")


def read_import(statement: Node) -> Iterator[Import]:
    path, *renamed = statement.named_children
    *package, name = name_parts(text_of(path))
    line = statement.start_point.row + 1
    if any(child.type == "*" for child in statement.children):
        yield Import(".".join([*package, name]), line, "*")
    else:
        alias = next((text_of(node) for node in renamed if node.type == "identifier"), name)
        yield Import(".".join(package).removesuffix(".Companion"), line, name, alias)


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    if symbol.kind == "constructor":  # as Java names it
        return replace(symbol, name=symbol.parent.rpartition(".")[2])
    if symbol.kind == "case":
        return replace(symbol, type=follow(symbol.parent, INSTANCE), bases=(symbol.parent,))
    if symbol.kind in ("variable", "field") and "const" in modifiers_of(symbol):
        symbol = replace(symbol, kind="constant")
    is_private = not symbol.parent and "private" in modifiers_of(symbol)
    return replace(symbol, is_file_local=True) if is_private else symbol


def call_result(reader: Reader, call: Node) -> str:
    callee, arguments = call.children[0], call.children[-1]
    if callee.type == "call_expression" and arguments.type == "annotated_lambda":
        return reader.value(callee)  # its arguments include the lambda
    function = reader.value(callee)
    receiver, _, name = function.rpartition(".")
    if name == "copy" and receiver:
        return receiver
    if arguments.type == "value_arguments" and arguments.named_child_count:
        if function in KEEPS_ARGUMENT:
            return reader.value(arguments.named_child(0))
        if MAKES_COLLECTION.fullmatch(function) and call.child_count == 2:
            return follow(reader.value(arguments.named_child(0)), MANY)
    if MAKES_COLLECTION.fullmatch(function) and call.child_count > 2:  # `listOf<Cart>()`
        return reader.types.value(f"List{reader.text(call.children[1])}")
    return reader.called(function, arguments)


def argument_value(reader: Reader, argument: Node) -> str:
    first, last = argument.children[0], argument.children[-1]
    is_labelled = argument.child_count > 2
    return f"{reader.text(first)}={reader.value(last)}" if is_labelled else reader.value(last)


def this_value(reader: Reader, this: Node) -> str:
    """Return `this`, or an instance of the class in `this@Cart`."""
    label = text_of(this.named_child(0)) if this.named_child_count else ""
    return follow(label, INSTANCE) if label[:1].isupper() else SELF


def prepare(path: str, source: bytes) -> bytes:
    """Blank what the grammar lacks: the signs of `$$"..."`, and a last comma in `<...>`."""
    source = COMMA_AFTER_TYPE_ARGUMENTS.sub(b" ", source)
    return MULTI_DOLLAR_STRING.sub(lambda string: string[0].replace(b"$", b" "), source)


def repair(source: bytes, tree: Tree) -> bytes | None:
    """The grammar wants a member to end before the `}` on its line, so give it a semicolon."""
    if not tree.root_node.has_error:
        return None
    return with_brackets_closed(source, tree) or LAST_IN_BRACES.sub(b";", source)


GRAMMAR = Grammar(
    language=Language(tree_sitter_kotlin.language()),
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes={
        **literals(LITERALS),
        "identifier": NAME,
        "this_expression": this_value,
        "super_expression": lambda reader, node: SUPER,
        "navigation_expression": Shape(on=0, name=-1),
        "call_expression": call_result,
        "value_argument": argument_value,
        "annotated_lambda": LAMBDA,
        "lambda_literal": LAMBDA,
        "index_expression": Shape(on=0, step=ITEM),
        "as_expression": Shape(type="right"),
        "unary_expression": Shape(on="argument"),
        "parenthesized_expression": Shape(on=0),
        "binary_expression": operation,
        "if_expression": Shape(on=1, other=-1),
    },
    keywords={
        "this": SELF,
        "super": SUPER,
        "null": f"{BUILTIN}null",
        "class": UNKNOWN,
        **dict.fromkeys(("true", "false"), f"{BUILTIN}boolean"),
    },
    types=Types(
        noise={"in", "out", "suspend"},
        unknown={"Any"},
        wrappers={"Lazy"},
        collections=COLLECTIONS.split(),
        maps={"Map", "MutableMap", "HashMap", "LinkedHashMap", "ConcurrentHashMap"},
        tuples={"Pair", "Triple", "Entry"},
    ),
    places=lambda reader, copied: follow(reader.value(copied), KEYS),
    imports=read_import,
    refine=refine,
    prepare=prepare,
    repair=repair,
)
