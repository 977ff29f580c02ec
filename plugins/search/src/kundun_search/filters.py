"""Narrow a search to a language or a path."""

from collections.abc import Sequence

from kundun.api import Project, did_you_mean, matching_paths


def allowed_files(
    project: Project, language: str | None, path: str | Sequence[str] | None
) -> set[int] | None:
    """Return the ids of the files that pass, or None when all do. A note explains an empty set."""
    allowed = _in_language(project, language.strip().lower()) if language else None
    patterns = [path] if isinstance(path, str) else path or ()
    if (paths := matching_paths(project, patterns)) is None:
        return allowed
    below = {file_id for file_id, path in project.index.paths().items() if path in paths}
    if allowed and below and allowed.isdisjoint(below):
        project.note(f"No {language} file is in `{', '.join(patterns)}`.")
    return below if allowed is None else allowed & below


def docs_and_rest(project: Project) -> tuple[set[int], set[int]]:
    docs = set(project.index.paths(role="doc"))
    return docs, project.index.paths().keys() - docs


def _in_language(project: Project, language: str) -> set[int]:
    """Return files by a language's name or, failing that, by an ending such as `py`."""
    found = set(project.index.paths(language=language))
    ending = f".{language.lstrip('.')}"
    found = found or {i for i, path in project.index.paths().items() if path.endswith(ending)}
    if not found:
        known = sorted(project.index.language_names())
        advice = did_you_mean(language, known) or f"There are: {', '.join(known) or 'none'}."
        project.note(f"No indexed file is in the language `{language}`. {advice}")
    return found
