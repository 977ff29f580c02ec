"""Secrets that are known by their shape. All patterns are for lower-case text."""

import re
from collections.abc import Iterator
from functools import cache

Range = tuple[int, int]
compiled = cache(re.compile)

WORD_START = r"(?<![a-z0-9])"
PRIVATE_KEY = "private key"
MYSQL_ADDRESS = "@tcp("
# By the text that a match starts with. Where a pattern has a group, only that is hidden.
SHAPES = {
    "akia": WORD_START + r"akia[a-z0-9]{16}(?![a-z0-9])",
    "aiza": WORD_START + r"aiza[\w-]{35}",
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh._[a-z0-9]{30,255}"),
    "github_pat_": r"github_pat_\w{30,255}",
    "glpat-": r"glpat-[\w-]{20,255}",
    "xox": r"xox[abeprs]-[\w-]{10,255}",
    **dict.fromkeys(("k_live_", "k_test_"), r"(?<=\b[sr])k_\w{4}_([a-z0-9]{16,255})"),
    "whsec_": r"whsec_[a-z0-9]{24,255}",
    "sk-": r"(?<![\w-])sk-(?=[\w-]{0,255}\d)(?=[\w-]{0,255}[a-z0-9]{12})[\w-]{32,255}",
    "npm_": r"npm_[a-z0-9]{36}",
    "pypi-age": r"pypi-age[\w-]{40,255}",
    "hf_": r"\bhf_[a-z0-9]{34}\b",
    "sg.": r"\bsg\.[\w-]{22}\.[\w-]{43}",
    "eyj": r"(?<![\w-])eyj[\w-]{10,2000}+\.eyj[\w-]{10,8000}+\.[\w-]{10,2000}",
    "hooks.slack.com": r"hooks\.slack\.com/services/([\w/]{20,255})",
    "bearer ": r"bearer (?=[\w.~+/-]{0,255}\d)([\w.~+/-]{20,2000})",
    "basic ": r"(?<=[:'\"] |.['\"])basic (?=[a-z0-9+/]{0,255}[\d=])([a-z0-9+/]{14,255}=*)",
    "://": r"://[^\s/:@'\"`]{0,100}+:(?![$%{<\[(#])([^\s/'\"`]{3,200})@[\w\[]",
    "identified by": r"identified by '(?![$%{<?])([^'\n]{1,200})'",
    MYSQL_ADDRESS: r"[\"'`=]\w+:(?![$%{<])([^\s\"'`]{3,100})\Z",
    # The body runs to the footer or, without one, as far as the text could be a key.
    PRIVATE_KEY: r"private key(?: block)?-----((?s:(?!-----).){0,20000}+)",
}
KEY_MATERIAL = r"(?<!\\)[a-z0-9+/]{16,}={0,2}"
KEY_LINE_CHARACTERS = 60


def shaped_secret(trigger: str, lowered: str, start: int) -> Iterator[Range]:
    """Yield the places to hide, if the trigger at `start` is part of a secret."""
    pattern = compiled(SHAPES[trigger])
    if trigger == MYSQL_ADDRESS:  # the password comes before it
        match = pattern.search(lowered, max(0, start - 150), start)
    else:
        match = pattern.match(lowered, start)
    if match is None:
        return
    if trigger != PRIVATE_KEY:
        yield match.span(match.lastindex or 0)
    elif "begin" in lowered[max(0, start - 20) : start]:
        closed = lowered.startswith("-----end", match.end())
        for piece in compiled(KEY_MATERIAL).finditer(lowered, *match.span(1)):
            if closed or len(piece[0]) >= KEY_LINE_CHARACTERS:
                yield piece.span()
