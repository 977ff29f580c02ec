"""Which decision records are no longer in force."""

import posixpath
import re
from collections.abc import Iterator, Mapping

BY_LINE = re.IGNORECASE | re.MULTILINE
STATUS = re.compile(r"^[^\w\n]*status\b[\W_]*(\w[^\n]*)", BY_LINE)
RETIRED = re.compile(r"(?i)super[sc]eded|deprecated|rejected|obsolete|withdrawn|replaced")
NOT_ACCEPTED = re.compile(r"(?i)proposed|draft|rejected")
# A field's value is on its line, or else in the next line of a section or a list.
VALUE = r"(?:[:* \t]*\n\s*(?![\s#]|[a-z ]+:))?(.*)"
SUPERSEDED_BY = re.compile(rf"^[^\w\n]*super[sc]eded[ _-]by\b{VALUE}", BY_LINE)
SUPERSEDES = re.compile(rf"^[^\w\n]*super[sc]edes\b{VALUE}", BY_LINE)
NOTHING = re.compile(r"(?i)\W*(?:(?:n/?a|none|nothing|null|tbd)\W*)?")
LINKED_FILE = re.compile(r"\]\(([^)#\s]{1,500})")
NAME = r"(?:adr\W?)?\d[\w-]*"
LIST_OF_NAMES = re.compile(rf"(?i)\W*{NAME}(?:(?:[\s,]|and)+{NAME})*")
NUMBER = re.compile(r"(?i)(?:adr\W?)?(?!\d{4}-\d\d-\d\d)0*(\d+)")


def retired_records(texts: Mapping[str, str]) -> set[str]:
    """Return the paths of records that say so, or that an accepted one beside them supersedes."""
    superseded = {
        (posixpath.dirname(path), _identity(name))
        for path, text in texts.items()
        if not NOT_ACCEPTED.match(status_of(text))
        for value in SUPERSEDES.findall(text)
        for name in _records_named(value)
    }
    return {
        path
        for path, text in texts.items()
        if RETIRED.match(status_of(text))
        or not all(map(NOTHING.fullmatch, SUPERSEDED_BY.findall(text)))
        or (posixpath.dirname(path), _identity(path)) in superseded
    }


def status_of(text: str) -> str:
    """Return the status as it is written, in the front matter, a line or a section."""
    return match[1] if (match := STATUS.search(text)) else ""


def _records_named(value: str) -> Iterator[str]:
    yield from LINKED_FILE.findall(value)
    if names := LIST_OF_NAMES.match(value):
        yield from re.findall(NAME, names[0], re.IGNORECASE)


def _identity(name: str) -> str:
    """Return a record's number or, for one that is named by date or title, its whole name."""
    stem = posixpath.splitext(posixpath.basename(name))[0]
    return number[1] if (number := NUMBER.match(stem)) else stem.lower()
