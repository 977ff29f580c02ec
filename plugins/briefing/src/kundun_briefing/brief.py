"""What happened since the work last stopped."""

from datetime import datetime

from msgspec.structs import replace

from kundun.api import Brief, BriefResult, NoParameters, Project, Reply, fit, to_json, to_reply
from kundun_briefing.handoffs import Handoff, recent_handoffs
from kundun_briefing.history import changed_symbols, history_since
from kundun_briefing.markers import Marker, marker_after
from kundun_contracts.sessions import SessionBrief, Sessions

BRIEF_CHARACTERS = 3_850
HANDOFF_CHARACTERS = 1_400
SMALLEST_CHANGES = 1_800
STALE_HOURS = 14 * 24
GAPS = ((6, "same-day"), (20, "overnight"), (STALE_HOURS, "multi-day"))
NO_HANDOFF = "The last client left without a hand-off."


class SessionService(Sessions):
    def __init__(self, project: Project) -> None:
        self._project = project

    def brief(self) -> SessionBrief:
        project = self._project
        handoff, silent, since = _last_stop(project)
        return SessionBrief(
            summary=handoff.summary if handoff else NO_HANDOFF if silent else "",
            next_steps=handoff.next_steps if handoff else "",
            gap=_gap_label(_hours_since(project, since)) if since else None,
            commits=[commit["subject"] for commit in history_since(project, since).git["commits"]],
            news=_news(project, since),
        )


def _last_stop(project: Project) -> tuple[Handoff | None, Marker | None, Marker | None]:
    """Return the last hand-off, a client that left without one since, and where to count from."""
    handoff = next(iter(recent_handoffs(project, 1)), None)
    silent = marker_after(project, handoff and handoff.marker)
    # A client that left no word did work that nobody reported, so a hand-off before it still
    # marks the start, until it is too old to be of use.
    since = handoff.marker if handoff else silent
    if since and silent and _hours_since(project, since) >= STALE_HOURS:
        since = silent
    return handoff, silent, since


def get_session_brief(project: Project, _: NoParameters) -> Reply:
    handoff, silent, since = _last_stop(project)
    news = _news(project, since)
    head = {"handoff": _handoff(project, handoff, silent, news), "gap": _gap(project, since)}
    if silent:
        head["lastSession"] = {"client": silent.client, "at": silent.at, "handedOff": False}
    history = history_since(project, since)
    changes = {
        "git": history.git,
        "changedSymbols": to_reply(list(changed_symbols(project, history.changes))),
    }
    changes |= {key: value for key, value in to_reply(news).items() if key not in (*head, *changes)}
    with project.scope() as call:
        room = BRIEF_CHARACTERS - len(to_json([head, call.notes, call.extras]))
    return head | fit(changes, max(room, SMALLEST_CHANGES))


def _news(project: Project, since: Marker | None) -> BriefResult:
    """Return the plugins' contributions. A memory that is new and stale is told in full once."""
    news = project.ask(Brief(since.at if since else None))
    stale = {memory.id for memory in news.stale_memories}
    new = [
        replace(memory, content="", anchors=()) if memory.id in stale else memory
        for memory in news.new_memories
    ]
    return replace(news, new_memories=new)


def _handoff(
    project: Project, handoff: Handoff | None, silent: Marker | None, news: BriefResult
) -> Reply | None:
    if handoff is None:
        if recorded := news.extra.get("automaticHandoff"):
            return {"nextSteps": "", "automatic": True, **recorded}
        return {"summary": NO_HANDOFF, "nextSteps": "", "automatic": True} if silent else None
    reply = fit(handoff.reply(), HANDOFF_CHARACTERS)
    if reply.pop("truncated", None):
        project.note("The hand-off is cut. `kundun handoffs` or kundun://project/handoffs has all.")
    return reply


def _gap(project: Project, since: Marker | None) -> Reply:
    if since is None:
        project.note("There is no hand-off yet. Leave one with `end_session` (`kundun handoff`).")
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
