"""The script blocks of Vue and Svelte components."""

import re
from collections.abc import Iterator

COMPONENT_ENDINGS = (".vue", ".svelte")
COMMENT_OR_SCRIPT = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<script(\s(?:"[^"]*"|'[^']*'|[^"'<>])*+)?>(.*?)(?:</script\s*>|\Z)""",
    re.DOTALL | re.IGNORECASE,
)
TYPESCRIPT = re.compile(rb"""\blang\s*=\s*["']?(?:ts|typescript)\b""")
BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def _scripts(source: bytes) -> Iterator[re.Match[bytes]]:
    return (found for found in COMMENT_OR_SCRIPT.finditer(source) if found[2])


def is_typescript(source: bytes) -> bool:
    return any(TYPESCRIPT.search(script[1] or b"") for script in _scripts(source))


def keep_scripts(path: str, source: bytes) -> bytes:
    """Return a component with all but its scripts blanked. Any other file as it is."""
    if not path.lower().endswith(COMPONENT_ENDINGS):
        return source
    kept = bytearray(source.translate(BLANK))
    for script in _scripts(source):
        kept[script.start(2) : script.end(2)] = script[2]
    return bytes(kept)
