"""The short texts that stand for code."""

import hashlib
import re
from collections.abc import Iterator

from kundun.api import File, Index, Symbol

SUMMARY_CHARACTERS = 320
MEMORY_CHARACTERS = 2_000
SKIPPED_ROLES = {"data", "translation", "generated", "vendored"}
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_A-Za-z]+")


def key_of(corpus: str, text: str) -> int:
    """Return what a text's vector is stored under: the same on every branch and every machine."""
    digest = hashlib.sha256(f"{corpus}\n{text}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:8]) >> 1


def summaries_of(index: Index, file: File) -> Iterator[tuple[int, str]]:
    """Yield a summary of the file and of each definition, with the id of its first chunk."""
    if file.role in SKIPPED_ROLES or not (chunks := index.chunks(file)):
        return
    lines, symbols = index.lines(file), index.symbols(file)
    names = " ".join(_words(symbol.name) for symbol in symbols[:20] if not symbol.parent)
    yield index.chunk_id(file, 0), _shortened(f"{_words(file.path)}. {names or _opening(lines)}")
    seen = set()
    for position, (start, end, number) in enumerate(chunks):
        if number is not None and number not in seen:
            seen.add(number)
            symbol = symbols[number]
            body = lines[max(start, symbol.start_line) - 1 : end]
            yield index.chunk_id(file, position), _definition(symbol, body)


def _definition(symbol: Symbol, lines: list[str]) -> str:
    """Return a definition's name in words, then its doc comment or else its first words."""
    about = symbol.doc or _words(_opening(lines))
    return _shortened(f"{_words(symbol.qualified_name)}. {about}")


def _opening(lines: list[str]) -> str:
    return " ".join(line.strip()[:SUMMARY_CHARACTERS] for line in lines[:20])


def _words(code: str) -> str:
    return " ".join(WORD.findall(code)).lower()


def _shortened(text: str) -> str:
    return " ".join(text.split())[:SUMMARY_CHARACTERS]
