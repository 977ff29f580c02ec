"""Hide keys, tokens and passwords before text is stored or returned.

Lines keep their numbers and strings keep their quotes, so masked code still parses. Every
pattern starts at a literal and is bounded, which keeps a scan fast and linear.
"""

import re
from collections.abc import Iterator
from functools import cache

MASK = "[masked]"
Range = tuple[int, int]

# Each shape is searched for in lower case, and group 1 is hidden where there is one.
KEY_SHAPES = (
    r"akia(?<![a-z0-9]akia)[a-z0-9]{16}(?![a-z0-9])",
    r"aiza(?<![a-z0-9]aiza)[\w-]{35}",
    r"gh(?:[pousr]_[a-z0-9]{30,255})",
    r"github_pat_\w{30,255}",
    r"glpat-[\w-]{20,255}",
    r"xox[abeprs]-[\w-]{10,255}",
    r"k_(?:live|test)_[a-z0-9]{16,255}",
    r"whsec_[a-z0-9]{24,255}",
    r"sk-(?<![\w-]sk-)(?=[\w-]{0,255}\d)[\w-]{32,255}",
    r"npm_[a-z0-9]{36}",
    r"pypi-age[\w-]{40,255}",
    r"hf_(?<!\whf_)[a-z0-9]{34}(?!\w)",
    r"sg\.[\w-]{22}\.[\w-]{43}",
    r"eyj(?<![\w-]eyj)[\w-]{10,2000}+\.eyj[\w-]{10,8000}+\.[\w-]{10,2000}",
    r"hooks\.slack\.com/services/([\w/]{20,255})",
    r"bearer (?=[\w.~+/-]{0,255}\d)([\w.~+/-]{20,2000})",
    r"://[^\s/:@'\"`]{0,100}+:(?![$%{<\[(#])([^\s/'\"`]{3,200})@[\w\[]",
)
ASCII_LOWER = bytes.maketrans(bytes(range(65, 91)), bytes(range(97, 123)))
PRIVATE_KEY_HEADER = r"private key(?: block)?-----"
# Up to the footer, or without one as far as the text could be a key.
PRIVATE_KEY_BODY = r"(?s:(?!-----).){0,20000}+"
KEY_MATERIAL = r"(?<!\\)[a-z0-9+/]{16,}={0,2}"

PASSWORD_NAMES = r"pass(?:w(?:or)?d|phrase|(?<=[_.-]pass))"
SECRET_NAMES = (
    PASSWORD_NAMES,
    r"pwd(?<![a-z]pwd)",
    r"secret",
    r"token",
    r"key(?:(?<=apikey)|(?<=api[_-]key)|(?<=app[_-]key)|(?<=(?:secret|access|master)key)"
    r"|(?<=(?:secret|access|master)[_-]key)|(?<=(?:private|account|signing)key)"
    r"|(?<=(?:private|account|signing)[_-]key)|(?<=encryption[_-]key))(?:_base)?",
)
VALUE = r"""(?x)
    (?: ["'`]?\]? (?:[ \t]*:[ \t]*(?:str|string|&str)\b)? [ \t]{0,40} (?::=|=>|=(?!=)|:(?!:))
      | ["'][ \t]value= | (?P<call>["'],) | (?P<tag>>) )
    [ \t]{0,40}
    (?: [a-z@]?(?P<quote>["'`]) (?P<quoted>(?:\\.|(?!(?P=quote))[^\n\\]){1,2000}+) (?P=quote)
      | (?P<bare>[^\s"'`;,<&]{1,2000}+) )
"""
PLACEHOLDER = r"""(?x)
    [$%{<\[(\#@!|>*:/\\].* | .*(?:\$\{|\{\{|\#\{|%s|\{\w*\}).* | \W+ | x+
    | true|false|null|none|nil|yes|no|str|string|text|required|optional|hidden|write|read|inherit
    | [a-z_.\ -]*(?:password|passwd|secret|token|key)[a-z_.\ :-]*
"""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def mask_secrets(text: str, form: str = "prose") -> str:
    """Mask a text of some `Language.form`. In code, an unquoted value is a variable."""
    # One ASCII character for each of the text's, so that positions carry over.
    lowered = text.encode("ascii", "replace").translate(ASCII_LOWER).decode("ascii")
    secrets = [*_key_shapes(lowered), *_private_keys(lowered), *_named_values(lowered, text, form)]
    pieces: list[str] = []
    position = 0
    for start, end in sorted(secrets):
        if start >= position:
            pieces += (text[position:start], MASK)
        position = max(position, end)
    return "".join([*pieces, text[position:]]) if pieces else text


def _key_shapes(lowered: str) -> Iterator[Range]:
    for shape in KEY_SHAPES:
        for match in _compiled(shape).finditer(lowered):
            yield match.span(match.lastindex or 0)


def _private_keys(lowered: str) -> Iterator[Range]:
    if "private key" not in lowered:
        return
    for header in _compiled(PRIVATE_KEY_HEADER).finditer(lowered):
        body = _compiled(PRIVATE_KEY_BODY).match(lowered, header.end())
        if body and "begin" in lowered[max(0, header.start() - 20) : header.start()]:
            closed = lowered.startswith("-----end", body.end())
            for piece in _compiled(KEY_MATERIAL).finditer(lowered, *body.span()):
                if closed or len(piece[0]) >= 60:
                    yield piece.span()


def _named_values(lowered: str, text: str, form: str) -> Iterator[Range]:
    for names in SECRET_NAMES:
        for name in _compiled(names).finditer(lowered):
            value = _compiled(VALUE).match(lowered, name.end())
            if value is None:
                continue
            group = "quoted" if value["quoted"] else "bare"
            if _is_secret(value, text[slice(*value.span(group))], form, name[0][0] == "p"):
                start, end = value.span(group)
                if form == "config" and group == "bare" and _fills_line(value):
                    end += len(
                        _compiled(r"(?:(?! #).){0,2000}").findall(lowered[end : end + 2000])[0]
                    )
                yield start, end


def _fills_line(value: re.Match[str]) -> bool:
    """Whether the value is a setting's own, which may hold spaces, rather than one in a string."""
    before = value.string[max(0, value.start() - 100) : value.start()].rpartition("\n")[2]
    return not value["tag"] and _compiled(r"[\s-]*[\w.-]*").fullmatch(before) is not None


def _is_secret(match: re.Match[str], value: str, form: str, is_password: bool) -> bool:
    if _compiled(PLACEHOLDER).fullmatch(value.lower()) and not _looks_random(value):
        return False
    if match["tag"]:
        return form == "config" and match.string.startswith("</", match.end())
    if match["call"]:  # define('DB_PASSWORD', '…'), but not a list of field names
        return bool(match["quoted"]) and _looks_random(value)
    if form == "config":
        return is_password or len(value) >= 8
    if match["bare"]:
        if form == "prose":
            return _looks_random(value)
        before = match.string[max(0, match.start() - 20) : match.start()]
        in_connection_string = match[0][0] == "=" and _compiled(r"[;?&] ?\w+$").search(before)
        return bool(in_connection_string) and match[0][1] != " " and "(" not in value
    if is_password:
        return len(value) >= 4 and (" " not in value or any(map(str.isdigit, value)))
    return _looks_random(value) or (len(value) >= 20 and " " not in value)


def _looks_random(value: str) -> bool:
    pattern = r"(?=.*\d)(?=.*[a-zA-Z])(?!.*(?:\$\{|\{\{|\#\{|\{\w*\}))[^\s$%{<(]\S{7,}"
    return _compiled(pattern).fullmatch(value) is not None
