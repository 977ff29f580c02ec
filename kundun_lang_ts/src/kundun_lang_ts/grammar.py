"""The two grammars that read this family.

TSX reads JavaScript too. It cannot read `<T>value`, so plain TypeScript has one of its own.
"""

import re

import tree_sitter_typescript
from tree_sitter import Language, Node

from kundun_lang_ts.components import COMPONENT_ENDINGS, astro_scripts, is_typescript, keep_scripts
from kundun_lang_ts.definitions import finish, refine
from kundun_lang_ts.imports import read_imports
from kundun_lang_ts.places import receiver_of_keys
from kundun_lang_ts.values import SHAPES, TYPES
from kundun_treesitter import ByPath, Embedded, Grammar, query_beside, without_unfinished_lines

JAVASCRIPT_ENDINGS = (".js", ".jsx", ".mjs", ".cjs")
# The grammar knows neither `<in T, out U>` nor `export type *`.
VARIANCE = re.compile(rb"([<,\n])([ \t]*+(?:in out|in|out))(?= [A-Z]\w*+(?:[,>\n]| extends | =))")
# Nor all forms of `using`, which binds a name as `const` does.
USING = re.compile(rb"(?<=\()(?:await )?using(?= \w+ of )|\b(?:await )?using(?= \w+(?: =|: ))")
# Without semicolons, the grammar takes a member named `in` for the operator.
MEMBER_NAMED_IN = re.compile(rb"\n(?<=[^,;{]\n)([ \t]*+)i(?=n\??:)")


def prepare(path: str, source: bytes) -> bytes:
    source = keep_scripts(path, source)
    if b"using " in source:
        source = USING.sub(lambda found: b"const".rjust(len(found[0])), source)
    source = MEMBER_NAMED_IN.sub(rb"\n\1_", source)
    source = VARIANCE.sub(lambda found: found[1] + b" " * len(found[2]), source)
    return source.replace(b"export type *", b"export      *")


def respell(node: Node) -> str | None:
    """Leave semicolons out of fingerprints, since they are a matter of style."""
    return "" if node.type == ";" else None


def _grammar(language: object, *queries: str) -> Grammar:
    return Grammar(
        language=Language(language),
        query=query_beside(__file__, "definitions.scm", "references.scm", *queries, "names.scm"),
        calls=query_beside(__file__, "calls.scm"),
        shapes=SHAPES,
        places=receiver_of_keys,
        assigning_defines=lambda path: path.lower().endswith(JAVASCRIPT_ENDINGS),
        types=TYPES,
        imports=read_imports,
        prepare=prepare,
        refine=refine,
        finish=finish,
        repair=without_unfinished_lines,
        respell=respell,
    )


TYPESCRIPT = _grammar(tree_sitter_typescript.language_typescript())
TSX = _grammar(tree_sitter_typescript.language_tsx(), "jsx.scm")


def _choose(path: str, text: str) -> Grammar:
    name = path.lower()
    if name.endswith(COMPONENT_ENDINGS):
        return TYPESCRIPT if is_typescript(text.encode()) else TSX
    return TYPESCRIPT if name.endswith((".ts", ".mts", ".cts")) else TSX


GRAMMAR = ByPath(_choose)
ASTRO = Embedded(TYPESCRIPT, astro_scripts)
