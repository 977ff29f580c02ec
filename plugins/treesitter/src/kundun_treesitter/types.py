"""Read a declared type from its text, which looks much the same in every language."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

import attrs

from kundun_treesitter.expressions import (
    INSTANCE,
    MANY,
    UNKNOWN,
    either,
    follow,
    name_parts,
)

TOKEN = re.compile(r"(?:::|\\)?(?!\d)[\w$]+(?:(?:::|\\|\.)[\w$]+)*|\[\w*\]|=>|->|[][<>(){},|]")
LIFETIME = re.compile(r"&\s*'\w+|'\w+(?=\s*[,>+])")
OPENING, CLOSING = frozenset("<[({"), frozenset(">])}")
MAX_CHARACTERS = 400


@attrs.frozen(kw_only=True, eq=False)
class Types:
    """The words of a language's types. Each set holds names without their qualifiers.

    noise:       says nothing about members, as `const`, `mut` and `null`.
    unknown:     may be anything, as `any`.
    wrappers:    stand for their first argument, as `Optional`, `Promise` and `shared_ptr`.
    unions:      stand for any of their arguments.
    collections: hold their last argument, as `List` and `Map`. `T[]` and `[]T` are known.
    classes:     stand for their argument itself and not an instance, as `type[Cart]`.
    keywords:    expressions for whole words, as `SELF` for `Self`.
    """

    noise: Collection[str] = ()
    unknown: Collection[str] = ()
    wrappers: Collection[str] = ()
    unions: Collection[str] = ()
    collections: Collection[str] = ()
    classes: Collection[str] = ()
    keywords: Mapping[str, str] = {}

    def value(self, text: str) -> str:
        """Return an expression for a value of this type. Empty where the text names no type."""
        return _value(self, text[:MAX_CHARACTERS])

    def named(self, text: str) -> str:
        """Return an expression for the type itself, such as a base, whatever its arguments."""
        return _named(self, text[:MAX_CHARACTERS])


@lru_cache(maxsize=4096)
def _named(types: Types, text: str) -> str:
    words = (token for token in TOKEN.findall(text) if token not in types.noise)
    word = next(filter(_is_name, words), "")
    return word and (types.keywords.get(word) or ".".join(name_parts(word)))


@lru_cache(maxsize=4096)
def _value(types: Types, text: str) -> str:
    tokens = TOKEN.findall(LIFETIME.sub("", text))
    if "=>" in tokens or "->" in tokens:
        return UNKNOWN
    return _arguments(types, iter(tokens))[0]


def _arguments(types: Types, tokens: Iterator[str]) -> list[str]:
    """Return the types up to the closing bracket, one for each comma."""
    found: list[str] = []
    options = current = name = ""
    depth = 0
    for token in tokens:
        if token in CLOSING:
            break
        if token in (",", "|"):
            options = either(options, current and current + f".{MANY}" * depth)
            current, name, depth = "", "", 0
            if token == ",":
                found.append(options)
                options = ""
        elif token in OPENING:
            current = _applied(types, name, current, token, _arguments(types, tokens))
        elif token[0] == "[":
            current, depth = _bracketed(types, name, current, token[1:-1], depth)
        elif token not in types.noise:
            parts = name_parts(token)
            name, current = parts[-1], _plain(types, parts)
    return [*found, either(options, current and current + f".{MANY}" * depth)]


def _bracketed(types: Types, name: str, current: str, word: str, depth: int) -> tuple[str, int]:
    """Apply `[word]` to a type: `[]`, `[3]` and `map[key]` make an array, others an argument."""
    if not word or word.isdigit() or name == "map":
        return current, depth + 1
    return _applied(types, name, current, "[", [_value(types, word)]), depth


def _applied(types: Types, name: str, current: str, bracket: str, arguments: list[str]) -> str:
    given = [argument for argument in arguments if argument] or [UNKNOWN]
    if bracket == "{":
        return UNKNOWN
    if name in types.unions:
        return either(*given)
    if name in types.classes:
        return given[0].replace(f".{INSTANCE}", "")
    if name in types.collections or (not name and bracket == "["):
        return follow(given[-1], MANY)
    return given[0] if name in types.wrappers or not name else current


def _plain(types: Types, parts: list[str]) -> str:
    if parts[-1] in types.unknown:
        return UNKNOWN
    head = types.keywords.get(parts[0], parts[0])
    if len(parts) == 1 and head != parts[0]:
        return head
    return ".".join([head, *parts[1:], INSTANCE])


def _is_name(token: str) -> bool:
    return token[-1].isalnum() or token[-1] in "_$"
