"""Read a node into an expression, with its file's own variables filled in."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from kundun.api import Reference, forms
from kundun_treesitter import variables
from kundun_treesitter.calls import FUNCTION, LIST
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
TERNARY = re.compile(r"^(?:ternary_expression|conditional_expression|conditional)$")
LOADERS = ("require", "import")
LIST_FUNCTIONS = ("arrayOf", "listOf", "setOf")
MAX_DEPTH = 40
MAX_ENTRIES = 500
MAX_OPTIONS = 8


def expression(node: Node) -> forms.Expression:
    """Return what a node says. An absent node, or a null, gives the empty string."""
    return _read(node, MAX_DEPTH)


def named(definition: Node) -> forms.Expression:
    """Return an expression for the function or the type that a node defines."""
    token = definition.name_token
    return forms.Named(token.line, token.start_byte, token.text)


def final_value(root: Node, name: str) -> forms.Expression | None:
    """Return what a variable at a file's top level holds in the end."""
    return _assigned(root, name, NOTHING, MAX_DEPTH)


def _read(node: Node, depth: int) -> forms.Expression:
    node = node.unwrapped
    if not node or NULL.search(node.type):
        return ""
    if not depth:
        return forms.Unknown(node.line, node.start_byte)
    known: dict[object, forms.Expression] = node.source.memos
    if (_read, node) not in known:
        # A variable that holds itself meets this.
        known[_read, node] = forms.Unknown(node.line, node.start_byte)
        known[_read, node] = _form(node, depth - 1)
    return known[_read, node]


def _form(node: Node, depth: int) -> forms.Expression:
    if STRING.search(node.type):
        return _joined(node, [piece for part in node.parts for piece in _pieces(part, depth)])
    if SCALAR.search(node.type):
        return node.text.lower()
    if node.type.endswith("_symbol"):
        return node.text.strip(":")
    if IDENTIFIER.search(node.type) and node.type not in ("scoped_identifier", "qualified_name"):
        return _variable(node, node.name, depth)
    if node.is_call:
        return _call(node, depth)
    if variables.is_function(node):
        line, offset, name = _function_place(node)
        return forms.Function(line, offset, result_of(node, depth), name)
    if re.search("type_identifier|qualified_type", node.field("type").type) and node.field("body"):
        made = _read(node.field("type"), depth)  # Go makes an instance with a literal
        return forms.Call(node.line, node.end_byte, made, entries_of(node, depth))
    place, parts, operator = (node.line, node.start_byte), node.parts, node.field("operator").text
    if TERNARY.search(node.type) and len(parts) == 3:
        branches = parts[1:] if node.field("condition") else parts[::2]
        return choice_of(node, [_read(branch, depth) for branch in branches])
    if operator in ("??", "||", "or") and len(parts) == 2:
        return forms.Fallback(*place, _read(parts[0], depth), _read(parts[1], depth))
    if LIST.search(node.type) or node.type == "composite_literal":
        return forms.Collection(*place, entries_of(node, depth))
    if node.type.startswith("binary") and operator in ("+", "."):
        return _joined(node, [_read(part, depth) for part in parts])
    if node.type.startswith("binary_") and operator == "%":
        filler = forms.Member(*place, _read(parts[0], depth), "format")
        values = parts[-1].items or parts[-1:]
        return forms.Call(*place, filler, tuple(("", _read(value, depth)) for value in values))
    return _member(node, depth)


def _member(node: Node, depth: int) -> forms.Expression:
    place, parts = (node.line, node.start_byte), node.parts
    if MEMBER.search(node.type) and len(parts) > 1:
        return _member_of(parts[0], parts[-1].name, (parts[-1].line, node.start_byte), depth)
    is_subscript = node.type.startswith("subscript") and len(parts) == 2
    if is_subscript and isinstance(key := _read(parts[1], depth), str):
        return forms.Member(*place, _read(parts[0], depth), key)
    is_wrapper = TRANSPARENT.search(node.type) or node.field("operator").text == "&"
    if parts and (is_wrapper or node.type in ("user_type", "generic_name", "generic_type")):
        return _read(parts[-1 if node.type == "user_type" else 0], depth)
    return forms.Unknown(*place, node.name if node.name.isidentifier() else "")


def _member_of(holder: Node, name: str, place: tuple[int, int], depth: int) -> forms.Member:
    variable = holder.name if IDENTIFIER.search(holder.type) else ""
    return forms.Member(*place, _read(holder, depth), name, variable)


def choice_of(node: Node, values: list[forms.Expression], name: str = "") -> forms.Expression:
    """Return the expression for any one of some values."""
    # By identity: a variable's form is shared, and comparing forms would walk all their parts.
    options = {value if isinstance(value, str) else id(value): value for value in values}
    if len(options) == 1:
        return values[0]
    return forms.Choice(node.line, node.end_byte, tuple(options.values()), name)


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


def entries_of(node: Node, depth: int = MAX_DEPTH) -> tuple[tuple[str, forms.Expression], ...]:
    """Return a call's arguments or a literal's items, each with its key."""
    found: list[tuple[str, forms.Expression]] = []
    for key, value in node.entries[:MAX_ENTRIES]:
        if SPREADING.search(value.type) and value.parts:
            found.append((forms.SPREAD, _read(value.parts[0], depth)))
        elif value.type in ("shorthand_property_identifier", "method_definition"):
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
    # From its first link on, a chain takes no depth however long it is.
    for link in reversed(list(_unread_links(node))):
        _read(link, depth)
    token = node.name_token
    # The calls of a chain all begin at one byte, but end at different ones.
    place, arguments = (token.line, node.end_byte), entries_of(node, depth)
    if token.text in LIST_FUNCTIONS:
        return forms.Collection(*place, arguments)
    if node.field("function").text in LOADERS and len(arguments) == 1:
        ((_, module),) = arguments
        return forms.Imported(*place, module) if isinstance(module, str) else forms.Unknown(*place)
    if token.text == "nameof":
        return node[0].name
    callee: forms.Expression
    if not node.field("function") and node.type != "decorator" and node.receiver:
        callee = _member_of(node.receiver, token.text, place, depth)
    else:
        written = node.field("function", "constructor", "method", "name", "type") or inner
        callee = _read(written, depth)
    definition = node.annotated or (node.parent.annotated if node.parent.is_call else NOTHING)
    decorated = named(definition) if definition else None
    if node.type == "decorator" and decorated:
        return forms.Call(*place, callee, (("", decorated),), decorated)
    return forms.Call(*place, callee, arguments, decorated)


def _unread_links(call: Node) -> Iterator[Node]:
    while (call := call.receiver).is_call and (_read, call) not in call.source.memos:
        yield call


def result_of(function: Node, depth: int = MAX_DEPTH) -> forms.Expression | None:
    """Return what a function returns. A null is its way to fail, and so no result."""
    values = {value.text: value for value in returned(function) if not NULL.search(value.type)}
    if not 0 < len(values) <= MAX_OPTIONS:
        return None
    return choice_of(function, [_read(value, depth) for value in values.values()])


def _variable(use: Node, name: str, depth: int) -> forms.Expression:
    for outer in () if name in forms.OWN_OBJECT else _binders_around(use):
        variable, collection = variables.loop_parts(outer)
        if (keys := variables.keys_to(variable, name)) is not None and not collection.holds(use):
            item = forms.Each(outer.line, outer.start_byte, _read(collection, depth), name)
            return _taken(item, keys, use)
        if variable.type == "pair" and name in (names := [part.name for part in variable.parts]):
            pairs = _pairs(_read(collection, depth))  # as in PHP's `as $key => $value`
            item = forms.Each(outer.line, outer.start_byte, pairs, name)
            return _taken(item, [str(names.index(name))], use)
        if variables.is_function(outer):
            if (found := _assigned(use, name, outer, depth)) is not None:
                return found
            if (found := _parameter(outer, name, depth)) is not None:
                return found
    found = _assigned(use, name, NOTHING, depth)
    return forms.Named(use.line, use.start_byte, name) if found is None else found


def _binders_around(use: Node) -> Iterator[Node]:
    """Yield the functions and loops around a node, the nearest first."""
    return (outer for outer in use.ancestors if _binds(outer.type))


@cache
def _binds(node_type: str) -> bool:
    patterns = (FUNCTION, variables.NAMED_FUNCTION, variables.LOOP)
    return node_type in variables.RUBY_BLOCKS or any(p.search(node_type) for p in patterns)


def _pairs(table: forms.Expression) -> forms.Expression:
    """Return the keys and values of a table that is written out in this file, in pairs."""
    if not isinstance(table, forms.Collection):
        return forms.Unknown(0, 0)
    pairs = (
        forms.Collection(table.line, table.offset, (("", key or str(position)), ("", value)))
        for position, (key, value) in enumerate(table.entries)
    )
    is_whole = all(key != forms.SPREAD for key, _ in table.entries)
    entries = tuple(("", pair) for pair in pairs)
    return forms.Collection(table.line, table.offset, entries) if is_whole else forms.Unknown(0, 0)


def _taken(whole: forms.Expression, keys: Sequence[str], at: Node) -> forms.Expression:
    for key in keys:
        whole = forms.Member(at.line, at.start_byte, whole, key)
    return whole


def _given(assignment: Node, name: str, depth: int) -> forms.Expression:
    if not (value := assigned_value(assignment)):
        return forms.Unknown(assignment.line, assignment.start_byte, name)
    keys = variables.keys_to(assignment.parts[0], name) or ()
    return _taken(_read(value, depth), keys, assignment)


def _assigned(use: Node, name: str, scope: Node, depth: int) -> forms.Expression | None:
    """Return what a variable may have been given last, with all that was then added to it."""
    seen = variables.assignments_seen(use, name, scope)
    plain = [assignment for assignment in seen if assignment.field("operator").text != "+="]
    if not plain:
        return None
    certain = [n for n, assignment in enumerate(plain) if variables.is_certain(assignment, use)]
    possible = plain[certain[-1] :] if certain else plain
    if len(possible) > MAX_OPTIONS:
        return forms.Unknown(use.line, use.start_byte, name)
    options = [_given(assignment, name, depth) for assignment in possible]
    if not certain and (passed := _parameter(scope, name, depth)) is not None:
        options.insert(0, passed)
    value, first = choice_of(possible[-1], options, name), possible[0]
    added = [other for other in seen if other not in plain and other.start_byte > first.start_byte]
    return _joined(first, [value, *(_given(one, name, depth) for one in added)]) if added else value


def _function_place(function: Node) -> tuple[int, int, str]:
    """Return the line, the offset and the name by which a function and its parameters are known."""
    if token := variables.function_name(function):
        return token.line, token.start_byte, token.text
    name = Reference.DEFAULT if variables.is_default_export(function) else ""
    return function.line, function.start_byte, name


def _parameter(function: Node, name: str, depth: int) -> forms.Expression | None:
    if any(own.field("name").text == name for own in function.field("receiver").parts):
        return forms.Named(function.line, function.start_byte, "this")  # Go's has any name
    formals = [
        formal for formal in variables.formals(function) if formal.name not in forms.OWN_OBJECT
    ]
    has_receiver = bool(formals) and formals[0].node.text.startswith("this ")
    for position, formal in enumerate(formals, forms.RECEIVER if has_receiver else 0):
        keys = variables.keys_to(formal.target, name)
        if keys is None and (formal.name != name or variables.PATTERN.search(formal.target.type)):
            continue
        owner, place = function, position
        if SPREADING.search(formal.node.type) or formal.target.type == "rest_pattern":
            place = forms.KEYWORDS
        elif position == 0 and _is_made_decorator(function):
            owner, place = function_around(function), forms.DECORATED
        default = _read(formal.default, depth) if formal.default else None
        written_type = formal.node.field("type").text.lstrip(": ")
        whole = forms.Parameter(
            *_function_place(owner), "" if keys else name, place, default, written_type
        )
        return _taken(whole, keys or (), formal.target)
    return None


def _is_made_decorator(function: Node) -> bool:
    """Return whether a function is what a Python function around it returns."""
    name = function.field("name").text
    return function.type in ("function_definition", "lambda") and any(
        value is function or value.text == name for value in returned(function_around(function))
    )
