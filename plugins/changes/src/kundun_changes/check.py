"""This plugin's section of `kundun check`: what a change leaves behind or no longer fits."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import (
    Breakage,
    BrokenCall,
    Check,
    CheckResult,
    DanglingReference,
    File,
    Mention,
    Project,
)
from kundun_changes.allowance import Allowance
from kundun_changes.broken_calls import new_broken_calls, outdated_calls
from kundun_changes.broken_imports import imports_left_behind, new_broken_imports
from kundun_changes.dangling import Removal, dangling_in, removals
from kundun_changes.new_code import NewCode, new_code
from kundun_changes.precedents import Precedents
from kundun_changes.unimplemented import unimplemented
from kundun_changes.unknown_members import unknown_members
from kundun_changes.unknown_names import unknown_names
from kundun_graph.cache import graph_of
from kundun_graph.mentions import FIELD_KINDS, lines_holding
from kundun_graph.rendering import capped
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.units import Definition

LISTED = 100
LISTED_MENTIONS = 30
MAX_NAMES = 200
LINE_CHARACTERS = 160
UNEDITED_ROLES = ("vendored", "generated", "translation")
PLAIN_WORD = re.compile(r"_*[A-Z]?[a-z]*[?!]?")
CHANGELOG = re.compile(
    r"(?i)(?:^|/)(?:change(?:s|log)|history|news|releases?|upgrad\w*|migrations?)\b"
)


def check(project: Project, request: Check) -> CheckResult:
    if request.violations_only or not request.changes:
        return CheckResult()
    with graph_of(project) as graph:
        removed = removals(project, graph, request.changes)
        allowance = Allowance(graph, len(request.changes))
        changed = list(new_code(graph, request.changes, removed, allowance))
        new_calls, new_problems = _faults_of_new_code(graph, changed, allowance)
        broken = _distinct([*outdated_calls(graph, removed, changed, allowance), *new_calls])
        dangling = dangling_in(graph, removed, allowance)
        known = {(reference.relative_path, reference.line) for reference in dangling}
        mentions = [m for m in _mentions(graph, removed) if (m.relative_path, m.line) not in known]
        sites: list[DanglingReference | BrokenCall] = [*dangling, *broken]
        proved = {(site.relative_path, site.line) for site in sites if site.certainty == "exact"}
        problems = [
            problem
            for problem in dict.fromkeys([*new_problems, *imports_left_behind(graph, removed)])
            if (problem.relative_path, problem.line) not in proved
        ]
    return CheckResult(
        dangling_references=capped(project, dangling, LISTED, "dangling references"),
        mentions=capped(project, mentions, LISTED_MENTIONS, "mentions of removed names"),
        broken_calls=capped(project, broken, LISTED, "broken calls"),
        problems=capped(project, problems, LISTED, "problems"),
        unjudged=allowance.unjudged,
    )


def _distinct(calls: Sequence[BrokenCall]) -> list[BrokenCall]:
    """Return each broken call once, the surest first."""
    found: dict[tuple[str, int, str], BrokenCall] = {}
    for call in sorted(calls, key=lambda call: call.certainty):
        found.setdefault((call.relative_path, call.line, call.target), call)
    return list(found.values())


def _faults_of_new_code(
    graph: Graph, changed: Sequence[NewCode], allowance: Allowance
) -> tuple[list[BrokenCall], list[Breakage]]:
    """Once the graph stops reading, a doubt may go unseen, and so nothing more is proved."""
    precedents, calls = Precedents(graph, changed), list[BrokenCall]()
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


def _mentions(graph: Graph, removed: Sequence[Removal]) -> Iterator[Mention]:
    """Yield the lines that still hold a name which no definition has any more."""
    gone = {
        definition.symbol.name: definition
        for removal in removed
        if removal.definitions and removal.change.old_role not in UNEDITED_ROLES
        for definition in removal.definitions
        if not definition.is_local
        and (
            definition.is_callable
            or not PLAIN_WORD.fullmatch(definition.symbol.name)
            or definition.is_type
        )
    }
    for name, definition in list(gone.items())[:MAX_NAMES]:
        is_defined = any(entry.name == name for entry in graph.index.symbol_entries(name))
        if is_defined or not re.fullmatch(r"[\w$]+[?!]?", name):
            continue
        for file, line in lines_holding(graph, name):
            text = graph.index.lines(file)[line - 1].strip()
            is_current = file.role not in UNEDITED_ROLES and not CHANGELOG.search(file.path)
            if is_current and _is_written_in(text, definition, file):
                yield Mention(file.path, line, definition.target, text[:LINE_CHARACTERS])


def _is_written_in(line: str, gone: Definition, file: File) -> bool:
    """Return whether a line that holds a removed name may mean the removed thing by it."""
    name, rules = re.escape(gone.symbol.name), gone.unit.rules
    if file.language == gone.unit.file.language or file.language in rules.loose_arity:
        # `$name` is another name, and where a member needs its object, a bare name is a local's.
        needs_object = gone.symbol.kind in FIELD_KINDS and not rules.implicit_self
        as_member = rf"""(?:[.>'"`{{]|::\$?){name}\b|\b{name}\??:|\b{name}=|[{{,] {name}(?:,| }})"""
        if not re.search(as_member if needs_object else rf"(?<![\w$]){name}|::\${name}", line):
            return False
    # A name that is an everyday word counts only where it is written as code.
    as_code = rf"(?:::|->|[@`#]){name}\b|\b{name}\("
    return not PLAIN_WORD.fullmatch(gone.symbol.name) or bool(re.search(as_code, line))
