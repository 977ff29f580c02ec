"""Replies as text for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from kundun.api import MemorySummary, Reply, Unjudged, count_of, outline
from kundun_contracts.formats import as_json
from kundun_contracts.guard import Remark, Tier, Verdict
from kundun_guard.parameters import ALLOW_MARK
from kundun_guard.results import CommitVerdict, Report

HEADINGS: dict[Tier, str] = {
    "violation": "Violations",
    "broken": "Broken",
    "warning": "New findings",
    "hint": "Hints, which may be wrong",
}
NAMED_UNJUDGED = 10
SHOWN_BY_HOOK = 10
OVERRIDE = f"""\
Kundun stopped this commit. To go ahead all the same:
  for one line      put `{ALLOW_MARK}` in a comment on it
  for this commit   set KUNDUN_GUARD=off, or run `git commit --no-verify`
  for good          run `kundun memory archive ID`"""


def report(result: Report) -> str:
    presentation = result.presentation
    if presentation.format != "text":
        return as_json(result)
    remarks = result.remarks()
    sections = {
        heading: list(_faults([remark for remark in remarks if remark.tier == tier]))
        for tier, heading in HEADINGS.items()
    }
    sections["Memories about the changed code"] = list(map(_memory, result.related_memories))
    sections["Not judged"] = list(_unjudged(result.unjudged))
    parts = ["\n  ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
    parts += [outline(result.extra), "\n".join(f"note: {note}" for note in presentation.notes)]
    body = _within("\n\n".join(filter(None, parts)), presentation.room)
    return "\n\n".join(filter(None, [body, _conclusion(result, remarks)]))


def _faults(remarks: Sequence[Remark]) -> Iterator[str]:
    """Yield each fault once, and below it each line that has it."""
    faults: dict[tuple[str, str], list[Remark]] = {}
    for remark in remarks:
        faults.setdefault((remark.message, remark.why), []).append(remark)
    for (message, why), sites in faults.items():
        if len(sites) == 1:
            yield f"{sites[0].place} {message}"
            yield from (f"    {site.source}" for site in sites if site.source)
        else:
            yield f"In {len(sites):,} places: {message}"
            yield from (f"    {site.place}  {site.source}".rstrip() for site in sites)
        if why:
            yield f"    Why: {why}"


def _memory(memory: MemorySummary) -> str:
    marks = filter(
        None, (memory.type, memory.outcome, "stale" if memory.stale else None, memory.provenance)
    )
    return f"#{memory.id} {memory.title} ({', '.join(marks)})"


def _unjudged(files: Sequence[Unjudged]) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for file in files:
        by_reason.setdefault(file.reason, []).append(file.relative_path)
    for reason, paths in by_reason.items():
        more = f" and {len(paths) - NAMED_UNJUDGED:,} more" if paths[NAMED_UNJUDGED:] else ""
        yield f"{', '.join(paths[:NAMED_UNJUDGED])}{more}: {reason}"


def _within(text: str, room: int | None) -> str:
    if room is None or len(text) <= room:
        return text
    lines = text.split("\n")
    kept = sum(end <= room for end in accumulate(len(line) + 1 for line in lines))
    rest = f"And {count_of(len(lines) - kept, 'more line')}: `kundun check` prints them all."
    return "\n".join([*lines[:kept], rest])


def _conclusion(verdict: Verdict, remarks: Sequence[Remark]) -> str:
    """Return the last line, whose first word tells a broken change from one that may be sound."""
    counts = Counter(remark.tier for remark in remarks)
    faults = _counted({"violation": counts["violation"], "broken place": counts["broken"]})
    files = count_of(verdict.files_checked, "changed file")
    sentences = [f"BROKEN: {faults}, from {files}."] if faults else []
    if verdict.failed_plugins:
        failed = " and ".join(f"`{plugin}`" for plugin in verdict.failed_plugins)
        sentences.append(f"INCOMPLETE: {failed} failed to judge {files}.")
    elif not faults:
        sentences.append(f"Found nothing broken by {files}.")
    if doubts := _counted({"new finding": counts["warning"], "hint": counts["hint"]}):
        sentences.append(f"Look at {doubts}.")
    if verdict.unjudged:
        sentences.append(f"{count_of(len(verdict.unjudged), 'file')} could not be judged.")
    return " ".join(sentences)


def _counted(counts: dict[str, int]) -> str:
    return " and ".join(count_of(count, noun) for noun, count in counts.items() if count)


def refusal(result: CommitVerdict) -> str:
    shown = Verdict(violations=result.violations[:SHOWN_BY_HOOK]).remarks()
    parts = ["\n".join(_faults(shown))]
    if more := len(result.violations[SHOWN_BY_HOOK:]):
        parts.append(f"And {more:,} more: `kundun check --staged` lists them all.")
    return "\n\n".join([*parts, OVERRIDE]) if shown else ""


def hook_changes(reply: Reply) -> str:
    lines = (c["diff"] if reply["dryRun"] else f"Changed {c['path']}" for c in reply["changes"])
    return "\n".join(lines) or "Nothing to change."


def alert_line(alert: Reply) -> str:
    place = f"{alert['relativePath']}:{alert['line']}"
    owner = ", ".join(filter(None, (f"memory #{alert['memoryId']}", alert.get("provenance"))))
    return f"{place} {alert['message']}: {alert['title']} ({owner})"


def alerts(reply: Reply) -> str:
    return "\n".join(f"{alert['at']}  {alert_line(alert)}" for alert in reply["alerts"])
