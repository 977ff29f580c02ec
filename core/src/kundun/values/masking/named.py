"""Values that are secret because of what they are assigned to. Patterns are for lower case."""

import re
from collections.abc import Iterator

from kundun.values.masking.shapes import Range, compiled

KEY_KINDS = (
    "api",
    "app",
    "secret",
    "access",
    "master",
    "private",
    "account",
    "signing",
    "encryption",
)
# By the text that a match starts with: how the name ends.
NAMES = {
    "pass": r"pass(?:w(?:or)?d|phrase|(?<=[_.-]pass))",
    "pwd": r"(?<![a-z])pwd",
    "secret": r"secret",
    "token": r"token",
    "key": "(?:"
    + "|".join(f"(?<={kind})|(?<={kind}[_.-])" for kind in KEY_KINDS)
    + ")key(?:_base)?",
}
PASSWORDS = ("pass", "pwd")
VALUE = r"""(?x)
    (?: (?: ["']?\n[ \t]{1,40}value: | ["'][ \t]value=
          | ["'`]?\]? (?:[ \t]?:[ \t]?(?:str|string|&str)\b)? [ \t]{0,40} (?::=|=>|=(?!=)|:(?!:)) )
        (?: [ ][|>][+-]?\n )?
      | (?P<comma>["'],) | (?P<tag>>) | (?P<space>[ ]) )
    [ \t]{0,40}
    (?: [a-z@]?(?P<quote>["'`]) (?P<quoted>(?:\\.|(?!(?P=quote))[^\n\\]){1,2000}+) (?P=quote)
      | (?P<bare>[^\s"'`;,<&]{1,2000}+) )
"""
PLACEHOLDER = r"""(?x)
    [$%{<\[(\#@!|>*:/\\].* | .*(?:\$\{|\{\{|\#\{|%s|\{\w*\}).* | \W+ | x+
    | true|false|null|none|nil|yes|no|str|string|text|required|optional|hidden|write|read|inherit
    | [a-z_.\ -]*(?:password|passwd|secret|token|key)[a-z_.\ :=-]*
"""
RANDOM = r"(?=.*\d)(?=.*[a-z])(?!.*(?:\$\{|\{\{|\#\{|\{\w*\}))[^\s$%{<(]\S{7,}"
FIRST_ARGUMENT = r"\w\( ?[\"'][\w.-]+\Z"
# In `get "/reset_password" => "login#reset"`, the name is a URL path and the value its handler.
ROUTE = r"\b(?:get|post|put|patch|delete|match)[ (][\"'][\w/:*().-]*\Z"
ROUTE_HANDLER = r"[\w/]+#\w+"
SETTING_NAME = r"[\s-]*[\w.-]*"
REST_OF_SETTING = r"(?:(?! #).){0,2000}"
# `Server=db;Password=…` and `host=db password=…`
CONNECTION_STRING = r"(?:[;?&] ?|\w=[^\s,()]+ )\w+\Z"


def named_value(trigger: str, lowered: str, start: int, form: str) -> Iterator[Range]:
    """Yield the place of the value, if the name at `start` is assigned a secret."""
    name = compiled(NAMES[trigger]).match(lowered, start)
    match = name and compiled(VALUE).match(lowered, name.end())
    if not match or not _is_secret(match, form, trigger in PASSWORDS):
        return
    start, end = match.span("quoted" if match["quoted"] else "bare")
    is_setting = form == "config" and match["bare"] and not match["tag"]
    if is_setting and compiled(SETTING_NAME).fullmatch(_line_before(match)):
        rest = compiled(REST_OF_SETTING).match(lowered, end)  # it may hold spaces
        end = rest.end() if rest else end
    yield start, end


def _line_before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 100) : match.start()].rpartition("\n")[2]


def _is_secret(match: re.Match[str], form: str, is_password: bool) -> bool:
    """Judge a match of `VALUE` by how it is assigned, and by how much it looks like a secret."""
    value = match["quoted"] or match["bare"]
    is_random = compiled(RANDOM).fullmatch(value) is not None
    if match["comma"]:  # define('DB_PASSWORD', '…'), but not a list of field names
        is_argument = compiled(FIRST_ARGUMENT).search(_line_before(match)) is not None
        return is_argument and is_random and bool(match["quoted"]) and "password" not in value
    if match["space"]:  # WITH PASSWORD '…', and a Dockerfile's ENV
        return is_random and (match["quote"] == "'" or form == "config")
    if not is_random and compiled(PLACEHOLDER).fullmatch(value):
        return False
    if compiled(ROUTE_HANDLER).fullmatch(value) and compiled(ROUTE).search(_line_before(match)):
        return False
    if match["tag"]:
        return form == "config" and match.string.startswith("</", match.end())
    if form == "config":
        return is_password or len(value) >= 8
    if match["bare"] and form == "prose":
        return is_random
    if match["bare"]:
        is_tight = match[0] == f"={value}" and "(" not in value
        return is_tight and compiled(CONNECTION_STRING).search(_line_before(match)) is not None
    if is_password:
        return len(value) >= 4 and (" " not in value or any(map(str.isdigit, value)))
    return is_random or (len(value) >= 20 and " " not in value)
