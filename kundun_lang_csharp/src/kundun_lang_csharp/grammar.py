"""How C#'s syntax gives definitions, imports and values."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import attrs
import tree_sitter_c_sharp
from msgspec.structs import replace
from tree_sitter import Language, Node

from kundun.api import Facts, Import, Symbol
from kundun_contracts.keywords import modifiers_of
from kundun_lang_csharp.places import receiver_of_keys
from kundun_treesitter import (
    ITEM,
    LAMBDA,
    NAME,
    ROOT,
    SELF,
    SUPER,
    UNKNOWN,
    Grammar,
    Preprocessed,
    Reader,
    Shape,
    Types,
    code_reader,
    extract_branches,
    follow,
    literals,
    name_parts,
    operation,
    query_beside,
    text_of,
    without_unfinished_lines,
)

code_of = code_reader(
    rb'//[^\n]*+|/\*.*?(?:\*/|\Z)|(?P<fence>"{3,}+).*?(?:(?P=fence)|\Z)|@\$?"(?:[^"]++|"")*+"?'
    rb"""|"(?:[^"\\\n]++|\\[^\n])*+"?|'(?:[^'\\\n]|\\[^\n]){1,10}'"""
)
SERVICE_LOOKUP = re.compile(r"Get(?:Required)?(?:Service|Component)<(.*)>")
MAX_CHAIN = 30
LITERALS = {
    "string": (
        *("string_literal", "verbatim_string_literal", "raw_string_literal"),
        "interpolated_string_expression",
    ),
    "int": ("integer_literal",),
    "double": ("real_literal",),
    "bool": ("boolean_literal", "is_expression", "is_pattern_expression"),
    "char": ("character_literal",),
    "null": ("null_literal",),
    "Type": ("typeof_expression",),
    "": ("predefined_type",),
}
COLLECTIONS = """
    List IList IReadOnlyList IEnumerable IAsyncEnumerable IOrderedEnumerable IQueryable DbSet
    Collection ICollection IReadOnlyCollection ReadOnlyCollection ObservableCollection
    KeyedCollection HashSet ISet Queue Stack LinkedList ImmutableArray ImmutableList Span
    ReadOnlySpan
"""
MAPS = "Dictionary IDictionary IReadOnlyDictionary SortedDictionary ConcurrentDictionary"


def read_using(directive: Node) -> Iterator[Import]:
    target, alias = directive.named_children[-1], directive.child_by_field_name("name")
    *outer, last = name_parts(text_of(target).removeprefix("global::"))
    line = target.start_point.row + 1
    if alias and alias != target:
        yield Import(".".join(outer), line, last, text_of(alias))
    else:
        yield Import(".".join([*outer, last]), line, "*")


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    if node.type == "destructor_declaration":
        return replace(symbol, name=f"~{symbol.name}")
    if node.type == "operator_declaration":
        return replace(symbol, name=f"operator{symbol.name}")
    if node.type == "conversion_operator_declaration":
        return replace(symbol, name=f"operator {name_parts(symbol.name)[-1]}")
    if symbol.kind == "field" and "const" in modifiers_of(symbol):
        return replace(symbol, kind="constant")
    return symbol


def call_result(reader: Reader, call: Node) -> str:
    function = call.children[0]
    name = function.child_by_field_name("name") or function
    if name.type == "generic_name" and (lookup := SERVICE_LOOKUP.fullmatch(reader.text(name))):
        return reader.types.value(lookup[1]) or UNKNOWN
    if function.type == "member_access_expression" and reader.text(name) == "ConfigureAwait":
        return reader.value(function.children[0])
    return reader.called(reader.value(function), call.child_by_field_name("arguments"))


def argument_value(reader: Reader, argument: Node) -> str:
    label, given = argument.child_by_field_name("name"), argument.children[-1]
    stated = given.child_by_field_name("type") if given.type == "declaration_expression" else None
    value = (reader.type(stated) if stated else reader.value(given)) or UNKNOWN
    return f"{reader.text(label)}={value}" if label else value


def tested_value(reader: Reader, dot: Node) -> str:
    """Return what stands before the `?` of `a?.b`, given the dot."""
    holder = dot.parent
    for _ in range(MAX_CHAIN):
        if holder is None:
            break
        if holder.type == "conditional_access_expression":
            condition = holder.children[0]
            if condition.end_byte <= dot.start_byte:
                return reader.value(condition)
        holder = holder.parent
    return UNKNOWN


def conditional_member(reader: Reader, binding: Node) -> str:
    dot, name = binding.children[0], binding.children[-1]
    return follow(tested_value(reader, dot), name_parts(reader.text(name))[-1])


def prepare(path: str, source: bytes) -> bytes:
    return bytes(Preprocessed(source, code_of(source)).source)


@attrs.frozen(kw_only=True, eq=False, slots=False)
class BranchingGrammar(Grammar):
    def extract(self, path: str, text: str) -> Facts:
        source = text.encode()
        return extract_branches(partial(super().extract, path), source, code_of(source))[0]


GRAMMAR = BranchingGrammar(
    language=Language(tree_sitter_c_sharp.language()),
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes={
        **dict.fromkeys(("identifier", "generic_name", "qualified_name", "this", "base"), NAME),
        **literals(LITERALS),
        "argument": argument_value,
        "lambda_expression": LAMBDA,
        "binary_expression": operation,
        "alias_qualified_name": NAME,
        "member_access_expression": Shape(on="expression", name="name"),
        "conditional_access_expression": Shape(on=-1),
        "member_binding_expression": conditional_member,
        ".": tested_value,
        "invocation_expression": call_result,
        "element_access_expression": Shape(on="expression", step=ITEM),
        "object_creation_expression": Shape(name="type", arguments="arguments"),
        "array_creation_expression": Shape(type="type"),
        "cast_expression": Shape(type="type"),
        "as_expression": Shape(type="right"),
        "parenthesized_expression": Shape(on=0),
        "await_expression": Shape(on=0),
        "postfix_unary_expression": Shape(on=0),
        "with_expression": Shape(on=0),
        "conditional_expression": Shape(on="consequence", other="alternative"),
    },
    keywords={"this": SELF, "base": SUPER, "global": ROOT, "nameof": UNKNOWN, "_": UNKNOWN},
    types=Types(
        noise={"ref", "readonly", "scoped", "var"},
        unknown={"dynamic", "object"},
        wrappers={"Task", "ValueTask", "Nullable", "Expression"},
        collections=COLLECTIONS.split(),
        maps=MAPS.split(),
        tuples={"(", "KeyValuePair", "Tuple", "ValueTuple"},
        functions={"Func"},
        procedures={"Action", "Predicate"},
    ),
    places=receiver_of_keys,
    imports=read_using,
    prepare=prepare,
    refine=refine,
    repair=without_unfinished_lines,
)
