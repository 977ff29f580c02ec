"""Blank half-typed code. A missing `end` would make it swallow the rest of the file."""

import re

import tree_sitter_ruby
from tree_sitter import Language, Parser, Tree

from kundun_treesitter import blank

LANGUAGE = Language(tree_sitter_ruby.language())
# By indentation: the heading, what lies deeper or continues it, and the `end` if there is one.
METHOD = re.compile(
    rb"""^(?P<indent>[ \t]*+)(?:(?:private|protected|public)[ ])?def[ ].*+
         (?P<body>(?:\n(?:(?P=indent)(?:[ \t)]|rescue\b|ensure\b|else\b).*+|[ \t]*+$))*+)
         (?P<end>\n(?P=indent)end\b)?""",
    re.MULTILINE | re.VERBOSE,
)
# A line that promises more, yet is followed by a definition that is no deeper.
UNFINISHED = re.compile(
    rb"""^(?P<indent>[ \t]*+)(?:[^\s#].*[,\[({=.]|(?:def|class|module)\b[^;=\n]*(?<!end))
         (?=\n++(?P=indent)(?:def|class|module)[ ])""",
    re.MULTILINE | re.VERBOSE,
)


def without_unfinished_code(source: bytes, tree: Tree) -> bytes | None:
    """Return a source of the same length and lines, or None where no fault was found."""
    if not tree.root_node.has_error:
        return None
    repaired = METHOD.sub(_emptied, UNFINISHED.sub(lambda line: blank(line[0]), source))
    return repaired if repaired != source else None


def _emptied(method: re.Match[bytes]) -> bytes:
    if not Parser(LANGUAGE).parse(method[0]).root_node.has_error:
        return method[0]
    heading, body = method.string[method.start() : method.start("body")], blank(method["body"])
    return heading + (body + method["end"] if method["end"] else body.replace(b"   ", b"end", 1))
