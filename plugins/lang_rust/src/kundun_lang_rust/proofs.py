"""What is sure to fail in Rust."""

import re

from kundun.api import File, Index, Proofs, Symbol

# What the prelude's traits, the usual derives, and pointers and options around a value give.
OF_ALL_TYPES = re.compile(
    r"(?:to|into|try|as|from|clone|borrow|unwrap|is|map|ok|and|or|get|partial|type)(?:_\w+)?"
    r"|default|eq|ne|cmp|[lg][te]|min|max|clamp|hash|fmt|drop|deref\w*|expect|await|lock|read"
    r"|write|iter\w*|take|\d+|err|filter|flatten|replace|set|cloned|copied|upgrade|downgrade"
)
PLAIN_DERIVES = "Debug|Clone|Copy|Default|PartialEq|Eq|PartialOrd|Ord|Hash"


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    is_open = member.kind == "method" and not member.has_body
    return holder.kind == "trait" and is_open and "#[cfg" not in source


def has_anyway(index: Index, file: File, name: str) -> bool:
    """A library's trait may give methods to every type, once it is in scope."""
    return bool(OF_ALL_TYPES.fullmatch(name)) or any(
        taken.member == "*"
        or taken.module.partition("::")[0] not in ("crate", "self", "super", "std")
        for taken in index.facts(file).imports
    )


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=lambda symbol: symbol.kind not in ("struct", "enum", "union"),
    has_anyway=has_anyway,
    is_compiled=True,
    checks_calls=True,
    rewrites=rf"#\[(?!derive\((?:(?:{PLAIN_DERIVES}),?\s*)+\)|inline|must_use|allow|doc|repr)",
    makes_names=r"(?m)^ {0,4}[\w:]+! ?[({]|#\[derive\([^)]*Builder",
    patches=r"(?m)^[\w:]+! ?[({\[][^;]*?\bNAME\b",
)
