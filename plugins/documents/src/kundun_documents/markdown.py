"""A document as paragraphs, list items and code blocks, with the names that each mentions."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kundun.api import name_parts
from kundun_contracts.prose import looks_like_code

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
FIELD = re.compile(r"^(\w+)[ \t]*:(.*(?:\n+[ \t#-].*)*)", re.MULTILINE)
# What `kundun install` wrote, and comments, which no reader of the page sees.
HIDDEN = re.compile(
    r"<!-- kundun:start -->.*?(?:<!-- kundun:end -->|\Z)|^[ \t]*<!--.*?(?:-->|\Z)",
    re.DOTALL | re.MULTILINE,
)
HEADING = re.compile(r"(#{1,6}|={1,6})[ \t]+(.*)")
UNDERLINE = re.compile(r"([-=~*_])\1{2,}")
FENCE = re.compile(r"```+(?=[^`]*$)|~~~+")
ITEM = re.compile(r"[-*+] |\d+[.)] |\|")
URL = re.compile(r"(?<!\w)\w+://\S+")
LINK = re.compile(r"\]\((?:mdc:)?|\[(?=[^\]]{0,200}\]\()")
WORD = re.compile(
    r"(?P<tick>`)?(?P<word>(?:[\w$@./\\#-]|::|(?<=-)>|(?<=/)\[[\w.]+\])+)(?P<next>[`(*{<\[]?)"
)
LONGEST_NAME = 200


class Mention(NamedTuple):
    """A word that is written as code. It may be a path, a definition's name, or `path::name`."""

    line: int
    text: str
    is_call: bool = False

    @property
    def path(self) -> str:
        return re.split(r"::|#", self.text)[0].replace("\\", "/")

    @property
    def file(self) -> str:
        """The path in `path::name`, or nothing."""
        return self.path if "::" in self.text and "." in self.path else ""

    @property
    def names(self) -> list[str]:
        """The parts of the qualified name that it would be."""
        name = self.text.partition("::")[2] if self.file else self.text
        parts = name_parts(name.lstrip("@#.\\"))
        return parts if all(re.fullmatch(r"[\w$]+", part) for part in parts) else []

    @property
    def is_distinctive(self) -> bool:
        """Whether it could not be an ordinary word, as `name` in backticks could."""
        return self.is_call or looks_like_code(self.text)


class Block:
    """Lines that belong together. `headings` are those above it, the outermost first."""

    def __init__(self, line: int, headings: tuple[str, ...], *, is_code: bool = False) -> None:
        self.line = line
        self.headings = headings
        self.heading = headings[-1] if headings else ""
        self.is_code = is_code
        self.lines: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join(self.lines) if self.is_code else " ".join(map(str.strip, self.lines))

    @cached_property
    def mentions(self) -> list[Mention]:
        numbered = enumerate(self.lines, self.line)
        found = (mention for number, line in numbered for mention in _mentions(number, line))
        return list(dict.fromkeys(found))


def _mentions(number: int, line: str) -> Iterator[Mention]:
    for match in WORD.finditer(LINK.sub(" ", URL.sub(" ", line))):
        word, following = match["word"].rstrip(".#-"), match["next"]
        word = word.removeprefix("@") if "." in word else word  # an import of a file
        if following in ("*", "{", "<", "[") and word.endswith(("/", "_")):
            continue  # the start of a pattern
        is_quoted = match["tick"] and following in ("`", "(")
        if 1 < len(word) <= LONGEST_NAME and (
            is_quoted or following == "(" or "/" in word or looks_like_code(word)
        ):
            yield Mention(number, word, following == "(")


class Markdown:
    """Also good enough for the paragraphs and headings of reStructuredText and AsciiDoc."""

    def __init__(self, text: str) -> None:
        front = FRONT_MATTER.match(text)
        fields = FIELD.findall(front[1]) if front else []
        self.front_matter: dict[str, str] = {key.lower(): value for key, value in fields}
        self.title = self.front_matter.get("title", "").strip(" '\"")
        body = _blank(front) + text[front.end() :] if front else text
        self._lines = HIDDEN.sub(_blank, body).split("\n")
        self.blocks: list[Block] = []
        self._headings: dict[int, str] = {}
        self._split()

    def _split(self) -> None:
        block, fence = None, ""
        for number, line in enumerate(self._lines, 1):
            text = line.strip()
            if fence and block:
                block.lines.append(line)
                if text.startswith(fence):
                    block, fence = None, ""
            elif (opening := FENCE.match(text)) and not _is_underline(text, block):
                block, fence = self._start(number, line, is_code=True), opening[0]
            elif heading := HEADING.fullmatch(text):
                block = None
                self._enter(number, len(heading[1]), heading[2])
            elif UNDERLINE.fullmatch(text) or not text:
                if text and block and len(block.lines) == 1 and not ITEM.match(block.text):
                    self._enter(block.line, 1 if text[0] == "=" else 2, self.blocks.pop().text)
                block = None
            elif block is None or ITEM.match(text):
                block = self._start(number, line)
            else:
                block.lines.append(line)

    def _start(self, number: int, line: str, *, is_code: bool = False) -> Block:
        self.blocks.append(Block(number, tuple(self._headings.values()), is_code=is_code))
        self.blocks[-1].lines.append(line)
        return self.blocks[-1]

    def _enter(self, number: int, level: int, heading: str) -> None:
        """Start a section. Its heading is a block too, since it may name code."""
        outer = {other: text for other, text in self._headings.items() if other < level}
        self._headings = outer | {level: heading}
        self.title = self.title or heading
        self._start(number, heading)


def _is_underline(text: str, above: Block | None) -> bool:
    """Whether tildes underline a title, as in reStructuredText, and so open no code block."""
    return bool(above and UNDERLINE.fullmatch(text) and len(text) >= len(above.text))


def _blank(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
