"""Bring the stored findings up to date, for the files that a call asks about and no others."""

import time
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from kundun.api import Document, File, Project, count_of
from kundun_diagnostics.checker import Checker
from kundun_diagnostics.findings import FileResult, Scope, resolve_removed_files, save
from kundun_diagnostics.rulebook import Rulebook

BATCH_FILES = 100


class Refreshed(NamedTuple):
    checked: int
    pending: int


def scope_of(
    rulebook: Rulebook,
    *,
    paths: Collection[str] | None = None,
    language: str | None = None,
    all_files: bool = False,
) -> Scope:
    languages = [name for name in rulebook.by_language if language in (None, name)]
    recipes = {name: rulebook.recipe(name) for name in languages}
    return Scope(recipes, () if all_files else rulebook.settings.skip_roles, paths)


def refresh(
    project: Project,
    checker: Checker,
    scope: Scope,
    *,
    seconds: float | None = None,
    retry_failed: bool = False,
) -> Refreshed:
    """Check what changed. After `seconds`, the rest is left for later and a note says so."""
    index = project.index
    if scope.paths is None:
        resolve_removed_files(index, project.timestamp())
    waiting = scope.unchecked(index, or_failed=retry_failed)
    deadline = None if seconds is None else time.monotonic() + seconds
    batch: list[tuple[File, FileResult]] = []
    done = 0
    for file in map(index.file_by_id, waiting):
        done += 1
        if file and file.language:
            document = Document(file.path, file.language, index.text(file))
            batch.append((file, checker.check(document, partial(index.symbols, file))))
        if len(batch) == BATCH_FILES:
            _save(project, checker.rulebook, scope, batch)
            batch = []
            project.progress(done, len(waiting), "Checking")
        if deadline and time.monotonic() > deadline:
            break
    if batch:
        _save(project, checker.rulebook, scope, batch)
    if pending := len(waiting) - done:
        project.note(
            f"Diagnostics are partial: {count_of(pending, 'file')} not checked yet. "
            f"`kundun diagnostics` (run_diagnostics) goes on with them."
        )
    return Refreshed(done, pending)


def _save(
    project: Project, rulebook: Rulebook, scope: Scope, batch: list[tuple[File, FileResult]]
) -> None:
    now = project.timestamp()
    with project.index.writing() as db:
        for file, result in batch:
            language = file.language or ""
            codes = [rule.code for rule in rulebook.by_language[language]]
            save(db, file, result, codes, scope.recipes[language], now)
