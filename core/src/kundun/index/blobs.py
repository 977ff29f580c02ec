"""The stored form of a file's text and facts."""

import threading
from functools import cache
from typing import Any

import msgspec
import zstandard

from kundun.store.faults import DamagedBlob
from kundun.values.facts import Facts, Symbol


class _Codecs(threading.local):
    """A compressor and a decompressor for each thread.

    They are slow to make, and not thread-safe.
    """

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_CODECS = _Codecs()


def pack_text(text: str) -> bytes:
    return _CODECS.compressor.compress(text.encode())


def unpack_text(blob: bytes) -> str:
    return _decompress(blob).decode(errors="replace")


def pack_facts(facts: Facts) -> tuple[bytes, bytes]:
    """Pack the symbols and the other facts separately: an outline needs only the symbols."""
    links = msgspec.structs.replace(facts, symbols=[])
    return _pack(facts.symbols), _pack(links)


def unpack_symbols(blob: bytes) -> list[Symbol]:
    symbols: list[Symbol] = _decoder(list[Symbol]).decode(_decompress(blob))
    return symbols


def unpack_facts(blob: bytes, symbols: list[Symbol]) -> Facts:
    links: Facts = _decoder(Facts).decode(_decompress(blob))
    return msgspec.structs.replace(links, symbols=symbols)


def _pack(value: object) -> bytes:
    return _CODECS.compressor.compress(msgspec.msgpack.encode(value))


def _decompress(blob: bytes) -> bytes:
    try:
        return _CODECS.decompressor.decompress(blob)
    except zstandard.ZstdError as error:
        raise DamagedBlob(str(error)) from None


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind)
