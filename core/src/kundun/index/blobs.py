"""The stored form of a file's text and facts."""

from functools import cache
from typing import Any

import msgspec
import zstandard

from kundun.facts import Facts, Symbol
from kundun.store.faults import DamagedBlob

LEVEL = 1


def pack_text(text: str) -> bytes:
    return zstandard.compress(text.encode(), LEVEL)


def unpack_text(blob: bytes) -> str:
    return _decompress(blob).decode(errors="replace")


def pack_facts(facts: Facts) -> tuple[bytes, bytes]:
    """The symbols apart from the rest, because an outline needs only them."""
    links = msgspec.structs.replace(facts, symbols=[])
    return _pack(facts.symbols), _pack(links)


def unpack_symbols(blob: bytes) -> list[Symbol]:
    symbols: list[Symbol] = _decoder(list[Symbol]).decode(_decompress(blob))
    return symbols


def unpack_facts(blob: bytes, symbols: list[Symbol]) -> Facts:
    links: Facts = _decoder(Facts).decode(_decompress(blob))
    return msgspec.structs.replace(links, symbols=symbols)


def _pack(value: object) -> bytes:
    return zstandard.compress(msgspec.msgpack.encode(value), LEVEL)


def _decompress(blob: bytes) -> bytes:
    try:
        return zstandard.decompress(blob)
    except zstandard.ZstdError as error:
        raise DamagedBlob(str(error)) from None


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind)
