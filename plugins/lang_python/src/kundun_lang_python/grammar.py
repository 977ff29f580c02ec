"""How Python's syntax gives definitions and imports."""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_python
from msgspec.structs import replace
from tree_sitter import Language, Node

from kundun.api import FormalParameter, Import, Symbol
from kundun_lang_python.global_names import with_global_uses
from kundun_lang_python.parameters import read_parameters, with_receiver
from kundun_lang_python.places import receiver_of_keys
from kundun_lang_python.shapes import SHAPES
from kundun_treesitter import (
    SELF,
    SUPER,
    Grammar,
    Types,
    query_beside,
    text_of,
)

PROPERTY = re.compile(r"@[\w.]*(?:property|\.setter|\.getter|\.deleter)\s*$", re.IGNORECASE)
COLLECTIONS = """
    list List set Set frozenset FrozenSet deque Sequence MutableSequence Collection Iterable
    AsyncIterable Iterator AsyncIterator Generator AsyncGenerator QuerySet
"""
MAPS = "dict Dict defaultdict OrderedDict Mapping MutableMapping"
TYPE_VARIABLE = re.compile(
    r"(?<=[\[ ,])(?:_?[A-Z]\d?|_?[KV]?T(?:[A-Z][a-z]\w*|_\w+)?|[A-Z]\w*[a-z]T)(?=[\],:])"
)


def read_imports(statement: Node) -> Iterator[Import]:
    source, offset = statement.text or b"", statement.start_byte  # one read, since each is slow

    def text(node: Node | None) -> str:
        return source[node.start_byte - offset : node.end_byte - offset].decode() if node else ""

    origin = "".join(text(statement.child_by_field_name("module_name")).split())
    for node in statement.children_by_field_name("name"):
        name = text(node.child_by_field_name("name") or node)
        alias, line = text(node.child_by_field_name("alias")), node.start_point.row + 1
        if origin:
            yield Import(origin, line, name, alias or name)
        elif alias or "." not in name:
            yield Import(name, line, alias=alias or name)
        else:  # `import a.b` loads `a.b`, and binds `a`
            package = name.partition(".")[0]
            yield from (Import(name, line), Import(package, line, alias=package))
    if source.endswith(b"*"):
        yield Import(origin, statement.start_point.row + 1, "*")


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    if symbol.kind == "method" and any(map(PROPERTY.match, decorators)):
        return replace(symbol, kind="property")
    if symbol.kind == "method":
        return with_receiver(symbol, decorators)
    if symbol.kind == "class" and "[" in symbol.signature:
        declaring = symbol.signature.rpartition("Generic")[2]  # it fixes their order
        names = dict.fromkeys(TYPE_VARIABLE.findall(declaring))
        return replace(symbol, type_parameters=tuple(map(FormalParameter, names)))
    if symbol.kind in ("variable", "field") and symbol.name.isupper():
        return replace(symbol, kind="constant")
    return symbol


def respell(node: Node) -> str | None:
    """Respell for fingerprints: drop doc strings, and give each colon its count of statements."""
    kind = node.type
    if kind in ("expression_statement", "line_continuation"):
        return None if _is_code(node) else ""
    if kind == ":" and (holder := node.parent):
        blocks = (child for child in holder.named_children if child.type == "block")
        return (
            f":{sum(_is_code(statement) for block in blocks for statement in block.named_children)}"
        )
    if kind == "tuple" and sum(map(_is_code, node.named_children)) == 1:
        return "".join(text_of(node).split())  # its comma makes it a tuple
    if kind in ("string_start", "string_end"):
        return text_of(node).lower().rstrip("'\"") + '"'
    return None


def _is_code(node: Node) -> bool:
    is_statement = node.type == "expression_statement"
    is_doc = is_statement and [child.type for child in node.children] == ["string"]
    return not is_doc and not node.is_extra


GRAMMAR = Grammar(
    language=Language(tree_sitter_python.language()),
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes=SHAPES,
    places=receiver_of_keys,
    assigning_defines=lambda path: True,
    keywords={"self": SELF, "cls": SELF, "super": SUPER},
    types=Types(
        noise={"None"},
        unknown={"Any", "object", "Callable"},
        wrappers={"Optional", "Annotated", "ClassVar", "Final", "Awaitable", "ContextManager"},
        unions={"Union"},
        collections=COLLECTIONS.split(),
        maps=MAPS.split(),
        tuples={"tuple", "Tuple"},
        functions={"Callable"},
        classes={"type", "Type"},
        keywords={"Self": SELF},
    ),
    parameters=read_parameters,
    imports=read_imports,
    refine=refine,
    finish=with_global_uses,
    respell=respell,
)
