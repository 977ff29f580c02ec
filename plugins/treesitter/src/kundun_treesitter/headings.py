"""What stands at the head of a definition: its doc comment, decorators and signature."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterable

from msgspec import Struct
from tree_sitter import Node

SIGNATURE_CHARACTERS = 240
DOC_CHARACTERS = 400
COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*+!?|//+!?|#+|--|\*+(?!/))|\*+/\s*$|</?summary>", re.M)
PUNCTUATION = re.compile(rb"[{}(;:]")
QUOTES = re.compile(r"""^[A-Za-z]{0,2}["']+|["']+$""")
PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")


class Note(Struct, order=True, gc=False):
    """A comment or a decorator."""

    start: int
    end: int
    is_decorator: bool


class Heading(Struct, gc=False):
    """Byte offsets: `first` of the notes, `start` of the code, `own` of the signature."""

    first: int
    start: int
    own: int
    comment: str
    decorators: list[str]


class Headings:
    def __init__(self, source: bytes, notes: Iterable[Note]) -> None:
        self._source = source
        self._notes = sorted(notes)
        self._starts = [*(note.start for note in self._notes), sys.maxsize]

    def of(self, node_start: int, name_start: int) -> Heading:
        """Return a definition's heading.

        Notes may stand before its node, or in it before the name.
        """
        source, notes = self._source, self._notes
        after = before = bisect_left(self._starts, node_start)
        own = first = start = node_start
        while after < len(notes) and notes[after].end <= name_start:
            if source[own : notes[after].start].strip():
                break
            own = max(own, notes[after].end)
            after += 1
        while before and self._leads_to(notes[before - 1], first):
            before -= 1
            first = notes[before].start
            start = first if notes[before].is_decorator else start
        if before == after:
            return Heading(first, start, own, "", [])
        texts = [
            (_text(source, note.start, note.end), note.is_decorator) for note in notes[before:after]
        ]
        comment = "\n".join(text for text, is_decorator in texts if not is_decorator)
        decorators = [text for text, is_decorator in texts if is_decorator]
        return Heading(first, start, own, _tidy(COMMENT_MARKS.sub("", comment)), decorators)

    def _leads_to(self, note: Note, position: int) -> bool:
        """Return whether a note begins its line, and only words such as `export` follow it."""
        source = self._source
        if not 0 <= position - note.end < SIGNATURE_CHARACTERS:
            return False
        gap = source[note.end - 1 : position]  # some comments hold their line's end
        if (
            gap.count(b"\n") > 1
            or PUNCTUATION.search(gap, 1)
            or gap[1:].rpartition(b"\n")[0].strip()
        ):
            return False
        before = source[max(note.start - SIGNATURE_CHARACTERS, 0) : note.start]
        return not before.rpartition(b"\n")[2].strip()

    def signature(self, start: int, end: int, *, has_body: bool) -> str:
        """Return a signature on one line. A definition with no body shows only its first line."""
        text = self._without_comments(start, min(end, start + 4 * SIGNATURE_CHARACTERS)).strip()
        if "\n" in text:
            text = PADDING.sub("", " ".join(text.split())) if has_body else text.partition("\n")[0]
        text = text.rstrip(" :;{")
        return text if len(text) <= SIGNATURE_CHARACTERS else text[: SIGNATURE_CHARACTERS - 1] + "…"

    def _without_comments(self, start: int, end: int) -> str:
        kept, number = b"", bisect_left(self._starts, start)
        while self._starts[number] < end:
            if not (note := self._notes[number]).is_decorator:
                kept, start = kept + self._source[start : note.start], max(start, note.end)
            number += 1
        return (kept + self._source[start:end]).decode("utf-8", "ignore")

    def doc_string(self, node: Node) -> str:
        end = min(node.end_byte, node.start_byte + 2 * DOC_CHARACTERS)
        return _tidy(QUOTES.sub("", _text(self._source, node.start_byte, end)))


def _text(source: bytes, start: int, end: int) -> str:
    return source[start:end].decode(errors="ignore")


def _tidy(doc: str) -> str:
    return " ".join(doc[: 2 * DOC_CHARACTERS].split())[:DOC_CHARACTERS]
