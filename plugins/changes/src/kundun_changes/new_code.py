"""The lines that a change adds to code, and what was there before."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kundun.api import FileChange, Reference
from kundun_changes.allowance import Allowance
from kundun_changes.removals import Removal
from kundun_graph.resolution.files import SKIPPED_ROLES
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.units import Unit

MAX_LINES = 10_000
# Code here is a test's input or a pattern for new projects, and need not work where it lies.
SAMPLES = re.compile(r"(?:^|/)(?:_*(?:test)?fixtures_*|testdata|stubs|snippets|[^/]*\{\{[^/]*)/")


class NewCode(NamedTuple):
    """A changed file as it is now. `references` are those on its added lines that it lacked."""

    change: FileChange
    unit: Unit
    old: Unit | None
    lines: set[int]
    references: list[Reference]


def new_code(
    graph: Graph, changes: Sequence[FileChange], removed: Sequence[Removal], allowance: Allowance
) -> Iterator[NewCode]:
    earlier = {removal.change: removal.old for removal in removed}
    room = MAX_LINES
    for change in changes:
        file = graph.index.file(change.path)
        if not file or file.role in SKIPPED_ROLES or SAMPLES.search(file.path):
            continue
        if change.status == "removed" or not change.is_parsed:
            continue
        if graph.index.text(file) != change.text:
            allowance.leave(change, "it has changed since it was staged")
            continue
        if room < 0:
            allowance.leave(
                change, f"only the first {MAX_LINES:,} new lines are searched for faults"
            )
            continue
        unit, old = graph.unit(file), earlier.get(change)
        lines = {number for number, _ in change.added_lines}
        room -= len(lines) if unit.facts.references else 0
        yield NewCode(change, unit, old, lines, _new_references(unit, old, lines))


def _new_references(unit: Unit, old: Unit | None, lines: set[int]) -> list[Reference]:
    """Leave out those that are only moved or laid out anew: if they fail, they did before."""
    added = [reference for reference in unit.facts.references if reference.line in lines]
    if old is None:
        return added
    names = {reference.name for reference in added}
    now, before = (
        Counter(_identity(each, found) for found in each.facts.references if found.name in names)
        for each in (unit, old)
    )
    more = now - before
    return [reference for reference in added if _identity(unit, reference) in more]


def _identity(unit: Unit, reference: Reference) -> tuple[str, str, str]:
    owner = unit.owner(reference)
    return owner.symbol.parent if owner else "", reference.receiver, reference.name
