"""What happened since the work last stopped."""

from datetime import datetime

from kundun.api import Brief, NoParameters, Project, Reply, fit, to_json, to_reply
from kundun_briefing.handoffs import Handoff, recent_handoffs
from kundun_briefing.history import changed_symbols, history_since
from kundun_briefing.markers import Marker, marker_after
from kundun_briefing.overview import with_lists

BRIEF_CHARACTERS = 3_850
HANDOFF_CHARACTERS = 1_400
SMALLEST_CHANGES = 1_800
STALE_HOURS = 14 * 24
GAPS = ((6, "same-day"), (20, "overnight"), (STALE_HOURS, "multi-day"))
NO_TASKS: Reply = {"inProgress": [], "next": None, "changed": [], "blocked": []}
NO_HANDOFF = "The last client left without a hand-off."


def get_session_brief(project: Project, _: NoParameters) -> Reply:
    handoff = next(iter(recent_handoffs(project, 1)), None)
    silent = marker_after(project, handoff and handoff.marker)
    # A client that left no word did work that nobody reported, so a hand-off before it still
    # marks the start, until it is too old to be of use.
    since = handoff.marker if handoff else silent
    if since and silent and _hours_since(project, since) >= STALE_HOURS:
        since = silent
    head = {"handoff": _handoff(project, handoff, silent), "gap": _gap(project, since)}
    if silent:
        head["lastSession"] = {"client": silent.client, "at": silent.at, "handedOff": False}
    history = history_since(project, since)
    changes = {
        "git": history.git,
        "changedSymbols": to_reply(list(changed_symbols(project, history.changes))),
        "tasks": NO_TASKS,
    } | _shares(project, since)
    with project.scope() as call:
        room = BRIEF_CHARACTERS - len(to_json([head, call.notes, call.extras]))
    return head | fit(changes, max(room, SMALLEST_CHANGES))


def _shares(project: Project, since: Marker | None) -> Reply:
    shares = with_lists(project.gather(Brief(since and since.at)), "newMemories", "staleMemories")
    in_doubt = {memory["id"] for memory in shares["staleMemories"]}
    for memory in shares["newMemories"]:
        if memory["id"] in in_doubt:  # told in full there
            memory.pop("content", None)
            memory.pop("anchors", None)
    return shares


def _handoff(project: Project, handoff: Handoff | None, silent: Marker | None) -> Reply | None:
    if handoff is None:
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
    label = next((label for under, label in GAPS if hours < under), "stale")
    gap = {"hours": round(hours, 1), "label": label}
    if label == "stale":
        gap["advice"] = "Much may have changed. Re-check the hand-off and open tasks in the code."
    return gap


def _hours_since(project: Project, marker: Marker) -> float:
    return max(0, (project.now() - datetime.fromisoformat(marker.at)).total_seconds() / 3_600)
