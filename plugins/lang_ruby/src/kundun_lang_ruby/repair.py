"""Empty a half-typed method. A missing `end` would make it swallow the rest of the file."""

import re

import tree_sitter_ruby
from tree_sitter import Language, Parser, Tree

LANGUAGE = Language(tree_sitter_ruby.language())
# By indentation: the heading, what lies deeper or continues it, and the `end` if there is one.
METHOD = re.compile(
    rb"""^(?P<indent>[ \t]*+)(?:(?:private|protected|public)[ ])?def[ ].*+
         (?P<body>(?:\n(?:(?P=indent)(?:[ \t)]|rescue\b|ensure\b|else\b).*+|[ \t]*+$))*+)
         (?P<end>\n(?P=indent)end\b)?""",
    re.MULTILINE | re.VERBOSE,
)


def without_broken_bodies(source: bytes, tree: Tree) -> bytes | None:
    """A source of the same length and lines, or None where no method is at fault."""
    if not tree.root_node.has_error:
        return None
    parser = Parser(LANGUAGE)

    def emptied(method: re.Match[bytes]) -> bytes:
        if not parser.parse(method[0]).root_node.has_error:
            return method[0]
        heading = source[method.start() : method.start("body")]
        body = re.sub(rb"[^\n]", b" ", method["body"])
        return heading + (
            body + method["end"] if method["end"] else body.replace(b"   ", b"end", 1)
        )

    repaired = METHOD.sub(emptied, source)
    return repaired if repaired != source else None
