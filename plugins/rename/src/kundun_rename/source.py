"""A file as it is saved, and writing several of them as one."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from kundun.api import File, KundunError, Project, decode, read_regular, write_atomically

ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252", "latin-1")
BOM = "\ufeff"
LINE_END = re.compile(r"(\r\n?|\n)")


class Edit(NamedTuple):
    """New text for the characters from `start` up to `end` of a line, which counts from 1."""

    line: int
    start: int
    end: int
    text: str


def edited(lines: Sequence[str], edits: Iterable[Edit]) -> list[str]:
    result = list(lines)
    for line, start, end, text in sorted(edits, reverse=True):
        result[line - 1] = result[line - 1][:start] + text + result[line - 1][end:]
    return result


class Source:
    """The bytes of the version of a file that the index has, and their text with no mask."""

    def __init__(self, project: Project, file: File) -> None:
        self.file = file
        self.path = project.path(file.path)
        self.raw = self._read()
        self.text = decode(self.raw)
        self.lines = self.text.split("\n")

    def _read(self) -> bytes:
        with suppress(OSError):
            raw, _ = read_regular(self.path, self.file.size_bytes)
            if hashlib.sha256(raw).hexdigest().startswith(self.file.hash):
                return raw
        raise KundunError(
            f"{self.file.path} has changed since it was read, so nothing was renamed.",
            "Run the rename again.",
            code="file_changed",
        )

    def check(self) -> None:
        """Raise unless the file is unchanged and may be written."""
        self._read()
        if not os.access(self.path, os.W_OK):
            raise _unwritable(self, "It is read-only")

    @cached_property
    def _encoding(self) -> str:
        """Return the encoding that gives the text which was parsed, and the same bytes back."""
        for encoding in ENCODINGS:
            with suppress(UnicodeError):
                saved = self.raw.decode(encoding)
                if LINE_END.sub("\n", saved.removeprefix(BOM)) == self.text:
                    return encoding
        raise _unwritable(self, "Some of its bytes are not valid in its encoding")

    def with_edits(self, edits: Iterable[Edit]) -> bytes:
        saved = self.raw.decode(self._encoding)
        parts = LINE_END.split(saved.removeprefix(BOM))
        parts[::2] = edited(parts[::2], edits)
        try:
            return ((BOM if saved.startswith(BOM) else "") + "".join(parts)).encode(self._encoding)
        except UnicodeError:
            reason = f"Its encoding, {self._encoding}, lacks a letter of the new name"
            raise _unwritable(self, reason) from None


def write_all(contents: dict[Source, bytes]) -> None:
    """Write every file or, if one fails, put back those that were written."""
    for source in contents:
        source.check()
    written: list[Source] = []
    try:
        for source, content in contents.items():
            write_atomically(source.path, content)
            written.append(source)
    except BaseException as error:
        _put_back(written)
        if isinstance(error, OSError):
            raise _unwritable(source, error.strerror or "The system refused") from error
        raise


def _put_back(sources: Iterable[Source]) -> None:
    failed = []
    for source in sources:
        try:
            write_atomically(source.path, source.raw)
        except OSError:
            failed.append(source.file.path)
    if failed:
        raise KundunError(
            f"The rename failed half way, and these files keep the new name: {', '.join(failed)}.",
            "Make room on the disk or allow writing, then put the old name back in them.",
            code="unwritable",
        )


def _unwritable(source: Source, reason: str) -> KundunError:
    return KundunError(
        f"{source.file.path} cannot be written, so nothing was renamed. {reason}.",
        "Put that right, and run the rename again.",
        code="unwritable",
    )
