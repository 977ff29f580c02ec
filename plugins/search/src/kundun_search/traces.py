"""Read the frames of a pasted stack trace or compiler message."""

import re
from collections.abc import Iterable
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from kundun.api import File

MOST_FRAMES = 60
# Python's `"a.py", line 3`, PHP's `a.php(3)` and `a.php on line 3`, C#'s `A.cs:line 3`, a link's
# `a.py#L3`, IPython's `a.py in name(`, and everyone else's `a.go:3`.
PLACE = re.compile(
    r"""(?<![^\s"'(\[<=,@`])(?P<path>[^\s"'(\[<=,@`]{1,300}\.[A-Za-z]\w{0,9})
        (?:(?:",\ line\ |:line\ |\ on\ line\ |\#L|:|\()(?P<line>[0-9]{1,9})\b(?::[0-9]+)?
         | (?=\ in\ [\w.<>]+\())""",
    re.VERBOSE,
)
BOILERPLATE = re.compile(
    r'Traceback \(most recent call last\)|File (?=")|Stack trace:|goroutine \d+ \[\w+\]|0x[0-9a-f]+'
)
# `TypeError: ...`, `App\PayException: ...`, `panic: ...` or, opening a line, `httpx.Timeout: ...`
ERROR_CLASS = re.compile(
    r"""(?<![\w.\\])(?:\w{1,80}[.\\]){0,9}(\w{0,80}(?:Error|Exception)|panic):\ (?=\S)
        | ^(?:\w{1,80}\.){1,9}([A-Z]\w+):\ (?=\S)""",
    re.MULTILINE | re.VERBOSE,
)
ARGUMENTS = re.compile(r"(?<=\w)\([^()]*\)")
PHP_FRAME = re.compile(r"\s*#\d+ \S+\(\d+\):")


class Frame(NamedTuple):
    """`names` are the words beside the place, among which is the function's name if it is given."""

    path: str
    line: int | None
    names: frozenset[str]


def frames_of(text: str) -> list[Frame]:
    """Return the frames, innermost first."""
    frames, previous = [], ""
    for line in text.split("\n"):
        for place in PLACE.finditer(line):
            beside = f"{line[: place.start()]} {line[place.end() :]}"[-300:]
            if beside.split() in ([], ["at"]) or "+0x" in beside:  # Go and Rust: the line above
                beside = previous[-300:]
            elif PHP_FRAME.match(line):  # which names what is called from there
                beside = ""
            names = frozenset(re.findall(r"[\w$]+[?!]?", ARGUMENTS.sub("", beside)))
            number = int(place["line"]) if place["line"] else None
            frames.append(Frame(place["path"].replace("\\", "/"), number, names))
        previous = line
    if '", line ' in text or "most recent call last" in text:  # Python prints the innermost last
        frames.reverse()
    return list(dict.fromkeys(frames))[:MOST_FRAMES]


def without_frames(text: str) -> str:
    return PLACE.sub(" ", BOILERPLATE.sub(" ", text))


def split_error(text: str) -> tuple[str, str]:
    """Return the class of a pasted error, and the rest: its message says more about the place."""
    return " ".join(map("".join, ERROR_CLASS.findall(text))), ERROR_CLASS.sub("", text)


def files_at(files: Iterable[File], path: str) -> list[File]:
    """Return the files that share the longest end with a path from another machine.

    A bare name in common is not enough where both paths go on: that is some library's file.
    """
    theirs = path.split("/")[::-1]
    best: dict[int, list[File]] = {}
    for file in files:
        ours = file.path.split("/")[::-1]
        shared = sum(takewhile(bool, map(eq, ours, theirs)))
        if shared >= min(2, len(ours), len(theirs)):
            best.setdefault(shared, []).append(file)
    return best[max(best)] if best else []
