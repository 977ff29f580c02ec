"""The paths that a rule file names in its front matter.

Cursor's globs are often unquoted, so the front matter is not read as YAML.
"""

import re
from collections.abc import Iterator, Mapping

from kundun.api import expand_braces

KEYS = ("paths", "globs", "applyto")
COMMENT = re.compile(r"(?<!\S)#.*")
QUOTED_OR_BARE = re.compile(r"\"([^\"\n]*)\"|'([^'\n]*)'|((?:\{[^{}]*\}|[^\s,'\"{}])+)")
BETWEEN_COMMAS = re.compile(r"(?:\{[^{}]*\}|[^,{}])+")
SEPARATOR = re.compile(r"(?<!\\)\\++(?![\[\]()])")  # of Windows, unless it escapes a bracket
EVERY_FILE = {"*", "**", "**/*"}


def globs_of(front_matter: Mapping[str, str]) -> Iterator[str]:
    """Return the globs that limit a rule. A rule for the whole project has none."""
    globs = [glob for key in KEYS for glob in _listed(front_matter.get(key, ""))]
    always = _plain(front_matter.get("alwaysapply", "")).lower() == "true"
    return expand_braces([] if always or EVERY_FILE & set(globs) else globs)


def _plain(value: str) -> str:
    return COMMENT.sub("", value).strip()


def _listed(value: str) -> Iterator[str]:
    value = _plain(value)
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    for item in map("".join, QUOTED_OR_BARE.findall(value)):
        for glob in BETWEEN_COMMAS.findall(item):
            if glob.strip() not in ("", "-"):
                yield SEPARATOR.sub("/", glob.strip()).removeprefix("./")
