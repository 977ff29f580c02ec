"""Keeping the code of a file that was ignored, excluded or found sensitive out of the store.

Its anchors stay, with their names and hashes, so they work again if the file comes back.
"""

import json
import os
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath

from kundun.api import Event, Project, decode, limits, path_matcher, read_regular
from kundun_memory import store

IGNORE_FILE = ".kundunignore"
# Why a walk passes over a path that its owner wants left alone, unlike one that is only too large.
REASONS = {"exclude", "include", "ignored", "sensitive_file"}
HOLDING_CODE = """
SELECT 1 FROM memory_anchors
 WHERE path IN (SELECT value FROM json_each(:paths)) AND fingerprint != 'scope'
   AND (landmarks != '[]' OR twins != '[]' OR text_hash IN (SELECT text_hash FROM anchored_code))
UNION
SELECT 1 FROM earlier_anchors WHERE anchor ->> 'path' IN (SELECT value FROM json_each(:paths))
"""
# Code that no anchor is on has no known file, so it goes as well.
FORGET = f"""
UPDATE memory_anchors SET landmarks = '[]', twins = '[]'
 WHERE path IN (SELECT value FROM json_each(:paths)) AND fingerprint != 'scope';
DELETE FROM earlier_anchors WHERE anchor ->> 'path' IN (SELECT value FROM json_each(:paths));
DELETE FROM anchored_code WHERE text_hash NOT IN (
    SELECT text_hash FROM ({store.ANCHORED_CODE})
     WHERE path NOT IN (SELECT value FROM json_each(:paths))
);
"""


def excluded_among(project: Project, paths: Iterable[str]) -> set[str]:
    """Return the paths that rules keep out of the index, also if their files are gone.

    It does not use the index, so it is right before a scan, and within a transaction.
    """

    def is_excluded(path: str) -> bool:
        if os.path.lexists(project.root / path):
            return any(step.reason in REASONS for step in walker().steps_to(path))
        return is_ruled_out(path)

    walker, is_ruled_out = cache(lambda: project.indexer.new_walker()), own_exclusions(project)
    return set(filter(is_excluded, paths))


def own_exclusions(project: Project) -> Callable[[str], bool]:
    """Return a test for the paths that `exclude` or an ignore file of Kundun's own names."""

    @cache
    def rules_in(folder: PurePosixPath) -> Callable[[str], bool]:
        patterns = [] if folder.parts else list(project.config.core.exclude)
        with suppress(OSError):
            file = project.root / folder / IGNORE_FILE
            patterns += decode(read_regular(file, limits.IGNORE_FILE_BYTES)[0]).split("\n")
        return path_matcher(patterns)

    def is_excluded(path: str) -> bool:
        file = PurePosixPath(path)
        return any(rules_in(above)(str(file.relative_to(above))) for above in file.parents)

    return is_excluded


def forget_code(project: Project, paths: Collection[str]) -> None:
    """Remove what anchors hold of the code in some files."""
    values = {"paths": json.dumps(list(paths))}
    if paths and project.knowledge.db.execute(HOLDING_CODE, values).get:
        with project.knowledge.writing() as db:
            db.execute(FORGET, values)


def forget_excluded(project: Project, paths: Iterable[str] | None = None) -> None:
    """Remove the code of the excluded files among some paths, or among all that are anchored."""
    if paths is None:
        paths = store.paths_with_code(project.knowledge.db)
    forget_code(project, excluded_among(project, paths))


def forget_after_scan(project: Project, scan: Event) -> None:
    paths, removed = store.paths_with_code(project.knowledge.db), scan.data["removed"]
    names_all = scan.data["count"] == len(scan.data["changed"]) + len(removed)
    forget_excluded(project, paths.intersection(removed) if names_all else paths)
