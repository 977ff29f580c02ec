"""The links and requests in text that no `Clients` reads: HTML, and the scripts in templates."""

import re
from collections.abc import Iterator

from kundun_contracts.clients import VERBS
from kundun_graph.application.names import matches_by_line
from kundun_graph.application.urls import Request, path_of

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
STATED_METHOD = re.compile(rf"""(?i)\b(?:method|type)["']?\s*[:=]\s*["']({VERBS})\b""")
MAX_TERMS = 8
OPTIONS_CHARACTERS = 200


def method_before(text: str) -> str:
    """Return the method of the last request that begins in a text, if there is one."""
    calls = list(re.finditer(VERB_CALL, text + "x"))
    return (calls[-1]["verb"] or calls[-1]["named_verb"]).upper() if calls else ""


def requests_in(text: str, is_test: bool, with_calls: bool) -> Iterator[Request]:
    """Yield the links in a text's attributes and, if asked for, the requests of its calls."""
    read_until = 0
    starts = "|".join((VERB_CALL, LINK, ATTRIBUTE)) if with_calls else ATTRIBUTE
    for match, line, _ in matches_by_line(starts, text):
        if match.end() < read_until:
            continue
        url, end = _expression(text, match.end())
        verb = (match["verb"] or match["named_verb"]) if with_calls else ""
        if found := path_of(url, is_relative=is_test and bool(verb)):
            read_until = end
            is_stated = with_calls or not is_test  # a test's code only quotes markup
            method = verb or _implied_method(match, text[end : end + OPTIONS_CHARACTERS])
            yield Request(line + match[0].count("\n"), method.upper(), *found, is_stated)


def _implied_method(match: re.Match[str], following: str) -> str:
    if match["attribute"]:
        if stated := re.fullmatch(rf"hx-({VERBS})", match["attribute"]):
            return stated[1]
        return "GET" if match["attribute"] == "href" else ""
    if match["link"] and (stated := STATED_METHOD.search(following.partition(");")[0])):
        return stated[1]
    is_plain = match["link"] not in (None, "url", "routePath") and not following.startswith(",")
    return "GET" if is_plain else ""


def _expression(text: str, position: int) -> tuple[str, int]:
    """Return the strings and operands that are joined at a position, and where they end."""
    value = ""
    for _ in range(MAX_TERMS):
        if not (term := TERM.match(text, position)):
            break
        if term["quote"]:
            value += INTERPOLATION.sub(lambda part: _operand(part[0]), term["text"])
        else:
            value += _operand(term["operand"])
        position = term.end()
        if not term["more"]:
            break
    return value[:300], position


def _operand(text: str) -> str:
    if call := URL_METHOD.search(text.strip("${} ")):  # `url("/a")`, or `$page->getUrl("/edit")`
        owner, given = call.groups("")
        rest = INTERPOLATION.sub("${}", given).lstrip("/")
        if owner:
            return f"${{{owner}}}/{rest}"
        return f"/{rest}" if given else "${}"
    name = "".join(re.findall(r"\w+", text)[-1:]) if text[0] != "%" else ""
    return f"${{{name}}}"
