"""Read a declared type from its text, which looks much the same in every language."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

import attrs

from kundun_treesitter.expressions import (
    EACH,
    FUNCTION,
    INSTANCE,
    MANY,
    MAP,
    OF,
    UNKNOWN,
    either,
    follow,
    name_parts,
    tuple_of,
    with_arguments,
)

TOKEN = re.compile(r"(?:::|\\)?(?!\d)[\w$]+(?:(?:::|\\|\.)[\w$]+)*|=>|->|[][<>(){},|:;\n]")
# Lifetimes, the length in `[T; 3]`, and comments
IGNORED = re.compile(r"&\s*'\w+|'\w+(?=\s*[,>+])|;\s*\w+\s*(?=\])|//.*|/\*(?s:.*?)\*/")
LOOKUP = re.compile(r"\bkeyof\s+(?:typeof\s+)?[\w.$]+|\b(?!readonly\b)[\w.$]++(?:\[[^][]+\])+")
OPENING, CLOSING = frozenset("<[("), frozenset(">])}")
ARROWS = ("=>", "->")
ENDS = CLOSING | {",", ";", "|"}
MAX_CHARACTERS = 600
MAX_NESTING = 20


@attrs.frozen(kw_only=True, eq=False)
class Types:
    """The words of a language's types. Each set holds names without their qualifiers.

    noise:       says nothing about members, as `const`, `mut` and `null`.
    unknown:     may be anything, as `any`.
    wrappers:    stand for their first argument, as `Optional`, `Promise` and `shared_ptr`.
    unions:      stand for any of their arguments.
    collections: hold their last argument, as `List`. `T[]`, `[]T` and `[T]` are known.
    maps:        hold their last argument under their first. `map[K]V` and `[K: V]` are known.
    tuples:      hold one value of each argument. `(` stands for `(A, B)`, and `[` for `[A, B]`.
    functions:   take their arguments but the last, and give that. `(A) -> R` and `func(A) R`
                 are known.
    procedures:  take all their arguments.
    classes:     stand for their argument itself and not an instance, as `type[Cart]`.
    keywords:    expressions for whole words, as `SELF` for `Self`.
    intersections: `A & B` has the members of both.
    lookups:     `A['b']` and `keyof A` are other types than `A`.
    names_first: a parameter is written `name Type`, with no colon.
    names_alone: a parameter may be written without a type.
    """

    noise: Collection[str] = ()
    unknown: Collection[str] = ()
    wrappers: Collection[str] = ()
    unions: Collection[str] = ()
    collections: Collection[str] = ()
    maps: Collection[str] = ()
    tuples: Collection[str] = ()
    functions: Collection[str] = ()
    procedures: Collection[str] = ()
    classes: Collection[str] = ()
    keywords: Mapping[str, str] = {}
    intersections: bool = False
    lookups: bool = False
    names_first: bool = False
    names_alone: bool = False

    def value(self, text: str) -> str:
        """Return an expression for a value of this type. Empty where the text names no type."""
        return _value(self, text[:MAX_CHARACTERS])

    def named(self, text: str) -> str:
        """Return an expression for the type itself, such as a base, whatever its arguments."""
        return _named(self, text[:MAX_CHARACTERS])

    def arguments(self, text: str) -> list[str]:
        """Return an expression for each type in `<A, B>`."""
        return _TypeParser(self, text[1:MAX_CHARACTERS]).listed()


@lru_cache(maxsize=4096)
def _named(types: Types, text: str) -> str:
    words = (token for token in TOKEN.findall(text) if token not in types.noise)
    word = next(filter(_is_name, words), "")
    return word and (types.keywords.get(word) or ".".join(name_parts(word)))


@lru_cache(maxsize=4096)
def _value(types: Types, text: str) -> str:
    text = LOOKUP.sub("unknown", text) if types.lookups else text
    return _TypeParser(types, text.replace("&", "|") if types.intersections else text).union()


class _TypeParser:
    """Of several words in a row, the last is the type: the others are modifiers, or a name."""

    def __init__(self, types: Types, text: str) -> None:
        self._types = types
        self._tokens = TOKEN.findall(IGNORED.sub("", text))[::-1]
        self._key = ""  # what stood before the last colon
        self._nesting = 0
        self._lines_end_types = False

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ")"

    def _take(self) -> str:
        return self._tokens.pop() if self._tokens else ")"

    def union(self) -> str:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            self._tokens.clear()
        found = self._single()
        while self._peek() == "|":
            self._take()
            found = either(found, self._single())
        self._nesting -= 1
        return found

    def listed(self) -> list[str]:
        """Return the types up to the closing bracket, one for each comma."""
        outer, self._lines_end_types = self._lines_end_types, False
        found = [self.union()]
        while self._take() not in CLOSING:
            found.append(self.union())
        self._lines_end_types = outer
        return found

    def _single(self) -> str:
        types, current, name = self._types, "", ""
        while self._peek() not in ENDS and not (self._lines_end_types and self._peek() == "\n"):
            token = self._take()
            if token == ":":
                self._key, current, name = current, "", ""
            elif token == "{":
                current, name = self._fields(), ""
            elif token in OPENING:
                current, name = self._bracketed(token, name, current), ""
            elif token.startswith("::") and current and not name:  # `Map<K, V>::iterator`
                current = _nested(current, name_parts(token)[1:])
            elif _is_name(token) and token not in types.noise:
                parts = name_parts(token)
                name, current = parts[-1], _plain(types, parts)
        return current

    def _bracketed(self, bracket: str, name: str, before: str) -> str:
        """Return what brackets make of the type before them, or of the one after them."""
        self._key = ""
        listed = self.listed()
        key, given = self._key, [argument for argument in listed if argument]
        if self._peek() in ARROWS or (bracket == "(" and name in self._types.functions):
            return follow(self._single() or UNKNOWN, with_arguments(FUNCTION, given))
        if bracket == "[" and name == "map":
            return follow(self._single() or UNKNOWN, with_arguments(MAP, given))
        if bracket == "[" and not before and _starts_type(self._peek()):  # `[]T`, `[SIZE]T`
            return follow(self._single() or UNKNOWN, MANY)
        if not given:
            return follow(before or UNKNOWN, MANY) if bracket == "[" else before
        if name:
            return self._applied(name, before, listed)
        if before:  # `Cart[]["id"]`
            return UNKNOWN
        if len(given) > 1 and bracket in self._types.tuples:
            return tuple_of(listed)
        if bracket == "[":
            return follow(given[-1], with_arguments(MAP, [key]) if key else MANY)
        return given[0]

    def _applied(self, name: str, plain: str, listed: list[str]) -> str:
        types, given = self._types, [argument for argument in listed if argument]
        if name in types.unions:
            return either(*given)
        if name in types.classes:
            return given[0].replace(f".{INSTANCE}", "")
        if name in types.wrappers:
            return given[0]
        if name in types.maps:
            return follow(listed[-1] or UNKNOWN, with_arguments(MAP, listed[:1]))
        if name in types.tuples and len(given) > 1:
            return tuple_of(listed)
        if name in types.collections or name in types.tuples:
            return follow(given[-1], MANY)
        if name in types.functions:
            return follow(listed[-1] or UNKNOWN, with_arguments(FUNCTION, listed[:-1]))
        if name in types.procedures:
            return follow(UNKNOWN, with_arguments(FUNCTION, listed))
        generic, is_instance, _ = plain.rpartition(f".{INSTANCE}")
        return f"{generic}.{with_arguments(OF, listed)}.{INSTANCE}" if is_instance else plain

    def _fields(self) -> str:
        """Return the type in braces: an anonymous struct or, as `{[key: K]: V}`, a map."""
        outer, self._lines_end_types = self._lines_end_types, True
        fields, found = [], ""
        while (token := self._take()) not in CLOSING:
            if token in OPENING:
                self.listed()
                held = self.union() or UNKNOWN
                found = follow(held, with_arguments(MAP, [UNKNOWN])) if token == "[" else found
            elif _is_name(token) and token not in self._types.noise:
                is_method = self._peek() in ("(", "<")
                held = self.union()
                fields.append(f"{token}={UNKNOWN if is_method else held or UNKNOWN}")
        self._lines_end_types = outer
        return found or (tuple_of(fields) if fields else UNKNOWN)


def _plain(types: Types, parts: list[str]) -> str:
    if parts[-1] in types.unknown:
        return UNKNOWN
    head = types.keywords.get(parts[0], parts[0])
    if len(parts) == 1 and head != parts[0]:
        return head
    return ".".join([head, *parts[1:], INSTANCE])


def _nested(outer: str, names: list[str]) -> str:
    """Return a type inside a generic one. A collection's iterator stands for its element."""
    generic, has_arguments, _ = outer.partition(f".{OF[:-1]}:")
    if has_arguments:
        return ".".join([generic, *names, INSTANCE])
    return follow(outer, EACH) if names[-1].endswith("iterator") else UNKNOWN


def _is_name(token: str) -> bool:
    return token[-1].isalnum() or token[-1] in "_$"


def _starts_type(token: str) -> bool:
    return _is_name(token) or token == "["
