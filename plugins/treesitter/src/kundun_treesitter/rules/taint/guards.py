"""The tests that make a value harmless from there on."""

import re
from collections.abc import Iterator

from kundun_treesitter.nodes import Node
from kundun_treesitter.rules.findings import words_of
from kundun_treesitter.rules.taint.syntax import (
    BINARIES,
    CALLS,
    CASES,
    ITEMS,
    WRAPPERS,
    arguments_of,
    callee_of,
    name_of,
    unwrapped,
)
from kundun_treesitter.rules.taint.text import STRINGS

TESTS_A_FORM = re.compile(
    r"(?i)is_?(?:numeric|int|integer|nan|finite|digit|decimal|alnum|alpha\w*|identifier|uuid|ip)$"
    r"|^(?:ctype_|filter_var$|hash_equals$|is_uploaded_file$|TryParse)|valid|allowed|safe"
    r"|^(?:preg_|full|is)?match(?:es|string|\?)?$|^test$"
)
TESTS_MEMBERSHIP = re.compile(
    r"(?i)^(?:in_array|array_key_exists|includes|(?:include|key|in|member)\?|has|hasOwn\w*"
    r"|contains(?:Key)?|indexOf|str_contains|strpos)$"
)
TESTS_A_PATH = re.compile(
    r"(?i)starts?_?with|^HasPrefix$|relative_to|commonp|within|inside|sub_?(?:path|dir)|^IsLocal$"
    r"|traversal"
)
SEEKS_DANGER = re.compile(r"(?i)\.\.|nan\b|invalid|unsafe|traversal|match|test\(|empty")
RAISES = re.compile(r"(?i)^_?(?:validate|assert|ensure)|_validate")
AROUND_A_TEST = {
    *(*WRAPPERS, *BINARIES, "unary", "unary_expression", "unary_op_expression", "not_operator"),
    *("prefix_unary_expression", "comparison_operator"),
}


def checked_values(root: Node) -> Iterator[Node]:
    """Yield the expressions that are matched against a form or a list."""
    for call in root.find(*CALLS):
        receiver, name = callee_of(call)
        if RAISES.search(name):
            yield from arguments_of(call)
        elif TESTS_A_FORM.search(name) and _is_tested(call):
            yield from _subjects(call, [receiver, *arguments_of(call)])
        elif TESTS_MEMBERSHIP.match(name) and _is_tested(call) and not _literals_in(call):
            yield from _subjects(call, [receiver] if name == "in?" else arguments_of(call))
        elif name == "isset" and call[0].type in ITEMS:
            yield call[0].parts[-1]  # a key of an allow-list
    for test in root.find("comparison_operator", *BINARIES):
        operator = test.field("operators", "operator").type
        if operator in ("in", "not in", "=~", "!~") and _is_tested(test):
            yield from _subjects(test, test.parts[:1])
    for switch in root.find("switch_statement", "expression_switch_statement"):
        if any("default" in case.type for case in switch.find(*CASES)):
            yield unwrapped(switch.field("condition", "value"))


def confined_paths(root: Node) -> Iterator[Node]:
    """Yield the expressions that are tested for `..`, or for lying in a folder."""
    for call in root.find(*CALLS):
        receiver, name = callee_of(call)
        is_search = TESTS_MEMBERSHIP.match(name) and ".." in _literals_in(call)
        is_prefix_test = name == "strpos" and call.parent.field("right").text == "0"
        if is_search or is_prefix_test or TESTS_A_PATH.search(name):
            for subject in (receiver, *arguments_of(call)):
                yield subject
                if subject.type in CALLS:  # as in `resolve(path).startsWith(root)`
                    yield from (callee_of(subject)[0], *arguments_of(subject))
    for test in root.find("comparison_operator"):
        if test.field("operators").type in ("in", "not in") and ".." in test.parts[0].text:
            yield test.parts[-1]


def is_rejected(use: Node) -> bool:
    """Return whether a value stands in the branch that runs when its own test has failed."""
    branch = use
    for outer in use.ancestors:
        if outer.type == "if_statement" and branch.role in ("consequence", "body"):
            test = unwrapped(outer.field("condition"))
            is_negated = test.type == "not_operator" or test.field(
                "operator", "operators"
            ).type in ("!", "not in")
            if is_negated and use.text in test.text and not SEEKS_DANGER.search(test.text):
                return True
        branch = outer
    return False


def _literals_in(call: Node) -> str:
    return "".join(value.text for value in arguments_of(call) if value.type in STRINGS)


def _whole_test(node: Node) -> Node:
    while node.parent.type in AROUND_A_TEST:
        node = node.parent
    return node


def _is_tested(node: Node) -> bool:
    test = _whole_test(node)
    if test.role == "condition" or test.parent.type in ("assert_statement", "if_clause"):
        return True
    if test.parent.type == "conditional_expression":  # Python's has no fields
        return not test.role and test.parent[1] is test
    return "abort" in words_of(name_of(test.enclosing(*CALLS)))


def _subjects(test: Node, values: list[Node]) -> Iterator[Node]:
    """Yield what is tested, also where it stands before the test, as in `a if ok(a) else b`."""
    holder = _whole_test(test).parent
    is_guarded_after = holder.type in (
        "conditional_expression",
        "if_modifier",
        "unless_modifier",
        "if_clause",
    )
    for value in filter(None, values):
        yield value
        if is_guarded_after:
            earlier = (holder.parent if holder.type == "if_clause" else holder).parts[0]
            yield from (same for same in earlier.find(value.type) if same.text == value.text)
