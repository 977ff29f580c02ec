"""Writes into a buffer whose size nothing visible limits."""

import math
import re
from typing import NamedTuple

from kundun.api import Rule
from kundun_lang_cpp.grammar import GRAMMAR
from kundun_lang_cpp.rules.syntax import (
    DECLARATIONS,
    FUNCTIONS,
    LANGUAGES,
    NAMES,
    bodies,
    c_function,
    compared_names,
    comparisons,
    declared_name,
    dimension_of,
    initial_value,
    is_pointer,
    last_name,
    uncast,
)
from kundun_treesitter.rules import NOTHING, Doubt, Flagged, Node, finder

UNBOUNDED = {
    *("gets", "getwd", "strcpy", "stpcpy", "strcat", "sprintf", "vsprintf", "wcscpy", "wcscat"),
    *("lstrcpy", "lstrcat", "_tcscpy", "_tcscat", "_mbscpy", "wsprintf", "_getws"),
}
SCANS = {"scanf": 0, "fscanf": 1, "sscanf": 1}  # where each has its format


class Writer(NamedTuple):
    """The positions of a function's arguments."""

    destination: int
    size: int


WRITERS = {
    **dict.fromkeys(("memcpy", "memmove", "memset", "wmemcpy", "strncpy", "strncat"), Writer(0, 2)),
    **dict.fromkeys(("snprintf", "vsnprintf", "fgets", "bzero"), Writer(0, 1)),
    **dict.fromkeys(("read", "recv", "recvfrom", "bcopy"), Writer(1, 2)),
    "fread": Writer(0, 2),
}
COPIES = ("memcpy", "memmove", "wmemcpy", "bcopy")
BYTE_TYPES = r"(?:unsigned |signed )?char|(?:std::)?(?:u?int8_t|byte)|BYTE"


def find_unbounded_calls(root: Node) -> Flagged:
    own = {
        definition["declarator"]["declarator"].text
        for definition in root.find("function_definition")
    }
    for call in root.find("call_expression"):
        name = c_function(call)
        template = call["arguments"][SCANS[name]].text if name in SCANS else ""
        if (name in UNBOUNDED and name not in own) or re.search(r"(?<!%)%l?[s\[]", template):
            yield call


def find_overruns(root: Node) -> Flagged:
    for call in root.find("call_expression"):
        name, arguments = c_function(call), call["arguments"]
        if name in WRITERS:
            destination, size = (uncast(arguments[position]) for position in WRITERS[name])
            if name == "fread" and size.text == "1":
                size = uncast(arguments[1])
            yield from _judge_write(call, destination, size)
        elif name in ("alloca", "_alloca") and _is_unchecked(arguments[0]):
            yield call
    yield from _bad_indexes(root)
    for read in root.find("binary_expression"):
        if read["operator"].type == ">>" and dimension_of(declared_name(read["right"])):
            yield read


def _judge_write(call: Node, destination: Node, size: Node) -> Flagged:
    buffer = declared_name(_start_of(destination))
    room = _capacity(buffer) or math.inf
    if size.type == "sizeof_expression":
        measured = uncast(size["value"] or size["type"])
        measures_the_pointer = measured.text == destination.text and is_pointer(buffer)
        if measures_the_pointer or (_capacity(declared_name(measured)) or 0) > room:
            yield call
    elif (count := dimension_of(buffer)) and not _is_open_ended(buffer):
        if (_number(size) or 0) > room or (size.text != count.text and _is_unchecked(size)):
            yield call
    elif c_function(call) in COPIES and _is_unchecked(size) and not _was_sized(destination, size):
        yield Doubt(call)


def _is_open_ended(array: Node) -> bool:
    """Return whether an array of at most one item ends a struct, whose allocation sets its size."""
    field = array.enclosing("field_declaration")
    later = (other for other in field.parent.children if other.order > field.order)
    is_last = not any(
        other.type == "field_declaration" and not other.find("function_declarator")
        for other in later
    )
    return bool(field) and is_last and dimension_of(array).text in ("0", "1")


def _start_of(destination: Node) -> Node:
    """Return the buffer that an address points into: `b` for `b`, `b + n` and `&b[n]`."""
    if (
        destination["operator"].type == "&"
        and destination["argument"].type == "subscript_expression"
    ):
        return destination["argument"]["argument"]
    return destination["left"] if destination["operator"].type == "+" else destination


def _number(node: Node) -> int | None:
    return int(node.text) if re.fullmatch(r"[0-9]{1,18}", node.text) else None


def _capacity(name: Node) -> int | None:
    """Return the bytes in an array, where its declaration says so."""
    is_bytes = re.fullmatch(BYTE_TYPES, name.enclosing(*DECLARATIONS)["type"].text)
    is_flat = name.parent.parent.type not in ("array_declarator", "pointer_declarator")
    return _number(dimension_of(name)) if is_bytes and is_flat else None


def _is_unchecked(size: Node, follow: bool = True) -> bool:
    """Return whether a size depends on a variable that its function never compares or caps."""
    if size.find("sizeof_expression") and size["operator"].type == "-":
        return False
    is_capped = re.search(r"(?i)\b(?:min|clamp|strnlen)\b", size.text)
    if is_capped or size["operator"].type in ("%", "&"):
        return False
    compared = size.scope(*FUNCTIONS).memo(compared_names)
    variables = [
        name
        for name in size.find(*NAMES)
        if name.role != "function"
        and not size.holds(name.enclosing("sizeof_expression"))
        and not re.fullmatch(r"[A-Z_\d]+|k[A-Z]\w*", name.text)
    ]
    if any(name.text in compared for name in variables):
        return False
    for name in variables:
        value = uncast(initial_value(declared_name(name)))
        if not (follow and value) or _is_unchecked(value, follow=False):
            return True
    return False


def _was_sized(destination: Node, size: Node) -> bool:
    """Return whether the destination was allocated or resized from what the size is made of."""
    names = {name.text for name in size.find(*NAMES)}
    holders = {name.text for name in destination.find(*NAMES)} - {"data", "get"}
    return bool(names & holders) or any(
        mentioned & holders and mentioned & names
        for mentioned in size.scope(*FUNCTIONS).memo(_sizings)
    )


def _sizings(function: Node) -> list[set[str]]:
    """Return the names in each statement that may give a buffer its size."""
    calls = function.find("call_expression")
    statements = [
        *function.find("assignment_expression", "declaration", "field_initializer"),
        *(call for call in calls if last_name(call["function"]) in ("resize", "reserve")),
    ]
    return [
        {name.text for name in statement.find(*NAMES, "type_identifier")}
        for statement in statements
    ]


def _bad_indexes(root: Node) -> Flagged:
    for item in root.find("subscript_expression"):
        array = declared_name(item["argument"])
        count, index = dimension_of(array), item["index"] or item["indices"][0]
        if not count or item.parent["operator"].type == "&" or _is_open_ended(array):
            continue
        test = item.enclosing("for_statement")["condition"]
        limit = test["right"] if test["left"].text == index.text else NOTHING
        is_one_past = test["operator"].type == "<=" and limit.text == count.text
        if is_one_past or (_number(index) or 0) >= (_number(count) or math.inf):
            yield item
        elif item.role == "left" and item.parent.type == "assignment_expression":
            bound = limit or index
            loop = item.enclosing("for_statement", "while_statement")
            is_unbounded = loop and not comparisons(loop["condition"])
            is_counter = is_unbounded and index.type == "update_expression"
            counts_up = is_counter and _is_unchecked(index, follow=False)
            if counts_up or (bound.text != count.text and _is_up_to_the_caller(bound, test)):
                yield Doubt(item)


def _is_up_to_the_caller(value: Node, loop_test: Node) -> bool:
    if declared_name(value).enclosing(*DECLARATIONS).type != "parameter_declaration":
        return False
    tests = (test for test in value.scope(*FUNCTIONS).memo(comparisons) if test is not loop_test)
    return not any(name.text == value.text for test in tests for name in test.find(*NAMES))


UNSAFE_FUNCTION = Rule(
    code="cpp/unsafe-function",
    languages=LANGUAGES,
    severity="warning",
    message="This function writes without a limit. Consider one that takes the buffer's size.",
    reason="A longer input than expected overwrites whatever lies behind the buffer.",
    fix="Use std::string or std::format, or snprintf() and fgets(). Give scanf's %s a width.",
    find=finder(GRAMMAR, find_unbounded_calls, needs="|".join((*UNBOUNDED, *SCANS))),
    faults=("buffer overflow",),
    flags=bodies(
        "std::strcat (out,\n    in);",
        'if (sprintf(out, "%d", n) < 0) return;',
        "::gets(out);",
        "wcscpy(wide, name);",
        'sscanf(in, "%d %s", &n, out);',
    ),
    allows=(
        *bodies(
            'snprintf(out, n, "%s", in); strlcpy(out, in, n); strcpy_s(out, n, in);',
            "reader->gets(out); auto text = fmt::sprintf(in, n);",
            'scanf("%15s %d", out, &n);',
            '/* strcpy(out, in); */ puts("gets(out)");',
        ),
        "char *strcpy(char *, const char *);",
        "namespace text { string sprintf(int n) { return {}; } string f() { return sprintf(1); } }",
    ),
)
RAW_BUFFER = Rule(
    code="cpp/raw-buffer",
    languages=LANGUAGES,
    severity="warning",
    message="Nothing visible keeps this within the buffer. Consider checking the size first.",
    reason="A size or index beyond the buffer overwrites other data, which can be exploited.",
    fix="Compare it with the buffer's size, or use std::vector, std::array or std::span.",
    find=finder(GRAMMAR, find_overruns),
    faults=("buffer overflow",),
    flags=(
        *bodies(
            "char b[32]; std::memmove(b, in, strlen(in) + 1);",
            "char b[32]; size_t size = strlen(in); strncpy(b, in, size);",
            "char b[8]; memset(b, 0, 16);",
            "char b[8], c[64]; memcpy(b, c, sizeof(c));",
            "char b[64]; read(0, b + 4, n);",
            "memset(out, 0, sizeof(out));",
            "memcpy(out, in, n);",
            "char b[8]; b[8] = 0;",
            "int b[8]; for (int i = 0; i <= 8; i++) b[i] = 0;",
            "int b[8]; b[n] = 0;",
            "char b[8]; int i = 0; while (*in) b[i++] = *in++;",
            "char b[8]; for (int i = 0; i < n; i++) b[i] = in[i];",
            "char b[8]; if (n > 0) memcpy(b, in, n);",
            "char b[8]; std::cin >> b;",
            "void *p = alloca(n);",
        ),
        "struct P { char name[8]; };\nvoid f(P *p, char *in, int n) { memcpy(p->name, in, n); }",
    ),
    allows=bodies(
        "char b[32]; strncpy(b, in, sizeof(b) - 1); memset(b, 0, 32);",
        "char b[32]; if (n > sizeof b) return; memcpy(b, in, n);",
        "char b[32]; memcpy(b, in, std::min<size_t>(n, sizeof b));",
        "char b[32]; size_t size = n < 32 ? n : 32; memcpy(b, in, size);",
        "char b[SIZE]; memcpy(b, in, SIZE);",
        "float x; std::memcpy(&x, &n, sizeof x); memset(out, 0, sizeof *out);",
        "char *copy = (char *) malloc(n + 1); memcpy(copy, in, n);",
        "std::vector<char> v(n); memcpy(v.data(), in, n);",
        "v.resize(n); memcpy(&v[0], in, n); memcpy(w.data(), in, w.size());",
        "int b[8]; for (int i = 0; i < 8; i++) b[i] = 0; int *end = &b[8];",
        "char b[8]; if (n > 8) n = 8; for (int i = 0; i < n; i++) b[i] = in[i];",
        "char b[8]; int used = 0; for (int i = 0; i < 4; i++) b[used++] = 0;",
        "struct Line { int size; char text[1]; };\n"
        "  Line *line = (Line *) malloc(sizeof(Line) + n); memcpy(line->text, in, n);",
        "fgets(out, n, stdin); memset(out, 0, n);",
    ),
)
