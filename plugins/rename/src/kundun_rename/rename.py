"""`kundun rename`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from kundun.api import (
    Index,
    InvalidArgument,
    KundunError,
    NotFound,
    Project,
    by_file,
    count_of,
    limits,
    next_page,
    page,
    to_json,
    to_reply,
)
from kundun_graph.cache import graph_of
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.units import Definition
from kundun_rename.dialects import dialect_of
from kundun_rename.operations import RenameParameters
from kundun_rename.places import word_pattern
from kundun_rename.plan import Left, Plan, Reason
from kundun_rename.refusals import CannotRename
from kundun_rename.source import Edit, Source, edited, write_all

LINE_CHARACTERS = 160
LEAD_CHARACTERS = 40
ROOM_FOR_NOTES = 4_000
HEADINGS: dict[Reason, str] = {
    "unsure": "Left alone, though these may mean it:",
    "text": "Left alone, as no reference was understood there:",
    "other": "Left alone, as they mean something else:",
}


class EditedLine(NamedTuple):
    """`certainty` is `likely` where the type of the receiver is a guess."""

    relative_path: str
    line: int
    before: str
    after: str
    certainty: str = "exact"


class LeftLine(NamedTuple):
    relative_path: str
    line: int
    text: str
    reason: Reason


class Renaming(NamedTuple):
    """`total` counts the lines of both lists, which are paged as one."""

    name: str
    new_name: str
    applied: bool
    files: int
    edit_count: int
    unsure_count: int
    text_count: int
    total: int
    edits: Sequence[EditedLine]
    review: Sequence[LeftLine]
    next_offset: int | None = None


class Change(NamedTuple):
    source: Source
    line: int
    edits: list[Edit]


def rename_symbol(project: Project, given: RenameParameters) -> Renaming:
    with graph_of(project) as graph:
        try:
            return _rename(project, graph, given)
        except KundunError as error:
            refusal = error  # raised below, so that the graph stays warm for the next try
    raise refusal


def _rename(project: Project, graph: Graph, given: RenameParameters) -> Renaming:
    _require_whole_index(project)
    plan = Plan(project, graph, _targets(graph, given.target), given.new_name.strip())
    if given.apply:
        if plan.obstacle:
            raise plan.obstacle
        write_all({source: source.with_edits(edits) for source, edits in plan.edits.items()})
    for note in plan.notes():
        project.note(note)
    return _reply(project, plan, given)


def _require_whole_index(project: Project) -> None:
    if project.indexer.paused or not project.indexer.meta().get("complete"):
        raise KundunError(
            "The index is not complete or is paused, so a rename could miss some uses.",
            "Wait for the scan, or end a pause with `kundun indexing resume`.",
            code="index_incomplete",
        )


def _targets(graph: Graph, target: str) -> list[Definition]:
    """Return what a TARGET names: one definition, or all overloads of one."""
    try:
        chosen = graph.index.locate_one(target)
    except NotFound:
        if graph.models.fields_named(target):
            raise CannotRename(
                f"`{target[:80]}` is a column, which only a new migration can rename.",
                "`references` with `mentions` lists the lines to change with it.",
            ) from None
        raise
    if chosen.symbol is None:
        raise InvalidArgument(
            f"`{target[:80]}` names a file, or a line outside any definition.",
            "Name a definition, as `path::name`. Files are not renamed.",
        )
    locations = [found for found in graph.index.locate(target) if found.target == chosen.target]
    found = [definition for location in locations for definition in graph.definitions(location)]
    if len({definition.symbol.kind for definition in found}) > 1 and not _share_a_name(found):
        lines = ", ".join(f"{chosen.file.path}:{d.symbol.start_line}" for d in found)
        cause = f"`{target[:80]}` names both a field and a method."
        raise KundunError(cause, f"Choose one: {lines}.", code="ambiguous_target")
    return found


def _share_a_name(found: Sequence[Definition]) -> bool:
    return dialect_of(found[0].unit).one_namespace or len({d.is_callable for d in found}) == 1


def _reply(project: Project, plan: Plan, given: RenameParameters) -> Renaming:
    changes, review = list(_changes(plan)), plan.review()
    counts = Counter(left.reason for left in review)
    unsure = counts["unsure"]
    # What may be missing comes first: after `apply` there is no second page to ask for.
    lines: list[Change | Left] = [*review[:unsure], *changes, *review[unsure:]]
    room = limits.REPLY_CHARACTERS - ROOM_FOR_NOTES
    shown: list[EditedLine | LeftLine] = []
    for line in page(lines, given.limit, given.offset)[0]:
        item = (
            _left_line(project.index, plan, line)
            if isinstance(line, Left)
            else _edited_line(project.index, plan, line)
        )
        if project.caller.is_mcp:
            room -= len(to_json(to_reply(item))) + 1
        if room < 0 and shown:
            break
        shown.append(item)
    end = given.offset + len(shown)
    if given.apply and end < len(lines):
        project.note(f"The lists are cut. `search --exact {plan.name}` shows what is left.")
    return Renaming(
        name=plan.name,
        new_name=plan.new,
        applied=given.apply,
        files=len(plan.edits),
        edit_count=len(changes),
        unsure_count=unsure,
        text_count=counts["text"],
        total=len(lines),
        edits=[item for item in shown if isinstance(item, EditedLine)],
        review=[item for item in shown if isinstance(item, LeftLine)],
        next_offset=end if end < len(lines) and not given.apply else None,
    )


def _changes(plan: Plan) -> Iterator[Change]:
    homes = {member.unit.file for member in plan.family}
    for source in sorted(
        plan.edits, key=lambda source: (source.file not in homes, source.file.path)
    ):
        for line, edits in groupby(sorted(plan.edits[source]), attrgetter("line")):
            yield Change(source, line, list(edits))


def _edited_line(index: Index, plan: Plan, change: Change) -> EditedLine:
    source, line, edits = change
    before = index.lines(source.file)[line - 1]
    if before == source.lines[line - 1]:
        after = edited([before], (edit._replace(line=1) for edit in edits))[0]
    else:  # it holds a secret, which a reply may not
        after = word_pattern(plan.name).sub(plan.new, before)
    certainty = "likely" if (source.file, line) in plan.likely else "exact"
    start = edits[0].start
    return EditedLine(source.file.path, line, _cut(before, start), _cut(after, start), certainty)


def _left_line(index: Index, plan: Plan, left: Left) -> LeftLine:
    text = "".join(index.lines(left.file)[left.line - 1 : left.line])
    return LeftLine(left.file.path, left.line, _cut(text, text.find(plan.name)), left.reason)


def _cut(text: str, column: int) -> str:
    """Return a line without its indentation or, if it is long, its part around a column."""
    if len(text.strip()) <= LINE_CHARACTERS:
        return text.strip()
    start = max(0, column - LEAD_CHARACTERS)
    head, tail = text[:start].strip(), text[start + LINE_CHARACTERS :]
    return ("…" if head else "") + text[start:][:LINE_CHARACTERS].strip() + ("…" if tail else "")


def render(renaming: Renaming) -> str:
    parts = [by_file((edit.relative_path, _diff(edit)) for edit in renaming.edits)]
    for reason, lines in groupby(renaming.review, attrgetter("reason")):
        listing = by_file((left.relative_path, f"{left.line}: {left.text}") for left in lines)
        parts.append(f"{HEADINGS[reason]}\n{listing}")
    size = f"{count_of(renaming.edit_count, 'line')} of {count_of(renaming.files, 'file')}"
    what = f"`{renaming.name}` to `{renaming.new_name}` in {size}"
    sentences = [f"Renamed {what}." if renaming.applied else f"Not written. With `apply`: {what}."]
    if left := renaming.unsure_count + renaming.text_count:
        sentences.append(f"Review {count_of(left, 'more line')}: {renaming.unsure_count:,} unsure.")
    sentences.append(next_page(renaming.total, renaming.next_offset))
    return "\n\n".join(filter(None, (*parts, " ".join(sentences).strip())))


def _diff(edit: EditedLine) -> str:
    doubt = "  [likely]" if edit.certainty == "likely" else ""
    return f"{edit.line}: - {edit.before}\n{edit.line}: + {edit.after}{doubt}"
