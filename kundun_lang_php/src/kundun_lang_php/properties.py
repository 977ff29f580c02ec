"""The properties that `__get` provides: a class's `@property` tags, and Eloquent's relations."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Tree

from kundun.api import Facts
from kundun_lang_php.values import TYPES, doc_block_before
from kundun_treesitter import INSTANCE, MANY, SELF, follow

PROPERTY_TAG = re.compile(r"@property(?:-read)?[ \t]+((?:<[^\n]*>|\S)+)[ \t]+\$(\w+)")
RELATION = re.compile(r"belongsTo(?:Many)?|has(?:One|Many)(?:Through)?|morph(?:One|Many|ToMany)")


def magic_properties(facts: Facts, tree: Tree) -> Iterator[tuple[str, str]]:
    """Yield each such property as `Class.name`, with an expression for what it holds."""
    classes = [symbol for symbol in facts.symbols if symbol.kind in ("class", "trait")]
    source = (tree.root_node.text or b"") if classes else b""
    for symbol in classes:
        block = doc_block_before(source, symbol.start_byte - tree.root_node.start_byte)
        for stated, name in PROPERTY_TAG.findall(block):
            if held := TYPES.value(stated):
                yield f"{symbol.qualified_name}.{name}", held
    for call, model in pairwise(facts.references):  # `$this->belongsTo(Book::class)`
        is_relation = call.receiver == SELF and call.owner >= 0 and RELATION.fullmatch(call.name)
        if is_relation and model.name[0].isupper():
            record = follow(f"{model.receiver}.{model.name}".lstrip("."), INSTANCE)
            held = follow(record, MANY) if "Many" in call.name else record
            yield facts.symbols[call.owner].qualified_name, held
