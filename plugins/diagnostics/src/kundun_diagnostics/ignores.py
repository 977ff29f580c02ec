"""`kundun-ignore: CODE` comments, in the comment syntax of any language."""

import re
from collections.abc import Sequence

MARKER = "kundun-ignore"
CODE = r"[\w+#.-]+/[\w.-]*\w"
DIRECTIVE = re.compile(
    rf"{MARKER}(?P<whole_file>-file)?\s*:?\s*(?P<codes>{CODE}(?:[\s,]+{CODE})*)", re.IGNORECASE
)
COMMENT_START = re.compile(r"//|/\*|<!--|#|(?:--|^\s*\*)(?=[\s/]|kundun|$)")
STRING = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\])*+\1""")
LINE_CHARACTERS = 2_000


class Ignores:
    """A file's ignore comments. One silences its own line or, alone on a line, the next code."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._silenced: set[tuple[str, int | None]] = set()
        waiting: list[str] = []
        for number, line in enumerate(lines, 1):
            if not waiting and MARKER not in line.lower():
                continue
            code, comment = _split(line[:LINE_CHARACTERS])
            for directive in DIRECTIVE.finditer(comment):
                codes = re.findall(CODE, directive["codes"].lower())
                if directive["whole_file"]:
                    self._silenced.update((silenced, None) for silenced in codes)
                else:
                    waiting += codes
            if code.strip(" \t{"):
                self._silenced.update((silenced, number) for silenced in waiting)
                waiting = []

    def silences(self, code: str, line: int) -> bool:
        return not self._silenced.isdisjoint({(code.lower(), line), (code.lower(), None)})


def _split(line: str) -> tuple[str, str]:
    """Split a line into its code and its comment."""
    start = COMMENT_START.search(STRING.sub(lambda string: "_" * len(string[0]), line))
    return (line[: start.start()], line[start.start() :]) if start else (line, "")
