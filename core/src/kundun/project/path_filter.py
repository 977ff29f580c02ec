"""The `path` filter of a listing: folders, files and patterns as in `.gitignore`."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from kundun.index.selecting.ignore import path_matcher
from kundun.project.project import Project
from kundun.values import limits
from kundun.values.errors import InvalidArgument
from kundun.values.globs import MOST_GLOBS, expand_braces, expands_too_far
from kundun.values.parameters import param

MOST_PATTERNS = 100
# A run of patterns in one text: `app/,!tests/` or `app/ !tests/`. Braces keep their commas.
ONE_PATTERN = re.compile(r"(?:\{[^{}]*\}|(?!\s!)[^,\n])+")


def path_param() -> Any:
    """Declare the `path` of a listing, a `tuple[str, ...]` for `matching_paths`."""
    return param(
        (),
        help="Only this folder, file or pattern as in `.gitignore`. `!tests/` leaves one out.",
        hint="Folders or globs; !tests/ leaves out",
        split=False,
        max_length=limits.PATH_CHARACTERS,
    )


def matching_paths(
    project: Project, patterns: Iterable[str], among: Collection[str] | None = None
) -> set[str] | None:
    """Return the indexed paths, or those of `among`, that pass a filter. None lets all pass.

    A path passes if a pattern takes it, or none is there to take any, and no `!` pattern leaves
    it out. A note names each pattern that matches nothing.
    """
    if not (texts := [text for text in patterns if text.strip(" !\n")]):
        return None
    paths = project.index.paths().values() if among is None else among
    listed = dict.fromkeys(pattern for text in texts for pattern in _patterns_in(text, paths))
    if len(listed) > MOST_PATTERNS:
        raise InvalidArgument(f"`path` has {len(listed):,} patterns.", f"Give {MOST_PATTERNS}.")
    negated = {text for text in listed if text.startswith("!") and not _at(text, paths)}
    taken = set(paths) if negated == listed.keys() else set()
    left_out: set[str] = set()
    folders_left_out: list[str] = []
    for text in listed:
        pattern = text[1:] if text in negated else text
        found = _matching(project, pattern, paths, everywhere=text in negated)
        if not found:
            project.note(f"No indexed file is in `{pattern[:200]}`. Give a folder, file or glob.")
        if text in negated:
            left_out |= found
            folders_left_out.append(f"{pattern.rstrip('/*')}/")
        else:
            taken |= found
            if pattern.startswith(tuple(folders_left_out)):  # an exception to what was left out
                left_out -= found
    if taken and taken <= left_out:
        project.note("The `path` filter leaves out every file.")
    passed = taken - left_out
    return None if passed and len(passed) == len(paths) else passed


def _patterns_in(text: str, paths: Collection[str]) -> Iterator[str]:
    parts = ONE_PATTERN.findall(text)
    is_one_path = len(parts) > 1 and _at(text.removeprefix("!").rstrip("/"), paths)
    yield from filter(None, map(str.strip, [text] if is_one_path else parts))


def _at(place: str, paths: Collection[str]) -> set[str]:
    """Return the paths in a folder or of a file, whose name may look like a glob: `[id]`."""
    folder = f"{place}/" if place else ""
    return {path for path in paths if path == place or path.startswith(folder)}


def _matching(project: Project, text: str, paths: Collection[str], *, everywhere: bool) -> set[str]:
    """Return what is at a path, else what a pattern matches from the root, else at any depth.

    With `everywhere`, a name such as `tests/` means each such folder even if the root has one.
    """
    is_rooted = text.startswith(("/", "./"))
    try:
        place = project.relative(text)
    except InvalidArgument:
        # In `.gitignore`, a leading slash is the project's root.
        found = _matching(project, f".{text}", paths, everywhere=False) if text[0] == "/" else None
        if found or (everywhere and found is not None):
            return found
        raise
    found = _at(place, paths)
    if found and (is_rooted or not everywhere):
        return found
    if expands_too_far(place):
        raise InvalidArgument(
            f"The braces in `{text[:200]}` stand for more than {MOST_GLOBS} patterns.",
            "Put `*` in place of some of them.",
        )
    globs = list(expand_braces([f"{place}/" if text.endswith("/") else place]))
    for start in ("/",) if is_rooted else ("", "**/"):
        found.update(filter(path_matcher(start + glob for glob in globs), paths))
        if found:
            break
    return found
