"""Compare a call's arguments with a function's parameters, from their text in any language."""

import re
from typing import NamedTuple

from kundun.api import Symbol

TOKEN = re.compile(
    r'""".*?"""|"(?:[^"\\\n]|\\.)*+"|(?<![\w&<])\'(?:[^\'\\\n]|\\.)*+\'|`[^`]*+`'
    r"|(?P<comment>/\*.*?\*/|(?<!\S)(?://|#) [^\n]*)|[=-]>|[][(){}<>,]",
    re.DOTALL,
)
RECEIVER = re.compile(r"(?:&\s*(?:'\w+ )?)?(?:mut )?(?:self|cls)\b|this[ :]|void$")
REST = re.compile(r"\*\w|(?:.*[\s&\w>])?\.\.\.|params ")
DEFAULT = re.compile(r"(?<![=!<>])=(?![=>])|^\w+\?")
KEYWORD_ARGUMENT = re.compile(r"(\w+)\s*(?:=(?![=>])|:(?!:))|:(\w+)\s*=>")
SPREAD = re.compile(r"\*|\.\.\.|.*\.\.\.$", re.DOTALL)
BARE_ARGUMENTS = r"""(?![\w(=:])( [\w:@"'][^;]*?)?(?= (?:if|unless|do)\b| #| -?%>|$)"""
MAX_CHARACTERS = 5_000


class Parameter(NamedTuple):
    """`name` is what a keyword argument calls it, and `text` how messages show it."""

    name: str
    text: str
    is_required: bool
    is_positional: bool


class Signature(NamedTuple):
    parameters: list[Parameter]
    takes_more: bool
    takes_any_keyword: bool


class Arguments(NamedTuple):
    positional: int
    keywords: list[str]


def _items(text: str, *, has_generics: bool) -> list[str] | None:
    """Split what follows an opening bracket at its commas. None if it is never closed."""
    items, start, depth, kept = [], 0, 0, ""
    for token in TOKEN.finditer(text, 0, MAX_CHARACTERS):
        mark = token[0] if has_generics or token[0] not in "<>" else ""
        if token["comment"]:
            kept, start = kept + text[start : token.start()], token.end()
        elif mark in ("(", "[", "{", "<"):
            depth += 1
        elif mark in (")", "]", "}", ">") and depth:
            depth -= 1
        elif mark in (",", ")") and not depth:
            items.append((kept + text[start : token.start()]).strip())
            kept, start = "", token.end()
            if mark == ")":
                return list(filter(None, items))
    return None


def _list_after(name: str, text: str, first_line: str, *, has_generics: bool) -> list[list[str]]:
    """Return the list in brackets after each occurrence of a name in a text's first line."""
    between = (
        r"(?:\s*=\s*(?:async\s*)?(?:function\s*)?|\s*:\s*(?:async\s*)?(?:function\s*)?)?"
        if has_generics
        else ""
    )
    pattern = rf"(?<!\w){re.escape(name)}{between}(?:<[^()]*>|\[[^()]*\])?\s*\("
    found = (
        _items(text[m.end() :], has_generics=has_generics) for m in re.finditer(pattern, first_line)
    )
    return [items for items in found if items is not None]


def signature_of(function: Symbol, text: str, *, colon_keywords: bool) -> Signature | None:
    """Return the parameters of a function, given its text from the line of its name."""
    name, first_line = function.name, text.partition("\n")[0]
    lists = _list_after(name, text, first_line, has_generics=True)
    if not lists and colon_keywords:  # such a language needs no brackets
        bare = first_line.partition(name)[2].partition(";")[0]
        lists = _list_after(name, f"{name}({bare})", f"{name}(", has_generics=True)
    if not lists:
        return None
    parameters: list[Parameter] = []
    takes_more = takes_any_keyword = keywords_only = False
    for position, item in enumerate(lists[0]):
        if item.startswith("**"):
            takes_any_keyword = True
        elif item == "*" or REST.match(item):
            takes_more, keywords_only = item != "*" or colon_keywords, True
        elif keyword := colon_keywords and re.fullmatch(r"(\w+):(.*)", item, re.DOTALL):
            parameters.append(Parameter(keyword[1], keyword[1], not keyword[2].strip(), False))
        elif (
            item != "/"
            and not (position == 0 and RECEIVER.match(item))
            and not (colon_keywords and item[0] == "&")
        ):
            declared = re.split(r"=|(?<!:):(?!:)", item)[0]
            own_name = "".join(re.findall(r"\w+", declared)[-1:])
            is_required = not DEFAULT.search(item)
            parameters.append(Parameter(own_name, declared.strip(), is_required, not keywords_only))
    return Signature(_with_declared_names(function, parameters), takes_more, takes_any_keyword)


def _with_declared_names(function: Symbol, parameters: list[Parameter]) -> list[Parameter]:
    """Prefer the names that the pack recorded: Swift's calls use a label, not the last word."""
    names = [
        declared.name
        for declared in function.parameters or ()
        if not declared.is_rest and declared.name not in ("this", "self")
    ]
    if len(names) != len(parameters):
        return parameters
    return [
        parameter._replace(name=name or parameter.name)
        for parameter, name in zip(parameters, names, strict=True)
    ]


def calls_of(name: str, text: str, *, bare: bool) -> list[Arguments]:
    """Return the arguments of each call by a name in a text's first line, unless they are spread.

    With `bare`, a call needs no brackets, and its arguments then end with the line.
    """
    first_line, found = text.partition("\n")[0], []
    without_brackets = rf"(?<![\w:]){re.escape(name)}{BARE_ARGUMENTS}"
    if (
        bare
        and not first_line.rstrip().endswith(",")
        and (call := re.search(without_brackets, first_line))
    ):
        text = first_line = f"{name}({call[1] or ''})"
    for items in _list_after(name, text, first_line, has_generics=False):
        keywords = [match[1] or match[2] for match in map(KEYWORD_ARGUMENT.match, items) if match]
        if not any(map(SPREAD.match, items)):
            blocks = sum(item.startswith("&:") for item in items)
            found.append(Arguments(len(items) - len(keywords) - blocks, keywords))
    return found


def misfit(signature: Signature, call: Arguments, *, colon_keywords: bool) -> str | None:
    """Return why a call does not fit a signature, or None if it does."""
    parameters = signature.parameters
    positional = [parameter for parameter in parameters if parameter.is_positional]
    count, keywords = call
    if colon_keywords and keywords and positional == parameters and not signature.takes_any_keyword:
        count, keywords = count + 1, []  # they arrive as one hash
    if count > len(positional) and not signature.takes_more:
        return f"It passes {count} arguments by position, and at most {len(positional)} are taken."
    names = {parameter.name for parameter in parameters}
    if not signature.takes_any_keyword and (
        unknown := [key for key in keywords if key not in names]
    ):
        return f"There is no parameter `{unknown[0]}`."
    for parameter in parameters[min(count, len(positional)) :]:
        if parameter.is_required and parameter.name not in keywords:
            return f"It passes nothing for `{parameter.text}`."
    return None
