"""From a file on disk to the rows that describe it. This is what worker processes run."""

import hashlib
import os
import time
import zlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import attrs

from kundun.index import blobs
from kundun.index.analysing.chunks import cut
from kundun.index.analysing.roles import importance_of, role_of
from kundun.index.derived import AnalysedFile
from kundun.index.languages import Languages
from kundun.index.schema import MAX_ORDINALS, PARSER_MISSING
from kundun.index.sensitive import is_database_dump
from kundun.system.files import is_racy, read_regular
from kundun.values import limits
from kundun.values.errors import describe
from kundun.values.facts import Facts
from kundun.values.masking import mask_secrets
from kundun.values.places import Chunk
from kundun.values.text import decode, is_binary

UNTRUSTED_STAMP = 0  # matches no file, so the next sweep compares hashes


class Work(NamedTuple):
    """A file to look at. Its rows stay if it still has the known hash."""

    path: str
    size: int
    stamp: int
    recipe: int
    known_hash: str | None


class Unchanged(NamedTuple):
    path: str
    stamp: int


class Skipped(NamedTuple):
    path: str
    reason: str
    size: int
    stamp: int
    error: str | None = None


class Analysed(NamedTuple):
    path: str
    columns: dict[str, Any]
    contents: tuple[bytes | None, bytes | None, bytes]
    chunks: list[tuple[int, int, int | None, int, int]]
    symbols: list[tuple[str, str, int, int, str]]
    mentions: str
    derived: list[Any]


FileResult = Unchanged | Skipped | Analysed


@attrs.frozen(kw_only=True)
class Analyser:
    root: str
    languages: Languages
    derivers: Sequence[Callable[[AnalysedFile], Any]]
    max_bytes: int
    records_binaries: bool

    def __call__(self, work: Work, failure: str | None = None) -> FileResult:
        """Analyse one file.

        With a `failure`, its parser hung or crashed before, and is not used.
        """
        started = time.time_ns()
        try:
            raw, status = read_regular(os.path.join(self.root, work.path), self.max_bytes)
        except FileNotFoundError:
            return Skipped(work.path, "vanished", 0, UNTRUSTED_STAMP)
        except OSError as error:
            # A `chmod` changes the stamp. Any other cause, such as a lock, may end unseen.
            is_lasting = os.name == "posix" and isinstance(error, PermissionError)
            stamp = work.stamp if is_lasting else UNTRUSTED_STAMP
            return Skipped(work.path, "unreadable", work.size, stamp, error.strerror)
        stamp = UNTRUSTED_STAMP if is_racy(status, started) else work.stamp
        binary = is_binary(raw)
        if binary and not self.records_binaries:
            return Skipped(work.path, "binary_file", len(raw), stamp)
        digest = hashlib.sha256(raw).hexdigest()[:32]
        if digest == work.known_hash:
            return Unchanged(work.path, stamp)
        text = "" if binary else decode(raw)
        if is_database_dump(text):
            return Skipped(work.path, "sensitive_file", len(raw), stamp)
        columns = {
            "relative_path": work.path,
            "size_bytes": len(raw),
            "hash": digest,
            "modified_ms": status.st_mtime_ns // 1_000_000,
            "stamp": stamp,
            "recipe": work.recipe,
        }
        return self._analyse(work.path, text, columns, binary, failure)

    def _analyse(
        self, path: str, text: str, columns: dict[str, Any], binary: bool, failure: str | None
    ) -> Analysed:
        language, facts = None, Facts()
        try:
            language = None if binary else self.languages.detect(path, text)
        except Exception as error:
            failure = describe(error)
        text = mask_secrets(text, language.form if language else "config")
        problem = PARSER_MISSING
        try:
            if not failure and text and (parser := self.languages.parser(language)):
                problem = "Its symbols were not extracted."
                facts = parser.extract(path, text)
        except Exception as error:
            failure = f"{problem} {describe(error)}"
        if len(facts.symbols) > MAX_ORDINALS:
            facts, failure = Facts(), f"It has more than {MAX_ORDINALS:,} definitions."

        lines = text.removesuffix("\n").split("\n") if text else []
        role = "data" if binary else role_of(path, language.form if language else None, text)
        chunks = _distinct_chunks(lines, facts)
        name = language.name if language else None
        file = AnalysedFile(
            path=path,
            language=name,
            role=role,
            lines=lines,
            symbols=facts.symbols,
            chunks=list(chunks),
        )
        derived = []
        for derive in self.derivers:
            try:
                derived.append(derive(file))
            except ImportError:  # a broken install, for which no file is to blame
                raise
            except Exception as error:
                derived.append(None)
                failure = f"{derive.__module__} could not index it. {describe(error)}"
        columns |= {
            "language": name,
            "role": role,
            "line_count": len(lines),
            "importance_score": importance_of(path, role),
            "error": failure,
        }
        symbols, links = blobs.pack_facts(facts) if facts != Facts() else (None, None)
        return Analysed(
            path,
            columns,
            (symbols, links, blobs.pack_text(text)),
            [(*chunk, *measures) for chunk, measures in chunks.items()],
            [
                (symbol.name, symbol.kind, symbol.start_line, symbol.end_line, symbol.parent)
                for symbol in facts.symbols
            ],
            " ".join(facts.mentions()),
            derived,
        )


def _distinct_chunks(lines: list[str], facts: Facts) -> dict[Chunk, tuple[int, int]]:
    """Return chunks with their hash and token estimate. Text that a file repeats is one chunk."""
    chunks: dict[Chunk, tuple[int, int]] = {}
    seen = set()
    for chunk in cut(lines, facts.symbols):
        content = "\n".join(lines[chunk.start_line - 1 : chunk.end_line]).encode()
        if (content, chunk.symbol) not in seen and len(chunks) < MAX_ORDINALS:
            seen.add((content, chunk.symbol))
            chunks[chunk] = zlib.crc32(content), len(content) // limits.CHARACTERS_PER_TOKEN + 1
    return chunks
