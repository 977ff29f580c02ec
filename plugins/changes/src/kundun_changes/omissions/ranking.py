"""This plugin's second section of `kundun check`: the files that a change probably left out."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import exp

from kundun.api import Check, CheckResult, FileChange, Omission, Project
from kundun_changes.omissions.edits import Edit
from kundun_changes.omissions.lookup import Lookup
from kundun_changes.omissions.reasons import reason_for
from kundun_changes.omissions.signals import Candidate, Signals, candidates
from kundun_changes.omissions.weights import WITH_HISTORY, WITHOUT_HISTORY
from kundun_graph.resolution.files import SKIPPED_ROLES

LISTED = 5
MOST_EDITS = 30
# A file that nearly always changes with an edited one is named, whatever its role.
NEARLY_ALWAYS = 0.85
FEWEST_TOGETHER = 5


class LastEdits:
    """An agent checks again and again, and most of its files are as they were the last time."""

    def __init__(self, project: Project) -> None:
        self.edits: Mapping[tuple[str, ...], Edit] = {}


def check(project: Project, request: Check) -> CheckResult:
    if request.violations_only or not (edits := edits_of(project, request.changes)):
        return CheckResult()
    lookup = Lookup(project, edits)
    found = candidates(lookup, edits, lookup.layout.ids_of(request.changes))
    return CheckResult(usually_changed_too=omissions(lookup, edits, found))


def edits_of(project: Project, changes: Sequence[FileChange]) -> list[Edit]:
    """Return the edits that are worth reading, those of source files first."""
    files = {change: project.index.file(change.path) for change in changes}
    roles = {change: file.role if file else "source" for change, file in files.items()}
    written = [change for change in changes if roles[change] not in SKIPPED_ROLES]
    written.sort(key=lambda change: roles[change] != "source")
    # Every translation has the same keys, so one says it all.
    translated = [change for change in changes if roles[change] == "translation"][:1]
    last = project.state(LastEdits)
    edits: dict[tuple[str, ...], Edit] = {}
    for change in (*written, *translated)[:MOST_EDITS]:
        key = change.status, change.old_path, change.path, change.old_text, change.text
        edits[key] = last.edits.get(key) or Edit(change)
    last.edits = edits
    return [edit for edit in edits.values() if not edit.is_empty]


def omissions(lookup: Lookup, edits: Sequence[Edit], found: Sequence[Candidate]) -> list[Omission]:
    """Return the likeliest files. One for which no reason can be given is passed over."""
    weights, least = WITH_HISTORY if lookup.has_history else WITHOUT_HISTORY
    chances = _chances(found, weights)
    # The model shares one chance among equals, yet all of these may be missing at once.
    habits = _habits(lookup, edits)
    for file, _, signals in found:
        if file.path in habits or "sweep" in signals or "twin" in signals:
            chances[file.path] = max(chances[file.path], least)
    likely = [candidate for candidate in found if chances[candidate.file.path] >= least]
    likely.sort(key=lambda candidate: -chances[candidate.file.path])
    return list(islice(_explained(lookup, likely), LISTED))


def _chances(found: Sequence[Candidate], weights: Signals) -> dict[str, float]:
    """Return each path's chance of being the one left out. The rest is the chance that none is."""
    odds = {
        file.path: exp(sum(weights.get(name, 0) * value for name, value in signals.items()))
        for file, _, signals in found
    }
    total = 1 + sum(odds.values())
    return {path: own / total for path, own in odds.items()}


def _habits(lookup: Lookup, edits: Sequence[Edit]) -> set[str]:
    return {
        pair.path
        for edit in edits
        for pair in lookup.co_changes[edit.change.old_path]
        if pair.together >= max(FEWEST_TOGETHER, NEARLY_ALWAYS * pair.commits)
    }


def _explained(lookup: Lookup, likely: Sequence[Candidate]) -> Iterator[Omission]:
    for file, clues, _ in likely:
        if reason := reason_for(clues, lookup.text(file.id)):
            advice = ". It is generated: make it again." if file.role == "generated" else ""
            yield Omission(relative_path=file.path, reason=reason.text + advice, line=reason.line)
