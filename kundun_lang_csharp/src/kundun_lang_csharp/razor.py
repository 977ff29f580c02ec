"""The C# in Razor components and views."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from kundun_lang_csharp.grammar import GRAMMAR
from kundun_treesitter import Embedded, Region, blank_text, bracketed, closing_bracket, is_whole

COMMENT = re.compile(r"@\*.*?(?:\*@|\Z)", re.DOTALL)
DIRECTIVE = re.compile(
    r"^[ \t]*@(using|namespace|inject|model|inherits|page|layout|attribute|implements|addTagHelper"
    r"|typeparam|rendermode)[ \t]++(?!\()(.*)",
    re.MULTILINE,
)
BLOCK = r"@(?:code|functions)\s*\{"
STATEMENTS = r"@\{"
HEADING = r"(?:@|\belse )(if|foreach|for|while|switch|using|lock|)[ \t]*\("
IMPLICIT = re.compile(
    r"(?<![\w@])@(?:await )?(?!(?:else|try|do|section|bind|ref|key|on\w+)\b)[A-Za-z_]\w*+"
)
LOOP = re.compile(r"(?P<variable>\S+ \w+) in (?P<items>.*)", re.DOTALL)
MEMBER = re.compile(r"[?!]?\.[A-Za-z_]\w*+")
ATTRIBUTE = re.compile(r'\s(?:@(on)[\w:]+|@bind[\w:-]*|@ref|(On)[A-Z]\w*)="(?!@)([^"]*+)"')
TAG = re.compile(r"</|/>")
COMPONENT = re.compile(r"(?<!\w)<([A-Z][\w.]*+)")
MAX_STEPS = 20
MAX_BRACKETED_CHARACTERS = 2_000


def _without(text: str, blocks: list[tuple[re.Match[str], str]]) -> str:
    """Return a text with some bracketed blocks blanked."""
    kept, position = [], 0
    for match, code in blocks:
        kept += [text[position : match.start()], blank_text(match[0] + code)]
        position = match.end() + len(code)
    return "".join(kept) + text[position:]


def _implicit_expression(text: str, match: re.Match[str]) -> str:
    """Return all of `@Model.Items[0].Total()`, given a match for its first name."""
    end = match.end()
    for _ in range(MAX_STEPS):
        if member := MEMBER.match(text, end):
            end = member.end()
        elif text.startswith(("(", "["), end) and (
            closer := closing_bracket(text[end : end + MAX_BRACKETED_CHARACTERS], 1)
        ):
            end += closer + 1
        else:
            break
    return text[match.start() + 1 : end]


def _heading_statement(keyword: str, code: str) -> str:
    """Return a statement for `@keyword (code)`. A loop's variable stays in scope after it."""
    if keyword == "foreach" and (loop := LOOP.fullmatch(code)):
        return f"{loop['variable']} = {loop['items']}[0];"
    return f"{keyword} ({code}) {{}}" if keyword else f"_ = ({code});"


def _markup_statements(markup: str) -> list[Region]:
    blocks = [
        (match, code) for match, code in bracketed(markup, STATEMENTS) if not TAG.search(code)
    ]
    regions = [Region(match.end(), code) for match, code in blocks]
    markup = _without(markup, blocks)
    headings = list(bracketed(markup, HEADING))
    regions += (Region(match.end(), _heading_statement(match[1], code)) for match, code in headings)
    markup = _without(markup, headings)
    for match in IMPLICIT.finditer(markup):
        regions.append(Region(match.start(), f"_ = {_implicit_expression(markup, match)};"))
    for match in ATTRIBUTE.finditer(markup):
        is_handler = (match[1] or match[2]) and match[3].isidentifier()
        if is_whole(match[3]):
            regions.append(Region(match.start(3), f"_ = {match[3]}{'()' if is_handler else ''};"))
    regions += (Region(match.start(), f"new {match[1]}();") for match in COMPONENT.finditer(markup))
    return sorted(regions)


def razor_regions(path: str, text: str) -> Iterator[Region]:
    """Yield a component as a partial class of the file's name, and a view as plain statements."""
    text = COMMENT.sub(lambda match: blank_text(match[0]), text)
    blocks = list(bracketed(text, BLOCK))
    markup = _without(text, blocks)
    directives = [
        (match[1], Region(match.start(2), match[2].rstrip("; ")))
        for match in DIRECTIVE.finditer(markup)
    ]
    for word in ("using", "namespace"):
        yield from (
            Region(start, f"{word} {code};") for key, (start, code) in directives if key == word
        )
    name = re.sub(r"\W", "_", PurePosixPath(path).stem)
    is_component = path.lower().endswith(".razor") and not name.startswith("_")
    if is_component:
        bases = [region.code for key, region in directives if key == "inherits"]
        yield Region(0, f"partial class {name}{''.join(f' : {base}' for base in bases[:1])} {{")
    for key, (start, code) in directives:
        if key in ("inject", "model"):
            yield Region(start, f"{code}{' Model' if key == 'model' else ''};")
    yield from (Region(match.end(), code) for match, code in blocks)
    yield Region(0, "void _() {")
    yield from _markup_statements(DIRECTIVE.sub(lambda match: blank_text(match[0]), markup))
    yield Region(len(text), "}}" if is_component else "}")


RAZOR = Embedded(GRAMMAR, razor_regions)
