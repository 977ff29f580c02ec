"""From a file on disk to the rows that describe it. This is what worker processes run."""

import hashlib
import os
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import attrs

from kundun.index import blobs
from kundun.index.analysing.chunks import chunks_of
from kundun.index.analysing.roles import importance_of, role_of
from kundun.index.derived import AnalysedFile
from kundun.index.languages import Languages
from kundun.index.schema import MAX_ORDINALS, PARSER_MISSING
from kundun.index.sensitive import is_database_dump
from kundun.system.files import is_racy, read_regular
from kundun.values.errors import describe
from kundun.values.facts import Facts
from kundun.values.languages import Language
from kundun.values.masking import mask_secrets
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
    """A file's rows, table by table. Plain tuples cross between processes fastest."""

    path: str
    columns: dict[str, Any]
    contents: tuple[bytes | None, bytes | None, bytes]
    chunks: list[tuple[int, int, int | None]]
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
        if text and not failure:
            facts, failure = self._extract(path, text, language)
        lines = text.removesuffix("\n").split("\n") if text else []
        role = "data" if binary else role_of(path, language.form if language else None, text)
        chunks = chunks_of(lines, facts.symbols)
        name = language.name if language else None
        file = AnalysedFile(
            path=path,
            language=name,
            role=role,
            lines=lines,
            symbols=facts.symbols,
            chunks=chunks,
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
            [(start, end, symbol) for start, end, symbol in chunks],
            [
                (symbol.name, symbol.kind, symbol.start_line, symbol.end_line, symbol.parent)
                for symbol in facts.symbols
            ],
            " ".join(facts.mentions()),
            derived,
        )

    def _extract(self, path: str, text: str, language: Language | None) -> tuple[Facts, str | None]:
        """Return a file's facts, or none and the reason."""
        try:
            parser = self.languages.parser(language)
        except Exception as error:
            return Facts(), f"{PARSER_MISSING} {describe(error)}"
        try:
            facts = parser.extract(path, text) if parser else Facts()
        except Exception as error:
            return Facts(), f"Its symbols were not extracted. {describe(error)}"
        if len(facts.symbols) > MAX_ORDINALS:
            return Facts(), f"It has more than {MAX_ORDINALS:,} definitions."
        return facts, None
