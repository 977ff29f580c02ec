"""A tree's tokens in one spelling, whichever formatter wrote the code.

Optional punctuation is dropped, and literals are respelt. Grouping parentheses go too, and each
operator carries its depth in the expression instead: `(a + b) * c` still differs from `a + b * c`.
Grammars name their nodes much alike, so these rules serve every language.

Anchors store hashes of these tokens. A change in the output needs a new field in the anchor.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from tree_sitter import Node, Tree

from kundun_treesitter.parsing import text_of

WORD_OR_SIGN = re.compile(r"\w+|[^\s\\]")
DECIMAL = re.compile(r"(?=\.?\d)\d{0,15}(\.\d{0,15})?(e[+-]?\d{1,2})?")
NUMBER = re.compile(r"number|integer|float|int_literal|real_literal")
OPERATION = re.compile(
    r"expression$|operator$|_type$|^(binary|unary|conditional|lambda|await|call|attribute|subscript)$"
)
CONTROL_FLOW = re.compile(r"(if|else|else_if|for|for_in|for_range|foreach|enhanced_for|while|do)_")
GROUPS = {"parenthesized_expression", "parenthesized_type", "parenthesized_statements"}
STRINGS = {"string", "string_literal", "encapsed_string", "concatenated_string"}
STRING_CONTENTS = {"string_content", "string_fragment", "string_literal_content", *STRINGS}
UNPARSED_TEXT = {"jsx_text", "preproc_arg"}
BARE_TUPLES = {"expression_list", "pattern_list"}
OPTIONAL_PARENTHESES = {"with_clause", "import_from_statement", *GROUPS}
OPTIONAL_ARGUMENTS = {"class_definition", "new_expression", "object_creation_expression"}
BLOCKS = {"block", "statement_block", "compound_statement"}
STATEMENT_LISTS = {"module", "program", "source_file", "statement_list", "body_statement", "block"}
MEMBER_LISTS = {"object_type", "interface_body", "field_declaration_list", "interface_type"}
JUMPS = {"return_expression", "break_expression", "continue_expression"}
ASSOCIATIVE = {"&&", "||", "??"}


class Text(str):
    """Part of a string literal. Neighbouring parts are joined."""


class Visit(NamedTuple):
    """A node to read. `depth` counts the operations around it, the nearest being `operator`."""

    node: Node
    depth: int = 0
    operator: str = ""
    in_string: bool = False


def canonical_tokens(
    tree: Tree, source: bytes, start: int, end: int, respell: Callable[[Node], str | None]
) -> list[str]:
    """Return the canonical tokens in a byte range."""
    tokens: list[str] = []
    for kind, run in groupby(_Reader(source, start, end, respell).read(tree), type):
        parts = list(run)
        tokens += ["".join(parts)] if kind is Text else parts
    return tokens


class _Reader:
    def __init__(
        self, source: bytes, start: int, end: int, respell: Callable[[Node], str | None]
    ) -> None:
        self._source = source
        self._start = start
        self._end = end
        self._respell = respell

    def read(self, tree: Tree) -> Iterator[str]:
        root = tree.root_node.descendant_for_byte_range(self._start, self._end) or tree.root_node
        before = self._words(self._start, root.start_byte)
        after = self._words(root.end_byte, self._end)
        pending: list[Visit | str] = [*reversed(after), Visit(root), *reversed(before)]
        while pending:
            part = pending.pop()
            if isinstance(part, str):
                yield part
            elif part.node.end_byte > self._start and part.node.start_byte < self._end:
                parts = self._string_parts(part) if part.in_string else self._code_parts(part)
                pending += reversed([*filter(None, parts)])

    def _text(self, start: int, end: int) -> str:
        return self._source[max(start, self._start) : min(end, self._end)].decode(errors="replace")

    def _words(self, start: int, end: int) -> list[str]:
        """Return the words of text that has no node, such as what `Grammar.prepare` blanked."""
        return WORD_OR_SIGN.findall(self._text(start, end)) if start < end else []

    def _code_parts(self, visit: Visit) -> Iterator[Visit | str]:
        node, kind = visit.node, visit.node.type
        if "comment" in kind or _is_filler(node):
            return
        if kind in STRINGS and node.child_count:
            yield from ('"', visit._replace(in_string=True), '"')
        elif kind == "property_identifier" and node.parent and node.parent.type == "pair":
            yield from ('"', text_of(node), '"')  # an object's key may be quoted or not
        elif kind in UNPARSED_TEXT:
            yield from self._words(node.start_byte, node.end_byte)
        elif kind != "tuple" and (respelt := self._respell(node)) is not None:
            yield respelt
        elif kind in BARE_TUPLES:
            yield from ("(", *self._children(visit), ")")
        elif node.child_count and kind not in ("boolean", "null"):
            yield from self._children(visit)
        else:
            yield _respelt(kind, self._text(node.start_byte, node.end_byte))

    def _children(self, visit: Visit) -> Iterator[Visit | str]:
        node, depth, operator, _ = visit
        code = [child for child in node.children if not child.is_extra or child.is_error]
        optional = _optional_tokens(node, code)
        # A formatter may put `|` before the first member of a union.
        is_operation = _is_operation(node.type) and (not code or code[0].type != "|")
        if is_operation:
            own = text_of(node.child_by_field_name("operator"))
            if own != operator or own not in ASSOCIATIVE:
                depth += 1
            operator = own
        elif node.type not in GROUPS:
            operator = ""
        position = node.start_byte
        for child in node.children:
            yield from self._words(position, child.start_byte)
            position = child.end_byte
            if child in optional:
                continue
            if is_operation and not child.is_named and child.type != ";":
                yield f"{child.type} {depth}"
            else:
                yield Visit(child, depth, operator)
        yield from self._words(position, node.end_byte)

    def _string_parts(self, visit: Visit) -> Iterator[Visit | str]:
        node = visit.node
        position = node.start_byte
        for child in node.children:
            if node.type != "concatenated_string":
                yield Text(self._text(position, child.start_byte))
            position, kind = child.end_byte, child.type
            text = self._text(child.start_byte, child.end_byte)
            if kind in STRING_CONTENTS:
                yield visit._replace(node=child)
            elif kind == "escape_interpolation":
                yield Text(text[0])
            elif kind == "escape_sequence":
                # The NUL tells an escape from the same two characters in a raw string.
                yield Text(text[1] if text[1:] in ("'", '"') else f"\0{text[1]}{text[2:].lower()}")
            elif kind == "string_start":
                yield "b" if "b" in text.lower() and _starts_literal(node) else ""
            elif kind not in ("string_end", "'", '"'):
                yield Visit(child)
        yield Text(self._text(position, node.end_byte))


@cache
def _is_operation(kind: str) -> bool:
    return kind not in GROUPS and OPERATION.search(kind) is not None


def _starts_literal(string: Node) -> bool:
    parent = string.parent
    return not parent or parent.type not in STRINGS or parent.start_byte == string.start_byte


def _is_filler(node: Node) -> bool:
    """Whether a node only keeps a space in JSX, or is the empty `()` of `new Cart()`."""
    if node.type == "jsx_expression":
        return node.text in (b'{" "}', b"{' '}")
    if node.type in ("arguments", "argument_list") and not node.named_child_count:
        return node.parent is not None and node.parent.type in OPTIONAL_ARGUMENTS
    return False


def _optional_tokens(node: Node, code: list[Node]) -> set[Node]:
    """Return those of a node's children that a formatter may add or remove."""
    kind = node.type
    named = [child for child in code if child.is_named and child.type != "empty_statement"]
    only = named[0].type if len(named) == 1 else ""
    parent = node.parent.type if only and node.parent else ""
    signs = ""
    if kind in OPTIONAL_PARENTHESES or (kind == "formal_parameters" and parent == "arrow_function"):
        signs = "()"
    elif kind in BLOCKS and _braces_are_optional(parent, only):
        signs = "{};" if parent in ("match_arm", "closure_expression") else "{}"
    elif kind in MEMBER_LISTS:
        signs = ",;"
    elif kind in STATEMENT_LISTS or (kind == "expression_statement" and only in JUMPS):
        signs = ";"
    optional = {child for child in code if len(child.type) == 1 and child.type in signs}
    last = code[-2:-1] if code and code[-1].type in (")", "]", "}", ">") else code[-1:]
    optional.update(child for child in last if child.type == ",")
    optional.update(child for child in code[:1] if child.type == "|" and kind == "union_type")
    return optional


def _braces_are_optional(parent: str, only_child: str) -> bool:
    if parent in ("match_arm", "closure_expression"):
        return True
    # Braces around an `if` decide which `if` an `else` belongs to.
    is_simple = only_child.endswith("_statement") and not CONTROL_FLOW.match(only_child)
    return is_simple and CONTROL_FLOW.match(parent) is not None


def _respelt(kind: str, text: str) -> str:
    """Return a number by its value, and a keyword in the grammar's letter case."""
    if text.lower() == kind or kind == "boolean":
        return text.lower()
    if not NUMBER.search(kind) or text[:1].isalpha():
        return text
    decimal = DECIMAL.fullmatch(text.lower())
    # JavaScript's `number` has no integers to tell from floats.
    if decimal and (any(decimal.groups()) or kind == "number"):
        return repr(float(text))
    return text.lower()
