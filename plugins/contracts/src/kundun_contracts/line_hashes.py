"""The `primaryLocationLineHash` by which GitHub code scanning follows an alert across commits.

GitHub's upload action computes it for a result that lacks one, and warns of one that differs, so
this gives the same value: a polynomial hash of the 100 characters from a line's start, without
spaces and tabs, and the number of lines so far that have this hash.
"""

from array import array
from collections import Counter
from functools import reduce

WINDOW = 100
BASE = 37
END_OF_FILE = "\uffff"


def line_hashes(raw: bytes, last_line: int) -> list[str]:
    """Return the hash of each line of a file up to `last_line`."""
    text = raw.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace(" ", "").replace("\t", "") + END_OF_FILE + "\0" * WINDOW
    hashes, seen, start = [], Counter[int](), 0
    for line in text.split("\n")[:last_line]:
        units = array("H", text[start : start + WINDOW].encode("utf-16-le"))[:WINDOW]
        value = reduce(lambda total, unit: (total * BASE + unit) % 2**64, units)
        seen[value] += 1
        hashes.append(f"{value:x}:{seen[value]}")
        start += len(line) + 1
    return hashes
