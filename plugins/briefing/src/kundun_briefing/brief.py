"""What happened since the work last stopped."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from kundun.api import Brief, BriefResult, NoParameters, Project, Reply, fit, to_json, to_reply
from kundun_briefing import rendering
from kundun_briefing.budget import SMALLEST_HANDOFF, handoffs_within
from kundun_briefing.handoffs import Handoff, Handoffs, record_briefing
from kundun_briefing.history import changed_symbols, history_since, subjects_since
from kundun_briefing.markers import Marker, markers_after
from kundun_contracts.memories import Memories
from kundun_contracts.sessions import Clients, HandoffTimes, SessionBrief, Sessions

BRIEF_CHARACTERS = 3_850
HANDOFF_CHARACTERS = 1_400  # for one alone
OWN_CHARACTERS = 1_700  # for several of this worktree's together
FOREIGN_CHARACTERS = 500  # for those of the other worktrees
HOOK_CHARACTERS = 1_100
SMALLEST_CHANGES = 1_000
STALE_HOURS = 14 * 24
GAPS = ((6, "same-day"), (20, "overnight"), (STALE_HOURS, "multi-day"))
NO_HANDOFF = "The last client left without a hand-off."
NO_HANDOFF_YET = "The last client has written no hand-off, and may still be connected."
IN_FULL = "`kundun handoffs` or kundun://project/handoffs has the written ones in full."


class Stop(NamedTuple):
    """Where this worktree's work stopped.

    own:     the hand-offs to tell, newest first.
    foreign: those of other worktrees, which never mark a point in this one's work.
    silent:  a client that left without a hand-off, after the last.
    since:   where to count changes from.
    """

    own: Sequence[Reply]
    foreign: Sequence[Reply]
    silent: Marker | None
    since: Marker | None


class SessionService(Sessions):
    def __init__(self, project: Project) -> None:
        self._project = project

    def brief(self) -> SessionBrief:
        project = self._project
        own, foreign, silent, since = _last_stop(project)
        record_briefing(project)
        told = own or foreign
        summary = _silence(project) if silent else ""
        next_steps = ""
        if len(own) == 1:
            summary, next_steps = own[0]["summary"], own[0]["nextSteps"]
        elif told:
            summary = rendering.handoffs_in_line(handoffs_within(told, HOOK_CHARACTERS), len(told))
        return SessionBrief(
            summary=summary,
            next_steps=next_steps,
            gap=_gap_label(_hours_since(project, since)) if since else "elsewhere",
            commits=subjects_since(project, since) if since else [],
            news=_news(project, since),
        )

    def handoff_times(self) -> Sequence[HandoffTimes]:
        own = Handoffs(self._project).own
        return [HandoffTimes(handoff.marker.at, handoff.briefed_at) for handoff in own]


def _last_stop(project: Project) -> Stop:
    stored = Handoffs(project)

    def is_recent(handoff: Handoff) -> bool:
        return _hours_since(project, handoff.marker) < STALE_HOURS

    own, foreign = stored.current(), stored.current_elsewhere()
    last = (own or foreign)[:1]  # told however old it is
    foreign = [handoff for handoff in foreign if handoff in last or is_recent(handoff)]
    silent = _silent_client(project, own[0].marker.at if own else "", stored.authors())
    # A client that left no word did work that nobody reported, so a hand-off before it still
    # marks the start, until it is too old to be of use.
    since = own[0].marker if own and (is_recent(own[0]) or not silent) else silent
    return Stop(list(map(stored.reply, own)), list(map(stored.reply, foreign)), silent, since)


def _silent_client(project: Project, after: str, authors: set[str]) -> Marker | None:
    """Return where the last client stood that has gone and never wrote a hand-off."""
    others = [
        marker
        for marker in markers_after(project, after)
        if marker.session_id not in (*authors, project.caller.session_id or "")
    ]
    clients = project.service(Clients) if others else None
    connected = clients.connected() if clients else ()
    return next((marker for marker in others if marker.session_id not in connected), None)


def _silence(project: Project) -> str:
    return NO_HANDOFF if project.service(Clients) else NO_HANDOFF_YET


def get_session_brief(project: Project, _: NoParameters) -> Reply:
    stop = _last_stop(project)
    record_briefing(project)
    news = _news(project, stop.since)
    extra = dict(news.extra)
    automatic = extra.pop("automaticHandoffs", ())
    head = _handoffs(project, stop, automatic) | {"gap": _gap(project, stop.since)}
    if silent := stop.silent:
        head["lastSession"] = {"client": silent.client, "at": silent.at, "handedOff": False}
    history = history_since(project, stop.since)
    changes = {
        "git": history.git,
        "changedSymbols": to_reply(list(changed_symbols(project, history.changes))),
    }
    told = to_reply(replace(news, extra=extra))
    changes |= {key: value for key, value in told.items() if key not in (*head, *changes)}
    with project.scope() as call:
        room = BRIEF_CHARACTERS - len(to_json([head, call.notes, call.extras]))
    changes = fit(changes, max(room, SMALLEST_CHANGES))
    _complete_memories(project, changes, room - len(to_json(changes)))
    return head | changes


def _complete_memories(project: Project, reply: Reply, spare: int) -> None:
    """Memories are contributed in short. Give each its whole content, while there is room."""
    told = (*reply.get("staleMemories", ()), *reply.get("newMemories", ()))
    cut = [memory for memory in told if memory.get("content", "").endswith("…")]
    if not (cut and (memories := project.service(Memories))):
        return
    for memory in cut:
        whole = memories.content(memory["id"])
        growth = len(to_json(whole)) - len(to_json(memory["content"]))
        if whole and growth <= spare:
            memory["content"] = whole
            spare -= growth


def _news(project: Project, since: Marker | None) -> BriefResult:
    """Return the plugins' contributions. A memory that is new and stale is told in full once."""
    news = project.ask(Brief(since.at if since else None))
    stale = {memory.id for memory in news.stale_memories}
    new = [
        replace(memory, content="", anchors=()) if memory.id in stale else memory
        for memory in news.new_memories
    ]
    return replace(news, new_memories=new)


def _handoffs(project: Project, stop: Stop, recorded: Sequence[Reply]) -> Reply:
    """Return the hand-off to resume from, and beside it the others that nobody has taken up."""
    automatic = [{**handoff, "nextSteps": "", "automatic": True} for handoff in recorded]
    own, foreign = [*stop.own, *automatic], stop.foreign
    if not own:
        own, foreign = list(foreign[:1]), foreign[1:]
    if stop.silent and not own:
        own = [{"summary": _silence(project), "nextSteps": "", "automatic": True}]
    shown = handoffs_within(own, OWN_CHARACTERS if own[1:] else HANDOFF_CHARACTERS)
    elsewhere = handoffs_within(foreign, FOREIGN_CHARACTERS)
    if left_out := len(own) + len(foreign) - len(shown) - len(elsewhere):
        project.note(f"Hand-offs that have no room here: {left_out}. {IN_FULL}")
    elif [*shown, *elsewhere] != [*own, *foreign]:
        project.note(f"A hand-off is cut. {IN_FULL}")
    last_automatic = handoffs_within(recorded[:1], SMALLEST_HANDOFF * 2)
    told_apart = (0, len(stop.own))  # the one to resume from, and the latest automatic one
    beside = {
        "automaticHandoff": next(iter(last_automatic), None),
        "parallelHandoffs": [
            handoff for rank, handoff in enumerate(shown) if rank not in told_apart
        ],
        "otherWorktrees": elsewhere,
    }
    present = {key: value for key, value in beside.items() if value}
    return {"handoff": next(iter(shown), None), **present}


def _gap(project: Project, since: Marker | None) -> Reply:
    if since is None:
        project.note(
            "There is no hand-off here yet. Leave one with `end_session` (`kundun handoff`)."
        )
        return {"hours": None, "label": None}
    hours = _hours_since(project, since)
    label = _gap_label(hours)
    gap = {"hours": round(hours, 1), "label": label}
    if label == "stale":
        gap["advice"] = "Much may have changed. Re-check the hand-off and open tasks in the code."
    return gap


def _gap_label(hours: float) -> str:
    return next((label for under, label in GAPS if hours < under), "stale")


def _hours_since(project: Project, marker: Marker) -> float:
    return max(0, (project.now() - datetime.fromisoformat(marker.at)).total_seconds() / 3_600)
