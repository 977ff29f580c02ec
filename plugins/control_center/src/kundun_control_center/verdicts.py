"""The verdict on the project's change, as several pages show it."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from kundun.api import Reply, count_of
from kundun_control_center.slow_calls import Answer, SlowCalls
from kundun_control_center.visit import Visit

PAGE_SECONDS = 0.6
GLANCE_SECONDS = 0.2  # for what is only a part of its page


class Conclusion(NamedTuple):
    tone: str
    text: str


class Fault(NamedTuple):
    """What a verdict says of one or more lines. `subject` is the TARGET that its message names."""

    message: str
    subject: str | None
    sites: list[Reply]


def verdict_of(visit: Visit, seconds: float = PAGE_SECONDS) -> Answer:
    """Return the check of the uncommitted change, or of all since the address's `base`."""
    if not visit.project.offers("check_changes"):
        return Answer()
    # A memory may be a rule.
    memory_events = visit.attempt("get_recent_events", type="memory.", limit=1).get("events")
    version = _code_version(visit), str(memory_events)
    calls = visit.project.state(SlowCalls)
    return calls.answer("check_changes", version, seconds, base=base_of(visit), detailed=True)


def impact_of(visit: Visit, verdict: Reply) -> Answer:
    """This is far slower than a check, so a further edit of the same code does not start it."""
    if not visit.project.offers("analyze_impact"):
        return Answer()
    paths = (file["relativePath"] for file in verdict["changedFiles"])
    version = (*paths, *map(target_of, verdict["changedDefinitions"]))
    calls = visit.project.state(SlowCalls)
    return calls.answer("analyze_impact", version, GLANCE_SECONDS, base=base_of(visit), limit=1)


def base_of(visit: Visit) -> str | None:
    base = (visit.get("base") or "").strip()
    return None if base in ("", "HEAD") else base


def _code_version(visit: Visit) -> Hashable:
    project = visit.project
    with project.scope(visit.caller) as call:
        version = project.index.version, project.git.head()
    visit.heed_scan(call.extras)
    return version


def conclusion(verdict: Reply) -> Conclusion:
    """Return a verdict in a sentence or two, which never calls a change sound."""
    if not verdict["changedFiles"]:
        return Conclusion("idle", "Nothing has changed.")
    tiers = [remark["tier"] for remark in verdict["remarks"]]
    counts = {"violation": tiers.count("violation"), "broken place": tiers.count("broken")}
    faults = " and ".join(count_of(count, noun) for noun, count in counts.items() if count)
    files = count_of(len(verdict["changedFiles"]), "changed file")
    gaps = []
    if failed := verdict.get("failedPlugins"):
        gaps.append(f"The check is incomplete: {' and '.join(failed)} failed.")
    if unjudged := verdict.get("unjudged"):
        gaps.append(f"{count_of(len(unjudged), 'file')} could not be judged.")
    if faults:
        return Conclusion("error", " ".join([f"Broken: {faults}, from {files}.", *gaps]))
    text = " ".join([f"Found nothing broken by {files}.", *gaps])
    return Conclusion("warning" if gaps else "ok", text)


def faults(verdict: Reply, remarks: Sequence[Reply]) -> list[Fault]:
    """Return each message once, with all the lines that have it."""
    subjects: dict[tuple[str, int], list[str]] = {}
    for key in ("danglingReferences", "brokenCalls", "mentions"):
        for site in verdict.get(key, ()):
            subjects.setdefault((site["relativePath"], site["line"]), []).append(site["target"])
    found: dict[str, Fault] = {}
    for remark in remarks:
        message, place = remark["message"], (remark["relativePath"], remark.get("line", 0))
        named = (target for target in subjects.get(place, ()) if target in message)
        fault = Fault(message, max(named, key=len, default=None), [])
        found.setdefault(message, fault).sites.append(remark)
    return list(found.values())


def target_of(definition: Reply) -> str:
    return f"{definition['relativePath']}::{definition['symbol']}"


def departures(verdict: Reply) -> dict[str, str | None]:
    """Return the TARGETs that are gone, each with its new one where that is known."""
    return dict(_departures(verdict))


def _departures(verdict: Reply) -> Iterator[tuple[str, str | None]]:
    moved = {file["was"]: file["relativePath"] for file in verdict["changedFiles"] if "was" in file}
    yield from moved.items()
    for file in verdict["changedFiles"]:
        if file["status"] == "removed":
            yield file["relativePath"], None
    for use in verdict.get("danglingReferences", ()):
        path, _, name = use["target"].partition("::")
        if name:
            yield use["target"], f"{moved[path]}::{name}" if path in moved else None
    for definition in verdict["changedDefinitions"]:
        if definition["status"] == "removed":
            yield target_of(definition), definition.get("now")
