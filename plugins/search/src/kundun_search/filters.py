"""Narrow a search to a language or a path."""

from kundun.api import Project, did_you_mean, expand_braces


def _matching(project: Project, glob: str) -> set[int]:
    from fnmatch import fnmatchcase

    paths = project.index.paths()
    return {file_id for file_id, path in paths.items() if fnmatchcase(f"/{path}/", glob)}


def allowed_files(project: Project, language: str | None, path: str | None) -> set[int] | None:
    """Return the ids of the files that pass, or None when all do. A note explains an empty set."""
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
    docs = set(project.index.paths(role="doc"))
    return docs, project.index.paths().keys() - docs


def _in_language(project: Project, language: str) -> set[int]:
    """Return files by a language's name or, failing that, by an ending such as `py`."""
    found = set(project.index.paths(language=language))
    found = found or _matching(project, f"*.{language.lstrip('.')}/")
    if not found:
        known = sorted({file.language for file in project.index.files() if file.language})
        advice = did_you_mean(language, known) or f"There are: {', '.join(known) or 'none'}."
        project.note(f"No indexed file is in the language `{language}`. {advice}")
    return found


def _at_path(project: Project, path: str) -> set[int]:
    """Return the files at a path, else those of a glob from the root, else at any depth."""
    found = {file.id for file in project.index.files(below=path)}
    globs = [glob.replace("**/", "*") for glob in expand_braces([path])]
    for start in ("/", "*/") if "/" in path else ("*/",):
        found = found or {i for glob in globs for i in _matching(project, f"{start}{glob}/*")}
    if not found:
        project.note(f"No indexed file is in `{path}`. Give a folder, a file or a glob.")
    return found
