"""The page of a name or a path that the project no longer has."""

from typing import Any, NamedTuple

from kundun.api import KundunError, Reply
from kundun_control_center import verdicts
from kundun_control_center.visit import Visit

SHOWN_NAMESAKES = 20
SHOWN_LINES = 100


class Departure(NamedTuple):
    """A TARGET that is gone, its new one if that is known, and the uses that it leaves behind."""

    target: str
    now: str | None
    stranded: list[Reply]


def load(visit: Visit, asked: str) -> dict[str, Any] | None:
    """Return None if nothing suggests that the project ever had it."""
    answer = verdicts.verdict_of(visit)
    if visit.scan:  # it may only not be indexed yet
        return None
    verdict = answer.reply or {}
    departures = [
        Departure(target, now, _stranded(verdict, target))
        for target, now in (verdicts.departures(verdict) if verdict else {}).items()
        if _is_meant(target, asked)
    ]
    lines = {} if departures else _lines_with_name(visit, asked)
    if not (departures or lines or answer.is_pending):
        return None
    if departures:
        visit.notes |= dict.fromkeys(verdict.get("notes", ()))
    if answer.error and verdicts.base_of(visit):
        visit.problems.append(str(answer.error))
    targets = {departure.target for departure in departures}
    return {
        "gone": asked,
        "departures": departures[:SHOWN_NAMESAKES],
        "more_departures": len(departures) - SHOWN_NAMESAKES,
        "mentions": [line for line in verdict.get("mentions", ()) if line["target"] in targets],
        "listed": lines,
        "base": verdicts.base_of(visit),
        "unfinished": answer.is_pending,
    }


def _is_meant(target: str, asked: str) -> bool:
    """Return whether a whole TARGET fits one that may lack its folders, its file or its class."""
    path, _, name = target.partition("::")
    asked_path, has_both, asked_name = asked.rpartition("::")
    if not name:
        return f"/{path}".endswith(f"/{asked}")
    is_in_file = not has_both or f"/{path}".endswith(f"/{asked_path}")
    return is_in_file and f".{name}".endswith(f".{asked_name}")


def _stranded(verdict: Reply, target: str) -> list[Reply]:
    """Those of a file or a type include the uses of what it held."""
    inside = (f"{target}::", f"{target}.")
    return [
        use
        for use in verdict.get("danglingReferences", ())
        if use["target"] == target or use["target"].startswith(inside)
    ]


def _lines_with_name(visit: Visit, asked: str) -> Reply:
    """Return the lines that hold a name which nothing defines. Its removal may be committed."""
    name = asked.rpartition("::")[2]
    if "/" in name or not (name := name.rpartition(".")[2]).isidentifier():
        return {}
    try:
        listed = visit.call("find_references", target=name, limit=SHOWN_LINES)
    except KundunError:
        return {}
    visit.take_notes(listed)
    results = listed["results"]
    return listed if results and all(line["certainty"] == "text" for line in results) else {}
