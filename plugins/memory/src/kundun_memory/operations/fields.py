"""The fields that adding and updating share, and their effect on a memory."""

from typing import Any, Literal

import attrs

from kundun.api import InvalidArgument, Project, limits, param
from kundun_memory import store
from kundun_memory.dates import expiry
from kundun_memory.model import LABEL_CHARACTERS, LINK_FIELDS, PATTERN_CHARACTERS, Memory
from kundun_memory.owners import is_user_store
from kundun_memory.saving import Writer

AS_GIVEN = (
    *("type", "title", "content", "tags", "confidence", "source", "key"),
    *("rationale", "rejected", "forbid", "forbid_paths", "team"),
)


def content_param(default: Any = attrs.NOTHING) -> Any:
    return param(default, help="What to remember, and why: at most 64 KB.", stdin=True)


@attrs.frozen(kw_only=True)
class Fields:
    """The optional fields of a memory. None leaves a field as it is, and an empty value clears."""

    about: tuple[str, ...] | None = param(
        None,
        help="What it concerns: TARGETs, folders such as `billing/`, or patterns such as `*.html`. "
        "Each may start with `introduces:`, `modifies:` or `deprecates:`.",
        hint="Symbols, paths, globs",
        max_length=limits.PATH_CHARACTERS,
    )
    tags: tuple[str, ...] | None = param(
        None, help="Labels to filter by.", max_length=LABEL_CHARACTERS
    )
    importance_score: float | None = param(
        None,
        help="From 0 to 100, at first 50. From 80 up it is high, and is never cleaned up.",
        hint="0-100",
        flag="importance",
        minimum=0,
        maximum=100,
    )
    outcome: Literal["worked", "failed", "none"] | None = param(
        None, help="How an approach turned out."
    )
    confidence: float | None = param(
        None, help="How sure it is, from 0 to 1.", minimum=0, maximum=1
    )
    source: str | None = param(None, help="Where it comes from.", max_length=limits.PATH_CHARACTERS)
    rationale: str | None = param(None, help="Why it was decided.")
    rejected: tuple[str, ...] | None = param(
        None,
        help="An alternative that was turned down, and why.",
        split=False,
    )
    key: str | None = param(
        None,
        help="Makes it a replaceable fact: adding with the same key replaces it.",
        max_length=LABEL_CHARACTERS,
        hint="Replaces this key's memory",
    )
    expires: str | None = param(
        None,
        help="When it stops being shown: a date, a span such as 30d, or `never`.",
        max_length=100,
        hint="A date, or 30d",
    )
    supersedes: tuple[int, ...] | None = param(
        None,
        help="The ids of memories that it replaces, which are archived.",
    )
    relates_to: tuple[int, ...] | None = param(None, help="The ids of related memories.")
    conflicts_with: tuple[int, ...] | None = param(
        None, help="The ids of memories that it disagrees with."
    )
    forbid: str | None = param(
        None,
        help="A regular expression that no added line may match. `kundun check` enforces it.",
        max_length=PATTERN_CHARACTERS,
        hint="Regex no added line may match",
        verbatim=True,
    )
    forbid_paths: tuple[str, ...] | None = param(
        None,
        help="Limit that rule to these paths or .gitignore-style patterns.",
        max_length=PATTERN_CHARACTERS,
    )
    team: bool | None = param(None, help="Share it through `kundun sync`.")


def changes_in(project: Project, given: Fields) -> dict[str, Any]:
    """Return the fields of a memory that the arguments set, except its anchors."""
    changes = {
        name: value for name in AS_GIVEN if (value := getattr(given, name, None)) is not None
    }
    if given.team and is_user_store(project):
        raise InvalidArgument(
            "A memory for all your projects cannot be shared with one project's team.",
            "Add it to that project, without `scope`.",
        )
    if given.importance_score is not None:
        changes |= {"importance": round(given.importance_score), "earned_importance": 0}
    if given.outcome:
        changes["outcome"] = None if given.outcome == "none" else given.outcome
    if given.expires is not None:
        changes["expires_at"] = expiry(given.expires, project.now())
    if given.forbid == "":
        changes["forbid_paths"] = ()
    for name in LINK_FIELDS:
        if (ids := getattr(given, name)) is not None:
            linked = (
                store.require(project.knowledge.db, memory_id) for memory_id in dict.fromkeys(ids)
            )
            changes[name] = tuple(memory.uid for memory in linked)
    return changes


def save_with_links(writing: Writer, old: Memory | None, new: Memory, action: str) -> Memory:
    """Save a memory, and archive those that it now supersedes."""
    if any(new.uid in getattr(new, name) for name in LINK_FIELDS):
        raise InvalidArgument(f"Memory {new.id} cannot be linked to itself.", "Name another.")
    saved = writing.save(old, new, action)
    for uid in set(new.supersedes) - set(old.supersedes if old else ()):
        other = store.with_uid(writing.db, uid)
        if other and new.uid in other.supersedes:
            raise InvalidArgument(
                f"Memory {other.id} already supersedes memory {new.id}.",
                f"Clear that first: `kundun memory update {other.id} --supersedes ''`.",
            )
    writing.archive_superseded(old, new)
    return saved
