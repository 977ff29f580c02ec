"""Memory that is owned by hand, and pointers that are moved without a bound."""

import re
from collections.abc import Iterator

from kundun.api import Rule
from kundun_lang_cpp.grammar import GRAMMAR
from kundun_lang_cpp.rules.syntax import (
    DECLARATIONS,
    FUNCTIONS,
    LANGUAGES,
    NAMES,
    bodies,
    compared_names,
    declared_name,
    dimension_of,
    is_pointer,
    last_name,
    uncast,
)
from kundun_treesitter.rules import NOTHING, Flagged, Node, finder, words_of

OWNERS = r"_ptr\b|Ptr\b|Pointer\b|^reset$|^WrapUnique$|^adopt"
QT_PARENTS = ("this", "parent")
LOOPS = ("for_statement", "while_statement", "do_statement")


def find_raw_news(root: Node) -> Flagged:
    for node in root.find("new_expression"):
        constructs_in_place = node["placement"] and "nothrow" not in node["placement"].text
        is_qt = node["type"].text.startswith("Q")
        has_a_parent = is_qt and node["arguments"][-1].text in QT_PARENTS
        if not (constructs_in_place or has_a_parent or re.search(OWNERS, _owner_of(node))):
            yield node


def _owner_of(node: Node) -> str:
    """Return the type or function that is handed a new object."""
    if node.parent.type not in ("argument_list", "initializer_list"):
        return ""
    user = node.parent.parent
    if user.type == "field_initializer":
        declaration = declared_name(user[0]).enclosing(*DECLARATIONS)
    elif user.type == "return_statement":
        declaration = user.enclosing(*FUNCTIONS)
    else:
        declaration = user.parent if user.type == "init_declarator" else user
    return last_name(user["function"]) or declaration["type"].text


def find_raw_deletes(root: Node) -> Flagged:
    for node in root.find("delete_expression"):
        function = node.enclosing(*FUNCTIONS)
        is_deleter = function["declarator"]["declarator"].text == "operator()" or (
            function.type == "lambda_expression" and re.search(OWNERS, _owner_of(function))
        )
        # A misread `= delete;` has nothing to delete.
        if node[0].text and not is_deleter:
            yield node


def find_unchecked_arithmetic(root: Node) -> Flagged:
    """Flag unbounded pointer arithmetic, once for each pointer and function."""
    reported = set()
    for node, pointer, offset in sorted(_moves(root), key=lambda move: move[0].order):
        function = node.enclosing(*FUNCTIONS)
        if not function or (function, pointer.text) in reported or _marks_an_end(node, function):
            continue
        names = {name.text for name in (*pointer.find(*NAMES), *offset.find(*NAMES))}
        if names.isdisjoint(function.memo(_bounded_names)):
            reported.add((function, pointer.text))
            yield node


def _moves(root: Node) -> Iterator[tuple[Node, Node, Node]]:
    """Yield each piece of arithmetic on a pointer, with that pointer and its offset."""
    for node in root.find("update_expression"):
        if _is_pointer(node["argument"]):
            yield node, node["argument"], NOTHING
    for node in root.find("binary_expression", "assignment_expression"):
        left, right, operator = node["left"], node["right"], node["operator"].type
        if operator not in ("+", "-", "+=", "-=") or _is_pointer(left) == _is_pointer(right):
            continue
        if not _is_pointer(left):  # `name + p` may join strings, but `*(n + p)` cannot
            if node.parent.parent.type == "pointer_expression":
                yield node, right, left
            continue
        may_be_a_distance = operator == "-" and right.find("call_expression")
        is_a_fixed_item = dimension_of(declared_name(left)) and not right.find(*NAMES)
        if not (may_be_a_distance or is_a_fixed_item):
            yield node, left, right


def _is_pointer(node: Node) -> bool:
    if node.type == "parenthesized_expression":
        node = node[0]
    if node is not uncast(node):
        return bool((node["type"] or node["function"]).find("abstract_pointer_declarator"))
    name = declared_name(node)
    return is_pointer(name) or bool(dimension_of(name))


def _bounded_names(function: Node) -> set[str]:
    """Return the variables that a function compares, or loops on until a terminator."""
    tested = (
        pointer["argument"]
        for loop in function.find(*LOOPS)
        for pointer in loop["condition"].find("pointer_expression")
    )
    return compared_names(function) | {name.text for test in tested for name in test.find(*NAMES)}


def _marks_an_end(node: Node, function: Node) -> bool:
    """Return whether `p + n` only marks the end of a range, and so is never read."""
    if node.parent.type in ("argument_list", "initializer_list"):
        return any(sibling.text == node["left"].text for sibling in node.parent.children)
    if node.parent.type == "return_statement":
        return bool(re.search(r"\bc?end\(", function["declarator"].text))
    target = node.parent["declarator"] or node.parent["left"]
    return target is not node and not words_of(target.text).isdisjoint({"end", "last", "limit"})


RAW_NEW = Rule(
    code="cpp/raw-new",
    languages=("cpp",),
    severity="info",
    message="Nothing owns this allocation. Consider std::make_unique or a container.",
    reason="An early return or an exception before the matching delete leaks it.",
    fix="Use std::make_unique, std::make_shared or std::vector.",
    find=finder(GRAMMAR, find_raw_news),
    flags=bodies(
        "auto *items = new int[n];",
        "Node *node = new (std::nothrow) Node;",
        "nodes.push_back(new Node{n});",
    ),
    allows=(
        *bodies(
            "std::unique_ptr<Node> a(new Node), b{new Node}; a.reset(new Node);",
            "auto a = std::shared_ptr<Node>(new Node);",
            "new (out) Node();",
            "auto *label = new QLabel(this);",
            'int new_size = n; puts("new Node");',
        ),
        "struct A { A() : self(new Impl) {} std::unique_ptr<Impl> self; };",
        "struct A { void *operator new(size_t size); };",
    ),
)
RAW_DELETE = Rule(
    code="cpp/raw-delete",
    languages=("cpp",),
    severity="info",
    message="This object is freed by hand. Consider letting a smart pointer own it.",
    reason="Each path has to free it exactly once, and nothing may use it afterwards.",
    fix="Hold it in a std::unique_ptr or a container.",
    find=finder(GRAMMAR, find_raw_deletes),
    flags=(*bodies("delete[] out;", "if (n) delete (node->next);"), "A::~A() { delete self; }"),
    allows=(
        "struct A { A &operator=(const A &) = delete; void operator delete(void *); };",
        "void convert(double) = delete;",
        "struct Deleter { void operator()(Node *node) const { delete node; } };",
        *bodies("std::shared_ptr<Node> a(make(), [](Node *node) { delete node; });"),
    ),
)
POINTER_ARITHMETIC = Rule(
    code="cpp/pointer-arithmetic",
    languages=LANGUAGES,
    severity="info",
    message="Nothing visible bounds this pointer arithmetic. Consider std::span or a check.",
    reason="A pointer that leaves its array reads or writes unrelated memory.",
    fix="Compare the offset with the size first, or index a std::span or container.",
    find=finder(GRAMMAR, find_unchecked_arithmetic),
    flags=bodies(
        "*(out + n) = 0;",
        "out += n; *out = 0;",
        "const char *field = in + n;",
        "while (*in) *out++ = *in++;",
        "use(*(n + in));",
        "use(reinterpret_cast<const int *>(raw) + n);",
    ),
    allows=bodies(
        "int sum = *out + n * (*in + 1); n++; (*out)++;",
        "if (n < 0 || n >= size) return; *(out + n) = 0;",
        "for (char *p = out, *end = out + n; p != end; ++p) *p = 0;",
        "while (*in) ++in;",
        "struct V { int *data; int size; int *end() { return data + size; } };",
        "std::sort(out, out + n);",
        "size_t length = out - in;",
        "std::string s = name + in; auto next = v.begin() + n;",
    ),
)
