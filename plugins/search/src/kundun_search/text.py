"""Find text as it is written: for `--exact`, `--regex`, and when no word of a query is known."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Set
from itertools import groupby, islice
from math import inf
from operator import attrgetter
from typing import NamedTuple

from kundun.api import (
    File,
    Hit,
    Index,
    InvalidArgument,
    Project,
    SearchQuery,
    is_too_repetitive,
)
from kundun_search.passages import part_at
from kundun_search.postings import all_of, files_with
from kundun_search.terms import term_list, tokens_in
from kundun_search.weights import ROLES

SECONDS = 5.0
FILTER_TERMS = 48
PATTERN_CHARACTERS = 500
FALLBACK_MATCHES = 2_000
FALLBACK_BYTES = 5_000_000  # so that a search with no answer is quick too

# Given a text, where to start and the seconds left: where the next match begins, or -1.
Finder = Callable[[str, int, float], int]


class Needle(NamedTuple):
    """What to look for, and terms that a file must have for a look to be worth it."""

    find: Finder
    terms: list[str]
    in_lower_case: bool = False


class Match(NamedTuple):
    file: File
    line: int
    column: int


def exact(literal: str) -> Needle:
    literal = literal.replace("\r\n", "\n")
    inner_words = tokens_in(f"x{literal}x")[1:-1]  # the outer two may be ends of longer words
    terms = term_list(b" ".join(inner_words).decode())
    return Needle(lambda text, start, _: text.find(literal, start), terms[:FILTER_TERMS])


def any_case(literal: str) -> Needle:
    return Needle(exact(literal.lower()).find, [], in_lower_case=True)


def regular(expression: str) -> Needle:
    import regex  # type: ignore[import-untyped]  # unlike `re`, it can be stopped

    if len(expression) > PATTERN_CHARACTERS:
        raise InvalidArgument(
            f"The pattern is longer than {PATTERN_CHARACTERS} characters.",
            "Shorten it, or search with `--exact`.",
        )
    if is_too_repetitive(expression):
        raise InvalidArgument(
            "The pattern has repeat counts that are too large.",
            "Use `+` or `*` in place of the counts.",
        )
    try:
        pattern = regex.compile(expression, regex.MULTILINE, cache_pattern=False)
    except Exception as error:  # bad flags and deep nesting raise other kinds than `regex.error`
        raise InvalidArgument(
            f"The pattern is not a regular expression: {error}.",
            "Escape its punctuation with `\\`, or search with `--exact`.",
        ) from None

    def find(text: str, start: int, seconds: float) -> int:
        found = pattern.search(text, start, timeout=seconds, concurrent=True)
        return found.start() if found else -1

    return Needle(find, [])


def matches(
    project: Project,
    needle: Needle,
    file_ids: Set[int] | None,
    most_bytes: float = inf,
    *,
    first_only: bool = False,
) -> Iterator[Match]:
    """Yield the first match of each line, in source files first, until time or bytes run out."""
    index, deadline = project.index, time.monotonic() + SECONDS
    for file in _files(index, needle, file_ids):
        if most_bytes < 0:
            project.note("Not every file was read for parts of words. `exact` reads them all.")
            return
        most_bytes -= file.size_bytes
        text = index.text(file).lower() if needle.in_lower_case else index.text(file)
        try:
            found = _matches_in(file, text, needle.find, deadline)
            yield from islice(found, 1 if first_only else None)
        except (TimeoutError, MemoryError):
            project.note(
                f"The search was stopped at {file.path}, so matches may be missing: it may take "
                f"{SECONDS:g} s. Simplify the pattern, or narrow it with `path` or `language`."
            )
            return


def _files(index: Index, needle: Needle, file_ids: Set[int] | None) -> Iterator[File]:
    if needle.terms:
        holders = set(files_with(index.db, "search_text", all_of(needle.terms)))
        file_ids = holders if file_ids is None else holders & file_ids
    for role in ROLES:
        in_role = index.paths(role=role)
        wanted = (file_id for file_id in in_role if file_ids is None or file_id in file_ids)
        yield from filter(None, map(index.file_by_id, wanted))


def _matches_in(file: File, text: str, find: Finder, deadline: float) -> Iterator[Match]:
    line, start = 1, 0
    while start < len(text):
        if (seconds := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        at = find(text, start, seconds)
        line += text.count("\n", start, max(at, start))
        if at < 0 or line > file.line_count:
            return
        yield Match(file, line, at - text.rfind("\n", 0, at) - 1)
        line, start = line + 1, text.find("\n", at) + 1 or len(text)


def search(project: Project, query: SearchQuery) -> Iterator[Hit]:
    """Yield the chunks that hold the query in any letter case, even inside a longer word."""
    found = matches(project, any_case(query.text.strip()), query.file_ids, FALLBACK_BYTES)
    most = max(FALLBACK_MATCHES, query.limit)
    for file, in_file in groupby(islice(found, most), attrgetter("file")):
        starts = [chunk.start_line for chunk in project.index.chunks(file)]
        for chunk, count in Counter(part_at(starts, match.line) for match in in_file).items():
            yield Hit(project.index.chunk_id(file, chunk), count / (count + 1))
