"""Turn nodes into the expressions that the call graph evaluates, alike in every language."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from kundun.api import Document, Symbol, forms
from kundun_treesitter import variables
from kundun_treesitter.calls import ANNOTATION_LISTS, LIST
from kundun_treesitter.code import Code, source_of
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.nodes import NOTHING, STRING, STRING_MARK, STRING_TEXT, Node
from kundun_treesitter.variables import IDENTIFIER, assigned_value, function_around, returned

MEMBER = re.compile(
    r"^attribute$|^(?:member|member_access|selector|navigation|class_constant_access)_expression$"
    r"|^(?:field_access|qualified_name|qualified_type|scoped_identifier|scope_resolution)$"
)
TRANSPARENT = re.compile(r"^(?:await|non_null_expression|satisfies_expression|await_expression)$")
SCALAR = re.compile(r"^(?:true|false|integer|number|(?:int|integer|number|boolean)_literal)$")
NULL = re.compile(r"^(?:none|nil|null|null_literal|undefined)$")
SPREADING = re.compile("splat|spread")
LIST_FUNCTIONS = ("arrayOf", "listOf", "setOf")
OWN_OBJECT = ("self", "cls", "this")
CONSTRUCTORS = ("__init__", "constructor", "__construct", "initialize")
MAX_DEPTH = 40
MAX_ENTRIES = 500


def expression(node: Node) -> forms.Expression:
    """Return what a node says. An absent node, or a null, gives the empty string."""
    return _read(node, MAX_DEPTH)


def place_of(node: Node) -> forms.Expression:
    """Return an expression with the identity of a list that is written out, without its items."""
    return forms.Collection(node.line, node.start_byte)


def named(definition: Node) -> forms.Expression:
    """Return an expression for the function or the type that a node defines."""
    token = definition.name_token
    return forms.Named(token.line, token.start_byte, token.text)


def concrete_classes(
    grammar: Grammar | ByPath, document: Document
) -> Iterator[forms.Named | forms.Unknown]:
    """Yield the names of a file's classes that are not abstract. One not parsed is `Unknown`."""
    for token in Code(grammar, document).tokens(r"(?<![\w:.])class[ \t]+(\w+)"):
        if not IDENTIFIER.search(token.type):  # in a comment or a string
            continue
        heading = token.source.encoded[max(0, token.start_byte - 80) : token.start_byte]
        if token.parent.type in ("ERROR", "infix_expression") or token.parent.child("ERROR"):
            yield forms.Unknown(token.line, token.start_byte, token.text)
        elif token.role == "name" and not re.search(rb"\babstract\s+(?:\w+\s+)+$", heading):
            yield forms.Named(token.line, token.start_byte, token.text)


def final_value(root: Node, name: str) -> forms.Expression | None:
    """Return what a variable at a file's top level holds in the end."""
    return _assigned(root, name, NOTHING, MAX_DEPTH)


def value_reader(grammar: Grammar | ByPath, files: str) -> forms.ValueReader:
    """Return what `Framework.readers` needs for the files of one grammar."""
    return forms.ValueReader(files, partial(_definitions, grammar), partial(_calls, grammar))


def _read(node: Node, depth: int) -> forms.Expression:
    node = node.unwrapped
    if not node or NULL.search(node.type):
        return ""
    if not depth:
        return forms.Unknown(node.line, node.start_byte)
    known: dict[object, forms.Expression] = node.source.memos
    if (_read, node) not in known:
        known[_read, node] = forms.Unknown(
            node.line, node.start_byte
        )  # for a variable that holds itself
        known[_read, node] = _form(node, depth - 1)
    return known[_read, node]


def _form(node: Node, depth: int) -> forms.Expression:
    place, parts, operator = (node.line, node.start_byte), node.parts, node.field("operator").text
    if STRING.search(node.type):
        return _joined(node, [piece for part in parts for piece in _pieces(part, depth)])
    if SCALAR.search(node.type) or node.type.endswith("_symbol"):
        return node.text.strip(":").lower() if SCALAR.search(node.type) else node.text.strip(":")
    if IDENTIFIER.search(node.type) and node.type not in ("scoped_identifier", "qualified_name"):
        return _variable(node, node.name, depth)
    if node.is_call:
        return _call(node, depth)
    if variables.is_function(node):
        return forms.Function(*place, _result(node, depth))
    if LIST.search(node.type) or node.type == "composite_literal":
        return forms.Collection(*place, _entries(node, depth))
    if node.type.startswith("binary_") and operator in ("+", "."):
        return _joined(node, [_read(part, depth) for part in parts])
    if node.type.startswith("binary_") and operator == "%":
        filler = forms.Member(*place, _read(parts[0], depth), "format")
        values = parts[-1].items or parts[-1:]
        return forms.Call(*place, filler, tuple(("", _read(value, depth)) for value in values))
    return _member(node, depth)


def _member(node: Node, depth: int) -> forms.Expression:
    place, parts = (node.line, node.start_byte), node.parts
    if MEMBER.search(node.type) and len(parts) > 1:
        return forms.Member(*place, _read(parts[0], depth), parts[-1].name)
    is_subscript = node.type.startswith("subscript") and len(parts) == 2
    if is_subscript and isinstance(key := _read(parts[1], depth), str):
        return forms.Member(*place, _read(parts[0], depth), key)
    is_wrapper = TRANSPARENT.search(node.type) or node.field("operator").text == "&"
    if parts and (is_wrapper or node.type in ("user_type", "generic_name", "generic_type")):
        return _read(parts[-1 if node.type == "user_type" else 0], depth)
    return forms.Unknown(*place, node.name if node.name.isidentifier() else "")


def _joined(node: Node, parts: list[forms.Expression]) -> forms.Expression:
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts) and sum(map(len, texts)) <= MAX_ENTRIES:
        return "".join(texts)
    return forms.Joined(node.line, node.start_byte, tuple(parts))


def _pieces(part: Node, depth: int) -> Iterator[forms.Expression]:
    if STRING_TEXT.search(part.type):
        text = part.text.replace("\\\\", "\\")
        for escape in (inner.text for inner in part.parts if inner.type == "escape_interpolation"):
            text = text.replace(escape, escape[0], 1)
        yield from _kotlin_pieces(part, text, depth) if _is_kotlin(part) else [text]
    elif re.search("interpolation$|substitution", part.type):
        inner = (inner for inner in part.parts if not STRING_MARK.search(inner.type))
        yield _read(next(inner, NOTHING), depth)
    elif not STRING_MARK.search(part.type):
        yield _read(part, depth)


def _is_kotlin(node: Node) -> bool:
    return node.source.document.language == "kotlin"


def _kotlin_pieces(part: Node, text: str, depth: int) -> Iterator[forms.Expression]:
    """Kotlin's grammar may leave `$name` as two texts: the sign, and all that follows it."""
    source = part.source.encoded
    is_after_sign = source[part.start_byte - 1 : part.start_byte] == b"$"
    if is_after_sign and (name := re.match(r"[^\W\d]\w*", text)):
        yield from (_variable(part, name[0], depth), text[name.end() :])
    elif text != "$" or not re.match(rb"[A-Za-z_]", source[part.end_byte : part.end_byte + 1]):
        yield text


def _entries(node: Node, depth: int) -> tuple[tuple[str, forms.Expression], ...]:
    found: list[tuple[str, forms.Expression]] = []
    for key, value in node.entries[:MAX_ENTRIES]:
        if SPREADING.search(value.type) and value.parts:
            found.append((forms.SPREAD, _read(value.parts[0], depth)))
        elif value.type == "shorthand_property_identifier" or value.type == "method_definition":
            found.append((value.name, _read(value, depth)))
        else:
            keyword = (key.string if key.parts else key.text.strip(":")) if key else ""
            found.append((key.text if keyword is None else keyword, _read(value, depth)))
    if len(node.entries) > MAX_ENTRIES:
        found.append((forms.SPREAD, forms.Unknown(node.line, node.start_byte)))
    return tuple(found)


def _call(node: Node, depth: int) -> forms.Expression:
    inner = node.parts[0] if node.parts else NOTHING
    if node.type in ("decorator", "annotation") and inner.is_call:
        return _read(inner, depth)
    token = node.name_token
    # The calls of a chain all begin at one byte, but end at different ones.
    place, arguments = (token.line, node.end_byte), _entries(node, depth)
    if token.text in LIST_FUNCTIONS:
        return forms.Collection(*place, arguments)
    if token.text == "nameof":
        return node[0].name
    callee: forms.Expression
    if not node.field("function") and node.type != "decorator" and node.receiver:
        callee = forms.Member(*place, _read(node.receiver, depth), token.text)
    else:
        written = node.field("function", "constructor", "method", "name", "type") or inner
        callee = _read(written, depth)
    definition = node.annotated or (node.parent.annotated if node.parent.is_call else NOTHING)
    decorated = named(definition) if definition else None
    if node.type == "decorator" and decorated:
        return forms.Call(*place, callee, (("", decorated),), decorated)
    return forms.Call(*place, callee, arguments, decorated)


def _result(function: Node, depth: int) -> forms.Expression | None:
    values = returned(function)
    return _read(values[0], depth) if len({value.text for value in values}) == 1 else None


def _variable(use: Node, name: str, depth: int) -> forms.Expression:
    for outer in () if name in OWN_OBJECT else use.ancestors:
        if variables.LOOP.search(outer.type):
            collection = variables.loop_over(outer, name)
            if collection and not collection.holds(use):
                return forms.Each(outer.line, outer.start_byte, _read(collection, depth), name)
        elif variables.is_function(outer):
            found = _assigned(use, name, outer, depth)
            if (found := _parameter(outer, name, depth) if found is None else found) is not None:
                return found
    found = _assigned(use, name, NOTHING, depth)
    return forms.Named(use.line, use.start_byte, name) if found is None else found


def _assigned(use: Node, name: str, scope: Node, depth: int) -> forms.Expression | None:
    """Return what a variable was last given for certain, with all that was then added to it."""
    seen = variables.assignments_seen(use, name, scope)
    plain = [assignment for assignment in seen if assignment.field("operator").text != "+="]
    certain = [assignment for assignment in plain if variables.is_certain(assignment, use)]
    if not plain:
        return None
    last = (certain or plain)[-1]
    if not assigned_value(last) or (not certain and len(plain) > 1):
        return forms.Unknown(last.line, last.start_byte, name)
    added = [other for other in seen if other not in plain and other.start_byte > last.start_byte]
    parts = [_read(assigned_value(assignment), depth) for assignment in (last, *added)]
    return _joined(last, parts) if added else parts[0]


def _parameter(function: Node, name: str, depth: int) -> forms.Expression | None:
    formals = [formal for formal in variables.formals(function) if formal.name not in OWN_OBJECT]
    has_receiver = bool(formals) and formals[0].node.text.startswith("this ")
    for position, formal in enumerate(formals, forms.RECEIVER if has_receiver else 0):
        if formal.name != name:
            continue
        token, outer = variables.function_name(function), function_around(function)
        is_returned = any(
            value is function or value.text == token.text for value in returned(outer)
        )
        place = forms.KEYWORDS if SPREADING.search(formal.node.type) else position
        if is_returned and position == 0:
            token, place = variables.function_name(outer), forms.DECORATED
        default = _read(formal.default, depth) if formal.default else None
        at = token or function
        return forms.Parameter(at.line, at.start_byte, token.text, name, place, default)
    return None


def _calls(grammar: Grammar | ByPath, document: Document, name: str) -> Iterator[forms.Call]:
    calls = Code(grammar, document).calls(rf"(?<!\w)({re.escape(name)})(?!\w)")
    return (call for call in map(expression, calls) if isinstance(call, forms.Call))


def _definitions(
    grammar: Grammar | ByPath, document: Document, symbols: Sequence[Symbol]
) -> Iterator[forms.Defined]:
    source = source_of(grammar, document)
    starts = [0, *accumulate(len(line) + 1 for line in source.encoded.split(b"\n"))]
    for symbol in symbols:
        start, end = starts[symbol.start_line - 1], starts[symbol.start_line]
        start = symbol.start_byte if start < symbol.start_byte < end else start
        for match in re.finditer(re.escape(symbol.name.encode()), source.encoded[start:end]):
            token = source.at(start + match.start())
            is_own_name = token.role == "name" and not token.parent.is_call
            if token.text == symbol.name and (is_own_name or variables.assignment_of(token)):
                yield _defined(token, symbol)
                break


def _defined(token: Node, symbol: Symbol) -> forms.Defined:
    node, value = variables.assignment_of(token) or token.parent, None
    if variables.is_function(node):
        value = _result(node, MAX_DEPTH)
    elif symbol.kind in ("variable", "constant") and not symbol.parent:
        value = final_value(token.root, symbol.name)
    if value is None and variables.assignment_of(token):
        written = node.field("value") or assigned_value(node)
        written = written.parts[0] if written.type == "arrow_expression_clause" else written
        is_value = written and not re.search("accessor|variable_decl|type", written.type)
        value = expression(written) if is_value and written is not token else None
    calls = (expression(annotation) for annotation in _annotations(node))
    annotations = tuple(call for call in calls if isinstance(call, forms.Call))
    if symbol.kind != "constructor" and symbol.name not in CONSTRUCTORS:
        return forms.Defined(symbol.name, symbol.start_line, value, annotations)
    members = tuple(_members_set(node))
    return forms.Defined(
        symbol.name, symbol.start_line, None, annotations, members, _base_call(node)
    )


def _annotations(definition: Node) -> Iterator[Node]:
    is_beside = definition.parent.type in ("decorated_definition", "export_statement", "class_body")
    beside = [part for part in definition.parent.parts if part.is_call] if is_beside else []
    pending = [*(part for part in beside if part.annotated is definition), *definition.parts]
    while pending:
        part = pending.pop(0)
        if part.is_call and part.annotated:
            yield part
        elif part.type in ANNOTATION_LISTS:
            pending[:0] = part.parts


def _members_set(constructor: Node) -> Iterator[tuple[str, forms.Expression]]:
    for assignment in variables.tokens_in(constructor, rb"=(?![=>])"):
        assignment = assignment.parent if assignment.role == "operator" else assignment
        target = assignment.field("left")
        is_implied = not target.parts and constructor.type == "constructor_declaration"
        if "assignment" in assignment.type and (is_implied or target.receiver.name in OWN_OBJECT):
            yield target.name, expression(assigned_value(assignment))


def _base_call(constructor: Node) -> forms.Call | None:
    for token in variables.tokens_in(constructor, rb"\b(?:base|super|__init__)\s*\("):
        call = next((outer for outer in (token, *token.ancestors) if outer.entries), NOTHING)
        if call and constructor.holds(call) and call.parent.role != "function":
            if call.parent.role == "object" or call.role == "object":
                continue
            given = _entries(call, MAX_DEPTH)
            passes_self = call.items and call.items[0].text in OWN_OBJECT
            place = (call.line, call.end_byte)
            return forms.Call(*place, forms.Unknown(*place), given[1:] if passes_self else given)
    return None
