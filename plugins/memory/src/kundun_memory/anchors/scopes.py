"""Anchors on a folder or a pattern. They cover all code inside, and no edit makes them stale.

Both are stored as a .gitignore pattern: the folder `billing/` is `billing/**`. A folder's
`landmarks` are some of its files, by which it is found after a move.
"""

import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from kundun.api import Index, InvalidArgument, Project, mask_secrets, path_matcher
from kundun_memory.anchors.matching import LANDMARKS
from kundun_memory.model import LABEL_CHARACTERS, SCOPE, Anchor, Relation, digest

ALL_INSIDE = "/**"


def is_pattern(target: str) -> bool:
    """A `?` alone is no pattern, since Ruby's names end in one. Nor is `operator*`."""
    return "*" in target and "::" not in target and bool(re.search(r"^\*|[/\\.]", target))


def pattern_scope(project: Project, pattern: str, relation: Relation | None) -> Anchor:
    path = project.relative(pattern) + (
        ALL_INSIDE if pattern.rstrip().endswith(("/", "\\")) else ""
    )
    if path.startswith(("!", "#")):
        raise InvalidArgument(f"`{pattern[:80]}` matches no file.", "Name what it does cover.")
    return _scope(project, mask_secrets(path.lstrip("/")), relation)


def folder_named(project: Project, target: str) -> str | None:
    """Return the folder that a target names, as replies spell it."""
    with suppress(InvalidArgument):
        folder = project.relative(target)
        return folder if target and os.path.isdir(project.root / folder) else None
    return None


def folder_scope(project: Project, folder: str, relation: Relation | None) -> Anchor:
    """Return the scope of a folder, given as replies spell it. The root covers every file."""
    inside = (file.path[len(folder) + 1 :] for file in project.index.files(below=folder))
    # Long names are the least likely to be in other folders too.
    names = sorted(inside if folder else (), key=lambda name: (name.count("/"), -len(name)))
    landmarks = [name for name in names if len(name) <= LABEL_CHARACTERS][:LANDMARKS]
    return _scope(project, _pattern_for(folder), relation, tuple(landmarks))


def _scope(
    project: Project, pattern: str, relation: Relation | None, landmarks: tuple[str, ...] = ()
) -> Anchor:
    return Anchor(
        path=pattern,
        relation=relation,
        fingerprint=SCOPE,
        text_hash=digest(pattern),
        lines=0,
        landmarks=landmarks,
        anchored_at=project.timestamp(),
    )


def _pattern_for(folder: str) -> str:
    return (re.sub(r"[\[*?]", r"[\g<0>]", folder) + ALL_INSIDE).lstrip("/")


def folder_of(pattern: str) -> str:
    return re.sub(r"\[([\[*?])\]", r"\1", pattern.removesuffix(ALL_INSIDE))


@lru_cache(maxsize=1_000)
def matcher(pattern: str) -> Callable[[str], bool]:
    return path_matcher([pattern])


def present_pattern(project: Project, anchor: Anchor) -> str | None:
    """Return a scope's pattern, which follows its folder, or None if the folder is gone."""
    folder = folder_of(anchor.path)
    if not anchor.landmarks or (project.root / folder).is_dir() or not project.index.is_complete:
        return anchor.path
    moved = _folder_holding(project.index, anchor)
    return _pattern_for(moved) if moved else None


def _folder_holding(index: Index, anchor: Anchor) -> str | None:
    """Return the only folder that has got most of the landmark files since the anchor was made."""
    counts = Counter(
        file.path[: -len(name)].rstrip("/")
        for name in anchor.landmarks
        for file in index.files_ending(name)
        if file.indexed_at >= (anchor.anchored_at or "")
    )
    folders = [folder for folder, count in counts.items() if 2 * count > len(anchor.landmarks)]
    return folders[0] if len(folders) == 1 else None
