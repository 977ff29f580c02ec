"""Telling the names of code from the words around them."""

import re

CODE_SPELLING = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_[^\W_]|\w\w\.[A-Za-z]|::|->")


def looks_like_code(word: str) -> bool:
    """Return whether a word is spelt as `aName`, `a_name`, `Class.member` or a file is.

    `e.g.`, `and/or` and `3.11` are not.
    """
    return CODE_SPELLING.search(word) is not None
