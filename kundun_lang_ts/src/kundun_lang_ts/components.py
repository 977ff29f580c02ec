"""The scripts of Vue, Svelte and Astro components."""

import re
from collections.abc import Iterator

from kundun_treesitter import Region, blank

FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)(?:^---|\Z)", re.DOTALL | re.MULTILINE)
COMPONENT_ENDINGS = (".vue", ".svelte")
COMMENT_OR_SCRIPT = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<script(\s(?:"[^"]*"|'[^']*'|[^"'<>])*+)?>(.*?)(?:</script\s*>|\Z)""",
    re.DOTALL | re.IGNORECASE,
)
TYPESCRIPT = re.compile(rb"""\blang\s*=\s*["']?(?:ts|typescript)\b""")


def _scripts(source: bytes) -> Iterator[re.Match[bytes]]:
    return (found for found in COMMENT_OR_SCRIPT.finditer(source) if found[2])


def is_typescript(source: bytes) -> bool:
    return any(TYPESCRIPT.search(script[1] or b"") for script in _scripts(source))


def keep_scripts(path: str, source: bytes) -> bytes:
    """Return a component with all but its scripts blanked. Any other file as it is."""
    if not path.lower().endswith(COMPONENT_ENDINGS):
        return source
    kept = bytearray(blank(source))
    for script in _scripts(source):
        kept[script.start(2) : script.end(2)] = script[2]
    return bytes(kept)


def astro_scripts(path: str, text: str) -> Iterator[Region]:
    """Yield the front matter of an Astro component, and its script blocks."""
    scripts = re.finditer(COMMENT_OR_SCRIPT.pattern.decode(), text, re.DOTALL | re.IGNORECASE)
    yield from (Region(match.start(1), match[1]) for match in FRONT_MATTER.finditer(text))
    yield from (Region(match.start(2), match[2]) for match in scripts if match[2])
