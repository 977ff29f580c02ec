"""Split SQL text into tokens, in any dialect and even when it is half-typed.

Library tokenizers need the dialect named, refuse a half-typed string, and hand over a routine's
body as one string, so this is a pattern of our own.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

BATCH_END = "<batch>"  # `GO`, or the delimiter that a MySQL script chose
BODY_START = "<body>"  # the dollar quotes around a PostgreSQL routine
BODY_END = "</body>"

MYSQL_SIGNS = re.compile(
    r"^[ \t]*DELIMITER\s|\bENGINE\s*=|\bAUTO_INCREMENT\b|\b(?:TABLE|INTO|FROM|EXISTS)\s+`|/\*!\d",
    re.IGNORECASE | re.MULTILINE,
)
COMMENT_EDGE = re.compile(r"/\*|\*/")
BEFORE_BODY = re.compile(r"\b(?:AS|DO(?:\s+LANGUAGE\s+\w+)?)(?:\s|--.*+)*+\Z", re.IGNORECASE)
FOREIGN_LANGUAGE = re.compile(r"\bLANGUAGE\s+['\"]?(?!sql\b|plpgsql\b)\w", re.IGNORECASE)
CLAUSE_REACH = 300  # characters beside a body in which its `LANGUAGE` is looked for
MAX_BODY_DEPTH = 8


class Token(NamedTuple):
    """A token. `key` is what the grammar sees: a word in capitals or a mark, and empty for data.

    kind: `word`, `quoted` (a name), `variable`, `string`, `number`, `mark`, `comment`, or
          `include`, whose text is the path that a client command reads.
    """

    kind: str
    key: str
    text: str
    start: int
    end: int
    line: int


def tokenize(text: str) -> list[Token]:
    tokens = list(_Lexer(text, strings_span_lines=True).scan(0, len(text)))
    if any(token.key == "'" for token in tokens):
        # A quote left open would turn the rest of the file inside out.
        tokens = list(_Lexer(text, strings_span_lines=False).scan(0, len(text)))
    return tokens


@lru_cache(maxsize=32)
def _pattern(mysql: bool, strings_span_lines: bool, delimiter: str) -> re.Pattern[str]:
    stop = "" if strings_span_lines else r"\n"
    escaped = rf"'(?:[^'\\{stop}]++|\\[\s\S]|'')*+'"
    plain = rf"'(?:[^'\\{stop}]++|\\'(?=[a-z])|\\|'')*+'"
    parts = {
        "delimiter": r"^[ \t]*+DELIMITER[ \t]+(?P<chosen>\S{1,8})[ \t]*$",
        "batch": r"^[ \t]*+(?:GO(?:[ \t]+\d+)?;?|/)(?=[ \t]*(?:--|$))"
        + (f"|{re.escape(delimiter)}" if delimiter != ";" else ""),
        "include": r"^[ \t]*+(?:\\i(?:r|nclude\w*)?|\\\.|SOURCE|:r|\.read)[ \t]+"
        r"['\"]?(?P<path>[^\s;'\"]++(?<=\.sql))['\"]?;?",
        "skipped": r"^\\.*|/\*!\d*|\*/",
        "rows": r"FROM[ \t]+STDIN\b[^;\n]{0,200}+;",
        "comment": r"--.*|" + ("#.*" if mysql else r"#++(?=\s).*"),
        "block": r"/\*",
        "dollar": "(?!)" if mysql else r"\$(?:[^\W\d]\w*+)?\$",
        "string": rf"E{escaped}|[NXB]?{escaped if mysql else plain}",
        "quoted": r'"(?:[^"\n]|"")*+"|`[^`\n]*+`|(?<![\w)\]])\[[^\d\[\]\n\'(][^\[\]\n\']*+\]',
        "variable": r"@@?\w++|\$\d++",
        "number": r"\d[\w.]*+",
        "word": r"#{0,2}\w++(?:\$\w++)*+",
        "mark": r"::|:=|\|\||\+=|[<>!]=|=>|\S",
    }
    alternatives = "|".join(f"(?P<{name}>{part})" for name, part in parts.items())
    return re.compile(alternatives, re.IGNORECASE | re.MULTILINE)


class _Lexer:
    def __init__(self, text: str, *, strings_span_lines: bool) -> None:
        self._text = text
        self._mysql = bool(MYSQL_SIGNS.search(text))
        self._strings_span_lines = strings_span_lines
        self._pattern = _pattern(self._mysql, strings_span_lines, ";")
        self._comments_nest = not self._mysql and text.count("/*") == text.count("*/")
        self._line, self._counted = 1, 0

    def scan(self, at: int, end: int, depth: int = 0) -> Iterator[Token]:
        while match := self._pattern.search(self._text, at, end):
            kind, (start, at) = match.lastgroup or "", match.span()
            if kind in ("word", "mark"):
                yield self._token(kind, match[0].upper(), start, at)
            elif kind == "block":
                at = self._comment_end(at, end)
                yield self._token("comment", "", start, at)
            elif kind == "dollar":
                closing = self._text.find(match[0], at, end)
                if closing >= 0:
                    yield from self._dollar_quoted(start, at, closing, depth)
                    at = closing + len(match[0])
            elif kind in ("batch", "delimiter"):
                if kind == "delimiter":
                    self._pattern = _pattern(True, self._strings_span_lines, match["chosen"])
                yield self._token("mark", BATCH_END, start, at)
            elif kind == "include":
                yield self._token(kind, ";", *match.span("path"))
            elif kind == "rows":
                yield self._token("mark", ";", at - 1, at)
                closing = self._text.find("\n\\.", at, end)
                at = end if closing < 0 else closing
            elif kind != "skipped":
                yield self._token(kind, "", start, at)

    def _token(self, kind: str, key: str, start: int, end: int) -> Token:
        self._line += self._text.count("\n", self._counted, start)
        self._counted = start
        return Token(kind, key, self._text[start:end], start, end, self._line)

    def _comment_end(self, at: int, end: int) -> int:
        depth = 1
        for edge in COMMENT_EDGE.finditer(self._text, at, end):
            if edge[0] == "*/":
                depth -= 1
            elif self._comments_nest:
                depth += 1
            if not depth:
                return edge.end()
        return end

    def _dollar_quoted(self, start: int, inside: int, closing: int, depth: int) -> Iterator[Token]:
        """Read a dollar-quoted text as the code of an SQL routine, or else as a string."""
        end = closing + inside - start
        before = self._text[max(start - CLAUSE_REACH, 0) : start].rpartition(";")[2]
        after = self._text[end : end + CLAUSE_REACH].partition(";")[0]
        is_code = BEFORE_BODY.search(before) and not FOREIGN_LANGUAGE.search(f"{before} {after}")
        if is_code and depth < MAX_BODY_DEPTH:
            yield self._token("mark", BODY_START, start, inside)
            yield from self.scan(inside, closing, depth + 1)
            yield self._token("mark", BODY_END, closing, end)
        else:
            yield self._token("string", "", start, end)
