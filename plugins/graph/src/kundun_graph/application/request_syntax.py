"""Find the HTTP requests and links in a text. They look much the same in every language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kundun.api import ReferenceKind
from kundun_graph.application.names import matches_by_line
from kundun_graph.application.paths import HOLE

VERBS = "get|post|put|patch|delete|head|options"
# `client.post(`, `postJson(`, `request("POST", `, `(http.MethodPost, ` and Ruby's `post "`.
VERB_CALL = (
    rf"(?i:\b(?P<verb>{VERBS})(?:json|async|(?:as|from)jsonasync|for(?:entity|object)|mapping)?"
    rf"""(?:<[\w\[\]<>, ]{{1,60}}>)?(?:\(\s*(?:\w+\s*=\s*)?| (?=["'a-z@]))"""
    rf"""|(?:["']|Method\.?)(?P<named_verb>{VERBS})["']?,\s*)"""
)
LINK = (
    r"""\b(?P<link>fetch|axios|ajax|visit|goto|redirect\w*|url|routePath)(?:\(\s*|:\s*| (?=["']))"""
)
ATTRIBUTE = r"""(?<![\w-])(?P<attribute>href|(?:form)?action|(?:data|hx)-[\w-]+)=(?=["'{])"""
ASSIGNMENT = r"""(?<!\w)(?P<variable>\w++)\s*:?=\s*(?=[f$@]?["'`](?:/|http|\$?\{))"""
ANY_PATH = r"""(?=f?["'`](?:/|http://))"""
STRING = (
    r"""[f$@r]?(?P<quote>["'`])"""
    r"(?P<text>(?:\{\{[^{}\n]*\}\}|\{[^{}\n]*\}|(?!(?P=quote))[^\n]){0,300}+)(?P=quote)"
)
OPERAND = r"(?P<operand>[$@]?\w++(?:(?:->|::|\.(?=\w))\w++|\([^()\n]*\)|\[[^]\n]*\])*+)"
TERM = re.compile(rf"\{{?(?:{STRING}|{OPERAND})(?P<more>\s*(?:\+|\.(?!\w))\s*)?")
URL_METHOD = re.compile(
    r"""(?i)(\w*?)\W*(?:get)?(?:url|uri|path)\(\s*(?:["']([^"']*)["'])?\s*\)$"""
)
INTERPOLATION = re.compile(
    r"\{\{.*?\}\}|\{%.*?%\}|<[%?].*?[%?]>|[$#]?\{[^{}]*\}|\$\w+(?:->\w+)*|%(?:\(\w+\))?[sdv]"
)
ORIGIN = re.compile(r"^https?://(?:localhost|127\.0\.0\.1|test(?:server)?|example\.\w+)(?::[^/]*)?")
STATED_METHOD = re.compile(rf"""(?i)\b(?:method|type)["']?\s*[:=]\s*["']({VERBS})\b""")
MAX_TERMS = 8
OPTIONS_CHARACTERS = 200


class Request(NamedTuple):
    """A path that is requested or linked to.

    method:    empty where the text does not tell.
    base:      the name of what stands before the path, such as `API_URL`. None if nothing does.
    is_stated: false for a mere string that looks like a path.
    """

    line: int
    method: str
    path: str
    base: str | None
    is_stated: bool

    @property
    def kind(self) -> ReferenceKind:
        return "call" if self.is_stated else "use"


def method_before(text: str) -> str:
    """Return the method of the last request that begins in a text, if there is one."""
    calls = list(re.finditer(VERB_CALL, text + "x"))
    return (calls[-1]["verb"] or calls[-1]["named_verb"]).upper() if calls else ""


def requests_in(text: str, is_test: bool) -> Iterator[Request]:
    """Yield a text's requests. In a test, every string that looks like a path counts."""
    starts = "|".join((VERB_CALL, LINK, ATTRIBUTE, ASSIGNMENT, *([ANY_PATH] if is_test else [])))
    variables: dict[str, str] = {}
    read_until = 0
    for match, line, _ in matches_by_line(starts, text):
        if match.end() < read_until:
            continue
        value, end = _expression(text, match.end(), variables)
        if match["variable"]:
            variables[match["variable"]] = value
        verb = match["verb"] or match["named_verb"] or ""
        is_stated = bool(verb or match["link"] or match["attribute"])
        if (is_stated or is_test) and (found := _path(value, is_relative=is_test and bool(verb))):
            read_until = end
            method = verb or _implied_method(match, text[end : end + OPTIONS_CHARACTERS])
            line += match[0].count("\n")
            yield Request(line, method.upper(), *found, is_stated)


def _implied_method(match: re.Match[str], following: str) -> str:
    if match["attribute"]:
        stated = re.fullmatch(rf"hx-({VERBS})", match["attribute"])
        return stated[1] if stated else "GET" if match["attribute"] == "href" else ""
    if match["link"] and (stated := STATED_METHOD.search(following.partition(");")[0])):
        return stated[1]
    is_plain = match["link"] not in (None, "url", "routePath") and not following.startswith(",")
    return "GET" if is_plain else ""


def _expression(text: str, position: int, variables: dict[str, str]) -> tuple[str, int]:
    """Return the strings and operands that are joined at a position, and where they end.

    An operand gives the path that its variable holds, or else `{name}`.
    """
    value = ""
    for _ in range(MAX_TERMS):
        if not (term := TERM.match(text, position)):
            break
        if term["quote"]:
            value += INTERPOLATION.sub(lambda part: _operand(part[0], variables), term["text"])
        else:
            value += _operand(term["operand"], variables)
        position = term.end()
        if not term["more"]:
            break
    return value[:300], position


def _operand(text: str, variables: dict[str, str]) -> str:
    if call := URL_METHOD.search(text.strip("${} ")):  # `url("/a")`, or `$page->getUrl("/edit")`
        rest = INTERPOLATION.sub("{}", call[2] or "").lstrip("/")
        return f"{{{call[1]}}}/{rest}" if call[1] else f"/{rest}" if call[2] else "{}"
    name = "".join(re.findall(r"\w+", text)[-1:]) if text[0] != "%" else ""
    return variables.get(name, f"{{{name}}}")


def _path(value: str, is_relative: bool) -> tuple[str, str | None] | None:
    """Split a URL into its path, with holes, and the name of its base. None if it is no path."""
    value = re.split("[?#]", ORIGIN.sub("", value))[0]
    base = re.match(r"\{(\w*)\}(?=/)", value)
    path = re.sub(r"\{\w*\}", HOLE, value[base.end() :] if base else value)
    if is_relative and re.match(r"[a-z][\w-]*/", path):
        path = f"/{path}"
    if not re.fullmatch(r"/(?!/)\S*", path):
        return None
    return path.rstrip("/"), base[1] if base else None
