"""The filters that listing and searching share."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal

import attrs

from kundun.api import Project, matching_paths, param, path_param
from kundun_memory import store
from kundun_memory.anchors.lookup import anchored_in, only_stale
from kundun_memory.model import LABEL_CHARACTERS, MemoryType
from kundun_memory.owners import user_stores
from kundun_memory.selection import Selection, State, in_state
from kundun_memory.tags import tag_key


@attrs.frozen(kw_only=True)
class Filters:
    type: MemoryType | None = param(None, help="Only this type.")
    tags: tuple[str, ...] = param(
        (), help="Only with all of these tags.", max_length=LABEL_CHARACTERS
    )
    path: tuple[str, ...] = path_param()
    language: str | None = param(
        None, help="Only about code in this language.", max_length=LABEL_CHARACTERS
    )
    stale: bool = param(False, help="Only those whose code changed or vanished.")
    state: State = param("live", help="Which memories to look among.")
    never_used: bool = param(False, help="Only those that were never retrieved.")
    team: bool | None = param(None, help="Only shared ones, or only private ones.")
    min_importance: float = param(0, help="Only from this importance up.", minimum=0, maximum=100)
    scope: Literal["project", "user", "all"] = param(
        "all", help="Only the project's, or only those for all your projects.", local=True
    )


def stores_in_scope(
    project: Project, given: Filters, others: Sequence[Project] = ()
) -> list[Project]:
    own = [project, *others] if given.scope != "user" else []
    return own + (user_stores(project) if given.scope != "project" else [])


def wanted_paths(project: Project, given: Filters) -> set[str] | None:
    """Return the paths that pass the `path` and `language` filters, or None without those."""
    if not (given.path or given.language):
        return None
    known = dict(_known_paths(project))
    passed = matching_paths(project, given.path, known)
    language = (given.language or "").strip().lower()
    return {
        path
        for path, its_language in known.items()
        if passed is None or path in passed
        if not language or its_language == language
    }


def _known_paths(project: Project) -> Iterator[tuple[str, str | None]]:
    """Yield the files with their languages, and those that anchors have lost."""
    indexed = {file.path: file.language for file in project.index.files()}
    yield from indexed.items()
    for path in store.anchored_paths(project.knowledge.db) - indexed.keys():
        detected = project.languages.detect(path, "")
        yield path, detected.name if detected else None


def selected(project: Project, given: Filters, paths: set[str] | None) -> Selection:
    selection = in_state(given.state, project.timestamp())
    if given.type:
        selection = selection.narrowed("type = :type", type=given.type)
    in_use = store.tags_in(project.knowledge.db, selection) if given.tags else {}
    for n, key in enumerate(map(tag_key, given.tags)):
        spellings = json.dumps([tag for tag in in_use if tag_key(tag) == key])
        has_tag = f"EXISTS (SELECT 1 FROM json_each(tags) JOIN json_each(:tag{n}) USING (value))"
        selection = selection.narrowed(has_tag, **{f"tag{n}": spellings})
    if given.never_used:
        selection = selection.narrowed("last_used_at IS NULL")
    if given.team is not None:
        selection = selection.narrowed("team = :team", team=given.team)
    if given.min_importance:
        selection = selection.narrowed("importance_score >= :least", least=given.min_importance)
    if paths is not None:
        selection = selection.among(anchored_in(project, selection, paths))
    return only_stale(project, selection) if given.stale else selection
