"""Hide text from a parser without moving any offset or line."""

import re

BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blank(source: bytes | bytearray) -> bytes:
    """Return a space for each byte, with the line breaks kept."""
    return bytes(source.translate(BLANKS))


def blank_text(text: str) -> str:
    """Return a space for each character, with the line breaks kept."""
    return re.sub(r"[^\n]", " ", text)
