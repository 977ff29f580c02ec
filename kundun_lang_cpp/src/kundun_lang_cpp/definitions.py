"""Refine C and C++ definitions beyond what a query can tell."""

import re
from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from kundun.api import FormalParameter, Symbol
from kundun_contracts.keywords import modifiers_of
from kundun_lang_cpp.macros import MACRO_SHAPED
from kundun_treesitter import BUILTIN, INSTANCE, ROOT, Types, name_parts, text_of

OPERATOR = re.compile(r"\boperator\b\s*(\(\s*\)|[^(]*)")
WORD = re.compile(r"[A-Za-z_]\w*")
CONSTANT = re.compile(r"\b(?:const|constexpr)\b[^*=]*(?:=|$)")
INITIALIZERS = re.compile(r"(?<=\)) ?: .*")
MACRO_REST = re.compile(r"^([^(]*)\)")  # of `PUBLIC(int) count(void)`, which starts at `int`
TEMPLATE_PARAMETER = re.compile(r"[<,][^,=<>]*?(\w+)\s*(?=[,=>])")
DECLARATIONS = ("declaration", "field_declaration", "type_definition")
CALLABLE = ("function", "method")

NOISE = "auto class const constexpr enum mutable struct template typename union volatile"
WRAPPERS = "atomic optional reference_wrapper shared_ptr unique_ptr weak_ptr"
COLLECTIONS = "deque initializer_list list queue set span stack unordered_set vector"
TYPES = Types(
    noise=NOISE.split(),
    unknown={"decltype"},
    keywords={"char": BUILTIN},  # a pointer to one is a string
    wrappers=WRAPPERS.split(),
    collections=COLLECTIONS.split(),
    maps={"map", "multimap", "unordered_map"},
    tuples={"pair", "tuple"},
)


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol | None:
    holder = node.parent
    if holder is None:
        return symbol
    if not symbol.name.isidentifier():
        symbol = _with_plain_name(symbol)
    if decorators and (declared := TEMPLATE_PARAMETER.findall(decorators[-1])):
        symbol = replace(symbol, type_parameters=tuple(map(FormalParameter, declared)))
    if not symbol.parent and _is_file_local(symbol, node):
        symbol = replace(symbol, is_file_local=True)
    if symbol.kind in CALLABLE:
        return _function(symbol, node, holder)
    if symbol.kind in ("variable", "field"):
        return _variable(symbol)
    if symbol.kind == "case":
        return _case(symbol, holder)
    if symbol.kind == "type":
        return _alias(symbol, node)
    if node.type == "type_definition":  # of a struct without a name, so an alias of nothing
        return replace(symbol, type="")
    return _outside_declared_name(symbol, holder)


def _is_file_local(symbol: Symbol, node: Node) -> bool:
    """Return whether only its translation unit sees a top-level definition."""
    if symbol.kind in ("class", "struct", "union", "enum") or "static" in modifiers_of(symbol):
        return True
    outer = node.parent and node.parent.parent
    if outer is None or outer.type != "namespace_definition":
        return False
    return outer.child_by_field_name("name") is None


def _with_plain_name(symbol: Symbol) -> Symbol:
    """Split `Pump<T>::prime`, and spell `operator ==` one way."""
    operator = OPERATOR.search(symbol.name)
    *owners, name = name_parts(symbol.name[: operator.start()] + "_" if operator else symbol.name)
    if operator:
        sign = " ".join(operator[1].split())
        name = f"operator {sign}" if sign[:1].isalpha() else "operator" + sign.replace(" ", "")
    parent = ".".join(owner for owner in owners if owner != ROOT)
    return replace(symbol, name=name, parent=parent or symbol.parent)


def _function(symbol: Symbol, node: Node, holder: Node) -> Symbol | None:
    is_in_a_body = holder.type in ("compound_statement", "case_statement")
    if is_in_a_body and not _is_misplaced_definition(node):
        return None
    if holder.type == "friend_declaration":
        if node.type != "function_definition":
            return None
        symbol = replace(symbol, kind="function", parent="")
    if symbol.parent.rpartition(".")[2] == symbol.name:
        symbol = replace(symbol, kind="constructor")
    elif not node.child_by_field_name("type") and MACRO_SHAPED.fullmatch(symbol.name.encode()):
        return _made_by_macro(symbol, node)
    if not symbol.type and "->" in symbol.signature:
        symbol = replace(symbol, type=TYPES.value(symbol.signature.rpartition("->")[2]))
    signature = MACRO_REST.sub(r"\1", INITIALIZERS.sub("", symbol.signature))
    symbol = replace(symbol, signature=signature)
    return symbol if node.type == "function_definition" else _as_declaration(symbol)


def _is_misplaced_definition(node: Node) -> bool:
    """Return whether it is a function after a missing brace, and not a macro that loops."""
    return node.type == "function_definition" and node.start_point.column == 0


def _made_by_macro(symbol: Symbol, node: Node) -> Symbol | None:
    """Name a macro's function: `reset` for `HANDLER(reset)`, `A.b_Test` for `TEST(A, b)`."""
    if node.type != "function_definition":
        return None
    arguments = WORD.findall(symbol.signature.partition("(")[2])
    if "TEST" in symbol.name and len(arguments) == 2:  # often the name of the method under test
        return replace(symbol, name=f"{arguments[1]}_Test", parent=arguments[0])
    return replace(symbol, name=arguments[0]) if arguments and arguments != ["void"] else symbol


def _as_declaration(symbol: Symbol) -> Symbol:
    """End a prototype's signature with `;`, which tells it from the definition."""
    return replace(symbol, signature=f"{symbol.signature};")


def _variable(symbol: Symbol) -> Symbol:
    is_shared = symbol.kind == "variable" or "static " in symbol.signature
    if is_shared and CONSTANT.search(symbol.signature):
        symbol = replace(symbol, kind="constant")
    return _as_declaration(symbol) if symbol.signature.startswith("extern ") else symbol


def _case(symbol: Symbol, cases: Node) -> Symbol:
    """Place the case of a plain enum in the scope around the enum."""
    enum = cases.parent
    if enum is None or enum.children[1].type in ("class", "struct"):
        return symbol
    is_named = enum.child_by_field_name("name") or (enum.parent and _declared_names(enum.parent))
    return replace(symbol, parent=symbol.parent.rpartition(".")[0]) if is_named else symbol


def _alias(symbol: Symbol, node: Node) -> Symbol | None:
    """Treat the two names in `typedef struct led led` as one definition."""
    if node.type == "alias_declaration" and "<" in symbol.signature.partition("=")[2]:
        held = TYPES.value(symbol.signature.partition("=")[2])  # `using Ptr = shared_ptr<Pump>`
        return replace(symbol, type=held.removesuffix(f".{INSTANCE}"))
    if symbol.type != symbol.name:
        return symbol
    aliased = node.child_by_field_name("type")
    if aliased and aliased.child_by_field_name("body"):
        return None
    return _as_declaration(replace(symbol, type=""))


def _outside_declared_name(symbol: Symbol, holder: Node) -> Symbol:
    """Keep the type in `struct led { ... } status;` from becoming a member of the variable."""
    outer, _, last = symbol.parent.rpartition(".")
    return replace(symbol, parent=outer) if last in _declared_names(holder) else symbol


def _declared_names(node: Node) -> list[str]:
    declarators = node.children_by_field_name("declarator") if node.type in DECLARATIONS else []
    return [name for declarator in declarators for name in WORD.findall(text_of(declarator))[:1]]
