"""How much a piece of code decides, told from its text alone."""

from ahocorasick_rs import BytesAhoCorasick

BRANCHES = BytesAhoCorasick([b"if ", b"if(", b"for ", b"while ", b"case ", b"catch", b"except"])


def count_branches(code: str) -> int:
    return len(BRANCHES.find_matches_as_indexes(code.encode()))
