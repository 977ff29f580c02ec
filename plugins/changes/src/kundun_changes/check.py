"""This plugin's section of `kundun check`: what a change leaves behind or no longer fits."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from kundun.api import (
    Breakage,
    BrokenCall,
    Check,
    CheckResult,
    DanglingReference,
    Mention,
    Project,
)
from kundun_changes.allowance import Allowance
from kundun_changes.broken_calls import new_broken_calls, outdated_calls
from kundun_changes.broken_imports import imports_left_behind, new_broken_imports
from kundun_changes.dangling import dangling_in
from kundun_changes.mentions import mentions_of
from kundun_changes.new_code import NewCode, new_code
from kundun_changes.precedents import Precedents
from kundun_changes.removals import removals
from kundun_changes.unimplemented import unimplemented
from kundun_changes.unknown_members import unknown_members
from kundun_changes.unknown_names import unknown_names
from kundun_changes.unread import unread_files
from kundun_graph.cache import graph_of
from kundun_graph.rendering import capped
from kundun_graph.resolution.graph import Graph

LISTED = 100
LISTED_MENTIONS = 30

Lesser = TypeVar("Lesser", Breakage, Mention)


def check(project: Project, request: Check) -> CheckResult:
    if request.violations_only or not request.changes:
        return CheckResult()
    with graph_of(project) as graph:
        removed = removals(graph, request.changes)
        allowance = Allowance(graph, len(request.changes))
        changed = list(new_code(graph, request.changes, removed, allowance))
        new_calls, new_problems = _faults_of_new_code(graph, changed, allowance)
        broken = _distinct([*outdated_calls(graph, removed, changed, allowance), *new_calls])
        dangling = dangling_in(graph, removed, allowance)
        problems = list(dict.fromkeys([*new_problems, *imports_left_behind(graph, removed)]))
        mentions = list(mentions_of(graph, removed))
        unread = list(unread_files(graph, request.changes, removed))
    sites: list[DanglingReference | BrokenCall] = [*dangling, *broken]
    problems = _apart_from(problems, [site for site in sites if site.certainty == "exact"])
    mentions = _apart_from(mentions, dangling)
    return CheckResult(
        dangling_references=capped(project, dangling, LISTED, "dangling references"),
        mentions=capped(project, mentions, LISTED_MENTIONS, "mentions of removed names"),
        broken_calls=capped(project, broken, LISTED, "broken calls"),
        problems=capped(project, problems, LISTED, "problems"),
        unjudged=[*allowance.unjudged, *unread],
    )


def _apart_from(
    remarks: Sequence[Lesser], told: Sequence[DanglingReference | BrokenCall]
) -> list[Lesser]:
    """Return the remarks on the lines of which nothing more exact is told."""
    places = {(site.relative_path, site.line) for site in told}
    return [remark for remark in remarks if (remark.relative_path, remark.line) not in places]


def _distinct(calls: Sequence[BrokenCall]) -> list[BrokenCall]:
    """Return each broken call once, the surest first."""
    found: dict[tuple[str, int, str], BrokenCall] = {}
    for call in sorted(calls, key=lambda call: call.certainty):
        found.setdefault((call.relative_path, call.line, call.target), call)
    return list(found.values())


def _faults_of_new_code(
    graph: Graph, changed: Sequence[NewCode], allowance: Allowance
) -> tuple[list[BrokenCall], list[Breakage]]:
    """Judge the added lines. Once the graph stops reading, a doubt may go unseen, so they pass."""
    precedents = Precedents(graph, changed)
    calls: list[BrokenCall] = []
    problems = list(problems_across(graph, changed))
    for code in changed:
        own_calls = list(new_broken_calls(graph, code, precedents))
        own_problems = list(problems_in(graph, code, precedents))
        if graph.was_cut:
            allowance.leave(code.change, "the change is too large to judge all its new lines")
        else:
            calls += own_calls
            problems += own_problems
    return calls, problems


def problems_across(graph: Graph, changed: Sequence[NewCode]) -> Iterator[Breakage]:
    yield from unimplemented(graph, changed)
    yield from unknown_names(graph, changed)


def problems_in(graph: Graph, code: NewCode, precedents: Precedents) -> Iterator[Breakage]:
    yield from new_broken_imports(graph, code, precedents)
    yield from unknown_members(graph, code, precedents)
