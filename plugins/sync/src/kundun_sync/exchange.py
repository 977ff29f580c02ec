"""Pushing, pulling and settling conflicts."""

from contextlib import suppress
from typing import Literal, NamedTuple

from kundun.api import KundunError, NotFound, Project
from kundun_contracts.memories import SharedMemory
from kundun_sync.merge import Sides
from kundun_sync.places import Place, open_place
from kundun_sync.remote import Overtaken
from kundun_sync.revisions import NOTHING, Revision
from kundun_sync.settings import SyncSettings
from kundun_sync.survey import Skipped, Survey, holds_secret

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
    """`applied` names the list that was carried out. The other is still to do."""

    place: str
    outgoing: list[Item]
    incoming: list[Item]
    conflicts: list[Conflict]
    skipped: list[Skipped]
    applied: Literal["outgoing", "incoming"] | None = None


def status(project: Project) -> Report:
    with open_place(project) as place:
        return _report(place, Survey(project, place))


def push(project: Project) -> Report:
    """A teammate may push between our fetch and our push, so a refusal is tried again."""
    for _ in range(PUSH_ATTEMPTS - 1):
        with suppress(Overtaken):
            return _push_once(project)
    return _push_once(project)


def _push_once(project: Project) -> Report:
    with open_place(project) as place:
        with project.knowledge.writing():
            survey = _settled(project, place)
        _write(project, place, survey, {one.uid: one.outgoing for one in survey.with_move("push")})
        return _report(place, survey)._replace(applied="outgoing")


def _write(project: Project, place: Place, survey: Survey, files: dict[str, Revision]) -> None:
    """A revision counts as agreed only once the team has it."""
    if not files:
        return
    for uid, revision in files.items():
        if holds_secret(revision.text):
            raise KundunError(f"Memory {uid} seems to hold a secret.", "Edit that out first.")
        place.folder.write(uid, revision)
    place.publish()
    with project.knowledge.writing():
        for uid, revision in files.items():
            survey.agree(uid, revision)


def pull(project: Project) -> Report:
    """One transaction, so that an edit made here meanwhile is never overwritten."""
    with open_place(project) as place, project.knowledge.writing():
        survey = _settled(project, place)
        for sides in survey.with_move("pull"):
            _take(survey, sides)
        return _report(place, survey)._replace(applied="incoming")


def _settled(project: Project, place: Place) -> Survey:
    """A survey after equal edits were recognised, and the standing answer to conflicts given."""
    survey = Survey(project, place)
    for sides in survey.with_move("agree"):
        survey.agree(sides.uid, sides.accepted)
    answer = project.settings(SyncSettings).sync.on_conflict
    # No standing answer may share again what its owner has made private.
    conflicts = [sides for sides in survey.with_move("conflict") if not sides.private]
    if answer == "ask" or not conflicts:
        return survey
    for sides in conflicts:
        _settle(survey, sides, answer)
        project.note(f"`sync.onConflict` kept {answer} for “{_conflict(sides).title}”.")
    return Survey(project, place)


def resolve(project: Project, memory: str | None, keep: Keep) -> list[str]:
    """Settle one memory's conflict or faulty file, or with None every conflict."""
    with open_place(project) as place:
        with project.knowledge.writing():
            survey = Survey(project, place)
            conflicts = [one for one in survey.with_move("conflict") if _is_named(one, memory)]
            faulty = [one for one in survey.faulty if memory and _is_named(one, memory)]
            for sides in conflicts:
                _settle(survey, sides, keep)
            replacements = {sides.uid: _replacement(survey, sides, keep) for sides in faulty}
        _write(project, place, survey, replacements)
    if memory and not (conflicts or faulty):
        raise NotFound(f"No conflict concerns `{memory}`.", "`kundun sync status` lists them.")
    return [sides.uid for sides in conflicts + faulty]


def _is_named(sides: Sides, memory: str | None) -> bool:
    return memory in (None, sides.uid, sides.local and str(sides.local.id))


def _settle(survey: Survey, sides: Sides, keep: Keep) -> None:
    if keep == "local" or (keep == "both" and not sides.team_copy):
        survey.agree(sides.uid, sides.accepted)
        return
    if keep == "both" and sides.local:
        survey.memories.apply(sides.local.text, as_copy=True)
    _take(survey, sides)


def _replacement(survey: Survey, sides: Sides, keep: Keep) -> Revision:
    """What replaces a faulty file: the stored memory, or the file's own text once it is stored."""
    ancestor = (sides.team or NOTHING).absorbing(sides.base)
    if keep == "local":
        if not sides.local and not sides.base.id:
            raise KundunError("There is no local version.", "Correct the file, or remove it.")
        return ancestor.followed_by(sides.local_text)
    if not sides.team_copy:
        raise KundunError("The team's file cannot be read.", "Correct it, or use `--keep local`.")
    _settle(survey, sides, keep)
    return ancestor.followed_by(sides.team_text)


def _take(survey: Survey, sides: Sides) -> None:
    if sides.team_copy:
        survey.memories.apply(sides.team_copy.text)
    else:
        survey.memories.withdraw(sides.uid)
    survey.agree(sides.uid, sides.accepted)


def _report(place: Place, survey: Survey) -> Report:
    return Report(
        place=place.name,
        outgoing=[
            _item(sides, sides.local, is_new=not (sides.team and sides.team.text))
            for sides in survey.with_move("push")
        ],
        incoming=[
            _item(sides, sides.team_copy, is_new=not sides.local)
            for sides in survey.with_move("pull")
        ],
        conflicts=[_conflict(sides) for sides in survey.with_move("conflict")],
        skipped=survey.skipped,
    )


def _item(sides: Sides, arriving: SharedMemory | None, *, is_new: bool) -> Item:
    local_id = sides.local.id if sides.local else None
    if arriving is None:
        return Item("deleted", sides.uid, local_id, sides.local.title if sides.local else None)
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
