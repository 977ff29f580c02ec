"""Narrow a search to a language or a path."""

from kundun.api import Project, did_you_mean
from kundun_search.postings import numbers


def allowed_files(project: Project, language: str | None, path: str | None) -> set[int] | None:
    """The ids of the files that pass, or None when all do. A note explains an empty set."""
    allowed = None
    if language:
        allowed = _in_language(project, language.strip().lower())
    if path and (relative := project.relative(path)) not in ("", "."):
        below = _at_path(project, relative)
        if allowed and below and allowed.isdisjoint(below):
            project.note(f"No {language} file is in `{relative}`.")
        allowed = below if allowed is None else allowed & below
    return allowed


def docs_and_rest(project: Project) -> tuple[set[int], set[int]]:
    return _files(project, "role = 'doc'"), _files(project, "role != 'doc'")


def _files(project: Project, condition: str, *values: str) -> set[int]:
    query = f"SELECT json_group_array(id) FROM files WHERE {condition}"
    return set(numbers(project.index.db, query, *values))


def _in_language(project: Project, language: str) -> set[int]:
    """By a language's name or, failing that, by an ending such as `py`."""
    found = _files(project, "language = ?", language) or _files(
        project, "lower(substr(relative_path, -length(?1))) = ?1", "." + language.lstrip(".")
    )
    if not found:
        known = sorted({file.language for file in project.index.files() if file.language})
        advice = did_you_mean(language, known) or f"There are: {', '.join(known) or 'none'}."
        project.note(f"No indexed file is in the language `{language}`. {advice}")
    return found


def _at_path(project: Project, path: str) -> set[int]:
    """A file, a folder or, failing those, a glob that may start at any depth."""
    # `0` is the character after `/`.
    below = "relative_path = ?1 OR (relative_path >= ?1 || '/' AND relative_path < ?1 || '0')"
    glob = "'/' || relative_path || '/' GLOB '*/' || ? || '/*'"
    found = _files(project, below, path) or _files(project, glob, path.replace("**/", "*"))
    if not found:
        project.note(f"No indexed file is in `{path}`. Give a folder, a file or a glob.")
    return found
