"""Bytes to text."""

import json
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE

ENCODINGS = ["utf-8", "cp1252", "latin-1"]
SNIFF_BYTES = 8000  # as far as git looks


def decode(raw: bytes) -> str:
    """Decode a file as people save it (UTF-8, UTF-16, Windows-1252, a BOM), with LF line ends."""
    from bs4 import UnicodeDammit

    # Given nothing, the library logs that it could not decode it.
    text = raw and UnicodeDammit(raw, user_encodings=ENCODINGS).unicode_markup
    if text and "\r" in text:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    return text or ""


class SavedText:
    """A file's text with LF line ends, to be edited and saved as it was. Raises UnicodeError."""

    def __init__(self, raw: bytes) -> None:
        self._mark, self._encoding = b"", json.detect_encoding(raw)
        if raw.startswith(BOM_UTF16_BE):  # plain "utf-16" would write this machine's byte order
            self._mark, self._encoding = BOM_UTF16_BE, "utf-16-be"
        text = raw.removeprefix(self._mark).decode(self._encoding, "surrogateescape")
        self._crlf = "\r\n" in text and text.count("\r\n") == text.count("\n")
        self.text = text.replace("\r\n", "\n") if self._crlf else text

    def encode(self, edited: str) -> bytes:
        text = edited.replace("\n", "\r\n") if self._crlf else edited
        return self._mark + text.encode(self._encoding, "surrogateescape")


def is_binary(raw: bytes) -> bool:
    wide_text = raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE))
    return not wide_text and b"\0" in raw[:SNIFF_BYTES]
