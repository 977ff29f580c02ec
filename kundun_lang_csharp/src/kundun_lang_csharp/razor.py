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
MEMBER = re.compile(r"[?!]?\.[A-Za-z_]\w*+")
ATTRIBUTE = re.compile(r'\s(?:@(on)[\w:]+|@bind[\w:-]*|@ref|(On)[A-Z]\w*)="(?!@)([^"]*+)"')
COMPONENT = re.compile(r"(?<!\w)<([A-Z][\w.]*+)")
MAX_STEPS = 20


def _without(text: str, blocks: list[tuple[re.Match[str], str]]) -> str:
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
        elif text[end : end + 1] in ("(", "[") and (
            closer := closing_bracket(text[end : end + 2000], 1)
        ):
            end += closer + 1
        else:
            break
    return text[match.start() + 1 : end]


def _markup_statements(markup: str) -> list[Region]:
    blocks = [block for block in bracketed(markup, STATEMENTS) if not re.search(r"</|/>", block[1])]
    regions = [Region(match.end(), code) for match, code in blocks]
    markup = _without(markup, blocks)
    headings = list(bracketed(markup, HEADING))
    for match, code in headings:
        # A loop's variable must stay in sight for the markup below it.
        loop = (
            re.fullmatch(r"(\S+ \w+) in (.*)", code, re.DOTALL) if match[1] == "foreach" else None
        )
        statement = f"{match[1]} ({code}) {{}}" if match[1] else f"_ = ({code});"
        regions.append(Region(match.end(), f"{loop[1]} = {loop[2]}[0];" if loop else statement))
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
