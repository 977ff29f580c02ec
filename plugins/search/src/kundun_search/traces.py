"""Read the frames of a pasted stack trace or compiler message."""

import re
from typing import NamedTuple

MOST_FRAMES = 40
# Python's `"a.py", line 3`, PHP's `a.php(3)` and `a.php on line 3`, C#'s `A.cs:line 3`, `a.go:3`.
FRAME = re.compile(
    r"""(?<![^\s"'(\[<=,])(?P<path>[^\s"'(\[<=,]+\.[A-Za-z]\w{0,9})
        (?:",\ line\ |:line\ |\ on\ line\ |:|\()(?P<line>[0-9]{1,9})\b(?::[0-9]+)?""",
    re.VERBOSE,
)
BOILERPLATE = re.compile(
    r'Traceback \(most recent call last\)|File (?=")|Stack trace:|goroutine \d+ \[\w+\]|0x[0-9a-f]+'
)
# `TypeError: ...`, `App\PayException: ...`, `panic: ...` or, opening a line, `httpx.Timeout: ...`
ERROR_CLASS = re.compile(
    r"""(?<![\w.\\])(?:\w+[.\\])*(\w*(?:Error|Exception)|panic):\ (?=\S)
        | ^(?:\w+\.)+([A-Z]\w+):\ (?=\S)""",
    re.MULTILINE | re.VERBOSE,
)


class Frame(NamedTuple):
    path: str
    line: int


def split_trace(text: str) -> tuple[list[Frame], str]:
    """The frames, innermost first, and the text that is left without them."""
    frames = [
        Frame(one["path"].replace("\\", "/"), int(one["line"])) for one in FRAME.finditer(text)
    ]
    if len(frames) < 2:
        return frames, text  # one alone may as well be `db.local:5432`
    if '", line ' in text:  # Python prints the innermost call last
        frames.reverse()
    return list(dict.fromkeys(frames))[:MOST_FRAMES], FRAME.sub(" ", BOILERPLATE.sub(" ", text))


def split_error(text: str) -> tuple[str, str]:
    """The class of a pasted error, and the rest. The message tells more of where it was raised."""
    return " ".join(map("".join, ERROR_CLASS.findall(text))), ERROR_CLASS.sub("", text)
