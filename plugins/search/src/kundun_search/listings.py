"""Searches that do not rank: every line that matches, or every file."""

from collections.abc import Iterator, Sequence, Set
from itertools import groupby, islice
from operator import attrgetter

from kundun.api import CodeMatch, Index, Project, limits, page
from kundun_search import text
from kundun_search.parameters import PAGE, PAGE_OF_LINES, SearchParameters
from kundun_search.results import FileMatch, Found
from kundun_search.snippets import numbered

WHOLE_LINE_CHARACTERS = 500  # with context, a line is there to be copied into an edit


def all_files(project: Project, given: SearchParameters, file_ids: Set[int] | None) -> Found:
    indexed = project.index.paths()
    paths = sorted(indexed[file_id] for file_id in (indexed if file_ids is None else file_ids))
    shown, next_offset = page(paths, _limit(project, given), given.offset)
    return Found(len(shown), list(map(FileMatch, shown)), len(paths), next_offset)


def matching_lines(project: Project, given: SearchParameters, file_ids: Set[int] | None) -> Found:
    needle = (text.regular if given.regex else text.exact)(given.query)
    most = given.offset + limits.RESULTS + 1
    matches = list(islice(text.matches(project, needle, file_ids, first_only=given.files), most))
    if len(matches) == most:
        project.note(f"Counting stopped at {most:,} matches: there may be more.")
    shown, next_offset = page(matches, _limit(project, given), given.offset)
    if given.files:
        paths = [FileMatch(match.file.path) for match in shown]
        return Found(len(paths), paths, len(matches), next_offset)
    results = [
        result
        for _, in_file in groupby(shown, attrgetter("file"))
        for result in _results(project.index, list(in_file), given.context)
    ]
    return Found(len(results), results, len(matches), next_offset)


def _limit(project: Project, given: SearchParameters) -> int:
    """A line of text is cheap, and a second call is not."""
    return given.limit or (PAGE_OF_LINES if project.caller.wants_text else PAGE)


def _results(index: Index, matches: Sequence[text.Match], context: int) -> Iterator[CodeMatch]:
    """Yield one file's matches. A line that is near two of them is shown once."""
    lines, last = index.lines(matches[0].file), 0
    bounds = [match.line - 1 for match in matches[1:]] + [matches[0].file.line_count]
    for (file, line, column), bound in zip(matches, bounds, strict=True):
        first, last = max(line - context, last + 1), min(line + context, bound)
        shown = [
            _indented(number, lines[number - 1], ":" if number == line else "-")
            if context and len(lines[number - 1]) <= WHOLE_LINE_CHARACTERS
            else numbered(number, lines[number - 1], (column if number == line else 0))
            for number in range(first, last + 1)
        ]
        symbol = index.symbol_at(file, line)
        name = symbol.qualified_name if symbol else None
        yield CodeMatch(file.path, line, line, name, 1.0, "\n".join(shown))


def _indented(number: int, line: str, mark: str) -> str:
    """Return a line as it is written, so that it can be copied into an edit."""
    return f"{number}{mark} {line}".rstrip()
