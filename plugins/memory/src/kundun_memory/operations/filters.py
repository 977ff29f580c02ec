"""The filters that listing and searching share."""

from collections.abc import Callable

import attrs

from kundun.api import Project, limits, param
from kundun_memory.anchors.lookup import anchored_in, stale_among
from kundun_memory.model import COMMIT_SOURCE, LABEL_CHARACTERS, MemoryType
from kundun_memory.selection import Selection, State, in_state


@attrs.frozen(kw_only=True)
class Filters:
    type: MemoryType | None = param(None, help="Only this type.")
    tags: tuple[str, ...] = param(
        (), help="Only with all of these tags.", max_length=LABEL_CHARACTERS
    )
    path: str | None = param(
        None, help="Only about code in this file or folder.", max_length=limits.PATH_CHARACTERS
    )
    language: str | None = param(
        None, help="Only about code in this language.", max_length=LABEL_CHARACTERS
    )
    stale: bool = param(False, help="Only those whose code changed or vanished.")
    state: State = param("live", help="Which memories to look among.")
    never_used: bool = param(False, help="Only those that were never retrieved.")
    team: bool | None = param(None, help="Only shared ones, or only private ones.")
    min_importance: float = param(0, help="Only from this importance up.", minimum=0, maximum=100)


def selected(project: Project, given: Filters) -> Selection:
    selection = in_state(given.state, project.timestamp())
    if given.type:
        selection = selection.narrowed("type = :type", type=given.type)
    for n, tag in enumerate(given.tags):
        has_tag = f"EXISTS (SELECT 1 FROM json_each(tags) WHERE value = :tag{n} COLLATE NOCASE)"
        selection = selection.narrowed(has_tag, **{f"tag{n}": tag.strip()})
    if given.never_used:
        selection = selection.narrowed("last_used_at IS NULL")
    if given.team is not None:
        selection = selection.narrowed("team = :team", team=given.team)
    if given.min_importance:
        selection = selection.narrowed("importance_score >= :least", least=given.min_importance)
    if given.path or given.language:
        selection = selection.among(anchored_in(project, selection, _path_test(project, given)))
    return only_stale(project, selection) if given.stale else selection


def without_commit_records(selection: Selection) -> Selection:
    return selection.narrowed("source IS NOT :commits", commits=COMMIT_SOURCE)


def only_stale(project: Project, selection: Selection) -> Selection:
    """Narrow a selection to its stale memories. Records of commits need no review."""
    return selection.among(stale_among(project, without_commit_records(selection)))


def _path_test(project: Project, given: Filters) -> Callable[[str], bool]:
    folder = project.relative(given.path or ".")
    language = (given.language or "").strip().lower()

    def language_of(path: str) -> str | None:
        if file := project.index.file(path):
            return file.language
        detected = project.languages.detect(path, "")
        return detected.name if detected else None

    def is_wanted(path: str) -> bool:
        inside = not folder or f"{path}/".startswith(f"{folder}/")
        return inside and (not language or language_of(path) == language)

    return is_wanted
