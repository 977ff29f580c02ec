"""The rule, alike in every language, against debugging calls that were left behind."""

import re
from collections.abc import Iterator
from functools import partial

from kundun.api import Document, Place, Rule
from kundun_treesitter.embedded import Lines
from kundun_treesitter.grammar import ByPath, Grammar

NOT_CODE = re.compile("comment|string|heredoc|nowdoc|regex|jsx_text")


def debug_call_rule(
    prefix: str,
    languages: tuple[str, ...],
    grammar: Grammar | ByPath,
    pattern: str,
    *,
    flags: tuple[str | tuple[str, str], ...],
    allows: tuple[str | tuple[str, str], ...],
) -> Rule:
    """Return the rule `PREFIX/debug-call`, which flags a pattern outside comments and strings."""
    return Rule(
        code=f"{prefix}/debug-call",
        languages=languages,
        severity="warning",
        message="This looks like a debugging call that was left behind. Consider removing it.",
        reason="It stops the program, or shows its internals to whoever runs it.",
        fix="Remove it, or use a logger.",
        find=partial(_find, grammar, pattern),
        flags=flags,
        allows=allows,
    )


def _find(grammar: Grammar | ByPath, pattern: str, document: Document) -> Iterator[Place]:
    text, lines = document.text, Lines(document.text)
    position = byte = 0
    for match in re.finditer(pattern, text, re.MULTILINE):
        byte += len(text[position : match.start()].encode())
        position = match.start()
        node = grammar.tree(document.path, text).root_node.descendant_for_byte_range(byte, byte + 1)
        if node and not NOT_CODE.search(node.type):
            yield Place(lines.at(position), position - text.rfind("\n", 0, position))
