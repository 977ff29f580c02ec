"""Pushing, pulling and settling conflicts."""

from contextlib import suppress
from typing import Literal, NamedTuple

from kundun.api import KundunError, NotFound, Project, count_of
from kundun_contracts.memories import SharedMemory
from kundun_sync.comparison import Comparison, Skipped, holds_secret
from kundun_sync.merge import Sides
from kundun_sync.places import Place, open_place
from kundun_sync.remote import PushRejected
from kundun_sync.revisions import NOTHING, Revision
from kundun_sync.settings import SyncSettings

Keep = Literal["local", "team", "both"]
PUSH_ATTEMPTS = 3


class Item(NamedTuple):
    change: Literal["added", "edited", "deleted"]
    uid: str
    id: int | None = None
    title: str | None = None
    author: str | None = None


class Conflict(NamedTuple):
    """Both versions as Markdown. None is a side that deleted the memory or made it private."""

    uid: str
    id: int | None
    title: str | None
    local: str | None
    team: str | None
    author: str | None = None


class Report(NamedTuple):
    """The state of a sync.

    `applied` names the list that was carried out; the other is still to do.
    """

    place: str
    outgoing: list[Item]
    incoming: list[Item]
    conflicts: list[Conflict]
    skipped: list[Skipped]
    applied: Literal["outgoing", "incoming"] | None = None


def status(project: Project) -> Report:
    with open_place(project) as place:
        return _report(place, Comparison(project, place))


def push(project: Project) -> Report:
    """Write our changes. A rejected push is tried again, since a teammate's may have come first."""
    for _ in range(PUSH_ATTEMPTS - 1):
        with suppress(PushRejected):
            return _push_once(project)
    return _push_once(project)


def _push_once(project: Project) -> Report:
    with open_place(project) as place:
        with project.knowledge.writing():
            comparison = _settled(project, place)
            comparison.forget_outdated_texts()
        outgoing = comparison.with_action("push")
        _write(project, place, comparison, {sides.uid: sides.outgoing for sides in outgoing})
        if missing := [s for s in outgoing if s.team is None and s.base.text and s.local]:
            project.note(
                f"{count_of(len(missing), 'missing file')} had to be written again. To delete a "
                "memory for the team, use `kundun memory delete` and push."
            )
        return _report(place, comparison)._replace(applied="outgoing")


def _write(
    project: Project, place: Place, comparison: Comparison, files: dict[str, Revision]
) -> None:
    """Write and publish revisions, and only then record them as the new bases."""
    if not files:
        return
    for uid, revision in files.items():
        if holds_secret(revision.text):
            raise KundunError(f"Memory {uid} seems to hold a secret.", "Edit that out first.")
        place.folder.write(uid, revision)
    place.publish()
    with project.knowledge.writing():
        for uid, revision in files.items():
            comparison.agree(uid, revision)


def pull(project: Project) -> Report:
    """Store the team's changes in one transaction, so that no concurrent edit is overwritten."""
    with open_place(project) as place, project.knowledge.writing():
        comparison = _settled(project, place)
        for sides in comparison.with_action("pull"):
            _take(comparison, sides)
        comparison.memories.settle_keys()
        return _report(place, comparison)._replace(applied="incoming")


def _settled(project: Project, place: Place) -> Comparison:
    """Compare both sides, after recording equal edits and applying `sync.onConflict`."""
    comparison = Comparison(project, place)
    for sides in comparison.with_action("agree"):
        comparison.agree(sides.uid, sides.accepted)
    answer = project.settings(SyncSettings).sync.on_conflict
    # `sync.onConflict` must not share again what its owner has made private.
    conflicts = [sides for sides in comparison.with_action("conflict") if not sides.private]
    if answer == "ask" or not conflicts:
        return comparison
    for sides in conflicts:
        _settle(comparison, sides, answer)
        project.note(f"`sync.onConflict` kept {answer} for “{_conflict(sides).title}”.")
    comparison.memories.settle_keys()
    return Comparison(project, place)


def resolve(project: Project, memory: str | None, keep: Keep) -> list[str]:
    """Settle one memory's conflict or faulty file, or with None every conflict."""
    with open_place(project) as place:
        with project.knowledge.writing():
            comparison = Comparison(project, place)
            conflicts = [
                sides for sides in comparison.with_action("conflict") if _is_named(sides, memory)
            ]
            faulty = [sides for sides in comparison.faulty if memory and _is_named(sides, memory)]
            for sides in conflicts:
                _settle(comparison, sides, keep)
            replacements = {sides.uid: _replacement(comparison, sides, keep) for sides in faulty}
            comparison.memories.settle_keys()
        _write(project, place, comparison, replacements)
    if memory and not (conflicts or faulty):
        raise NotFound(f"No conflict concerns `{memory}`.", "`kundun sync status` lists them.")
    return [sides.uid for sides in conflicts + faulty]


def _is_named(sides: Sides, memory: str | None) -> bool:
    return memory in (None, sides.uid, sides.local and str(sides.local.id))


def _settle(comparison: Comparison, sides: Sides, keep: Keep) -> None:
    if keep == "local" or (keep == "both" and not sides.team_copy):
        comparison.agree(sides.uid, sides.accepted)
        return
    if keep == "both" and sides.local:
        comparison.memories.apply(sides.local.text, as_copy=True)
    _take(comparison, sides)


def _replacement(comparison: Comparison, sides: Sides, keep: Keep) -> Revision:
    """Return the revision that replaces a faulty file: our memory, or the file's own text."""
    ancestor = (sides.team or NOTHING).merged_with(sides.base)
    if keep == "local":
        if not sides.local and not sides.base.id:
            raise KundunError("There is no local version.", "Correct the file, or remove it.")
        return ancestor.followed_by(sides.local_text)
    if not sides.team_copy:
        raise KundunError("The team's file cannot be read.", "Correct it, or use `--keep local`.")
    _settle(comparison, sides, keep)
    return ancestor.followed_by(sides.team_text)


def _take(comparison: Comparison, sides: Sides) -> None:
    if sides.team_copy:
        comparison.memories.apply(sides.team_copy.text)
    else:
        comparison.memories.withdraw(sides.uid)
    comparison.agree(sides.uid, sides.accepted)


def _report(place: Place, comparison: Comparison) -> Report:
    return Report(
        place=place.name,
        outgoing=[
            _item(comparison, sides, sides.local, is_new=not (sides.team and sides.team.text))
            for sides in comparison.with_action("push")
        ],
        incoming=[
            _item(comparison, sides, sides.team_copy, is_new=not sides.local)
            for sides in comparison.with_action("pull")
        ],
        conflicts=[_conflict(sides) for sides in comparison.with_action("conflict")],
        skipped=comparison.skipped,
    )


def _item(
    comparison: Comparison, sides: Sides, arriving: SharedMemory | None, *, is_new: bool
) -> Item:
    local_id = sides.local.id if sides.local else None
    if arriving is None:
        deleted = sides.local
        if not deleted and sides.base.text:
            with suppress(KundunError):  # the title is not worth failing a sync for
                deleted = comparison.memories.read(sides.base.text)
        return Item("deleted", sides.uid, local_id, deleted.title if deleted else None)
    change: Literal["added", "edited"] = "added" if is_new else "edited"
    return Item(change, sides.uid, local_id, arriving.title, arriving.author)


def _conflict(sides: Sides) -> Conflict:
    local, team = sides.local, sides.team_copy
    named = local or team
    return Conflict(
        uid=sides.uid,
        id=local.id if local else None,
        title=named.title if named else None,
        local=sides.local_text,
        team=sides.team_text,
        author=team.author if team else None,
    )
