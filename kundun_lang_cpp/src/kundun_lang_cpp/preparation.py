"""Make C and C++ source fit its grammar, without moving a byte."""

import re

from kundun_lang_cpp.macros import hide_macros
from kundun_treesitter import Preprocessed, code_reader

code_of = code_reader(
    rb"//(?:[^\\\n]++|\\\n?)*+|/\*.*?(?:\*/|\Z)"
    rb'|R"(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)'
    rb'|"(?:[^"\\\n]++|\\.)*+"?'
    rb"|'(?<![0-9a-fA-F]')(?:[^'\\\n]|\\.){1,10}'"  # but not the separator in 1'000
)
# Valid C++ that the grammar stumbles over. Each group is overwritten, and padded with spaces.
REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rb"=\s*+(\{\s*+\})(?=\s*+[,)])", b"0"),
        (rb"(extern)\s++template\b", b""),
        (rb"->\s*+(decltype\s*+\((?:[^;{}]|\{\}){1,600}\))(?=\s*+[;{])", b"auto"),
        (rb"->(operator\s*+(?:\[\]|\(\)))", b"operator_"),
        (rb"\((\w++::)\*", b""),
        (rb"->(\*)", b""),
        (rb"(signals[ \t]*+:)\s", b""),
        (rb"(Q_SIGNALS[ \t]*+:)\s", b""),
        (rb" (slots|Q_SLOTS)[ \t]*+:\s", b""),
        (rb"(emit) ++[a-z]\w*+[(.-]", b""),
    )
]
WORD_END = re.compile(rb"\w\w")


def prepare(path: str, source: bytes) -> bytes:
    file = Preprocessed(source, code_of(source))
    if not path.endswith(".c"):
        _rewrite(file)
    hide_macros(file)
    return bytes(file.source)


def _rewrite(file: Preprocessed) -> None:
    for pattern, replacement in REWRITES:
        for match in pattern.finditer(bytes(file.code)):
            start, end = match.span(1)
            if not WORD_END.match(file.code, start - 1):
                file.erase(start, end)
                written = slice(start, start + len(replacement))
                if b"\n" not in file.source[written]:
                    file.source[written] = file.code[written] = replacement
