"""All that a task needs, within a budget."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kundun.api import InvalidArgument, Project
from kundun_briefing import related
from kundun_briefing.budget import Budget, characters_for, cost
from kundun_briefing.excerpts import Excerpt, Passage, passages
from kundun_briefing.neighbours import calls_around, neighbours_of
from kundun_briefing.parameters import ContextParameters
from kundun_briefing.results import Context
from kundun_contracts.code import LEADING_FILES, CodeSearch, Ranking


class ByLength(NamedTuple):
    """A figure for a short question, and one for a report. Other tasks lie between."""

    question: float
    report: float

    def count_at(self, breadth: float) -> int:
        return round(self.question + (self.report - self.question) * breadth)

    def ratio_at(self, breadth: float) -> float:
        return self.question * math.pow(self.report / self.question, breadth)


# The most that each part may take. Code gets whatever they leave.
MEMORIES, TASKS, NEIGHBOURS, READ_NEXT, NOTES = 0.3, 0.08, 0.1, 0.05, 0.25
# Small excerpts of the chosen passages take this much, and the rest lengthens the best.
SMALL_EXCERPTS = 0.7
SMALLEST_EXCERPT = 550
CHARACTERS_PER_HIT = 100
FEWEST_HITS, MOST_HITS = 15, 200
# Passages less likely than this, beside the best, are left out however large the budget.
LEAST_LIKELY = ByLength(0.03, 0.002)
# From this probability up the confidence is high. Below the other, the answer is a miss.
CONFIDENT, MISSED = 0.82, 0.15
# A reply of low confidence names the best passages, and the best of each leading file. The first
# files come with their most telling lines.
LISTED_PASSAGES = ByLength(4, 12)
LISTED_FILES = 12
GLIMPSES = ByLength(8, 2)
MISS_CHARACTERS = 1_900
SUGGESTIONS = 4
OTHER_FILES_CHARACTERS = 800  # for naming the leading files that a confident reply does not show
UNSURE = "Unsure, so these are only places. Read one, or try an exact search."
FOLLOW_THE_FLOW = "`find_references` with `to` and `source` gives the code between two functions."
MAY_BE_PARTIAL = "One of the first three files is probably right. The task may need others too."


def context_for(
    project: Project, given: ContextParameters, *, is_on_a_flow: bool = False
) -> Context:
    if not given.task.strip():
        raise InvalidArgument("The task is empty.", "Say what you are about to do.")
    characters = characters_for(project, given.budget)
    ranking = _search(project, given.task, characters)
    if ranking.confidence < MISSED:
        characters = min(characters, MISS_CHARACTERS)
    least = LEAST_LIKELY.ratio_at(ranking.breadth)
    found = passages(project.index, (hit for hit in ranking.passages if hit.likelihood >= least))
    chosen = _chosen(found, characters)
    known = related.knowledge(project, given.task, [passage.span for passage in chosen])
    is_confident = ranking.confidence * _share_shown(found, chosen) >= CONFIDENT
    neighbours = neighbours_of(project, chosen) if is_confident else []
    is_unsure = not is_confident and ranking.confidence >= MISSED
    calls = list(calls_around(project, found)) if is_unsure and is_on_a_flow else []
    may_be_partial = is_confident and ranking.breadth > 0
    if is_unsure:
        project.note(f"{UNSURE} {FOLLOW_THE_FLOW}" if calls else UNSURE)
    elif may_be_partial:
        project.note(MAY_BE_PARTIAL)
    budget = _after_envelope(project, characters)
    memories = budget.take(
        related.shortened(known.related_memories, budget.share(MEMORIES)),
        MEMORIES if found else 1 - TASKS,
    )
    tasks = budget.take(known.related_tasks, TASKS if found else 1)
    extra = related.extra_within(known.extra, budget)
    neighbours = budget.take(neighbours, NEIGHBOURS)
    for_other_files = min(OTHER_FILES_CHARACTERS, budget.share(2 * READ_NEXT))
    room = budget.left - max(budget.share(READ_NEXT), for_other_files if may_be_partial else 0)
    excerpts = _excerpts(chosen, room) if is_confident else _places(found, ranking.breadth, room)
    budget.left -= sum(map(cost, excerpts.values()))
    if calls and budget.take_key("calls", 1):
        extra["calls"] = budget.take(calls, 1)
    named = {neighbour.target for neighbour in neighbours}
    other_files = _in_other_files(found, excerpts) if may_be_partial else []
    unread = [target for target in dict.fromkeys(_unread(found, excerpts)) if target not in named]
    read_next = dict.fromkeys([*unread[:1], *other_files, *unread[:SUGGESTIONS]])
    return Context(
        confidence="high" if is_confident else "low",
        code=list(excerpts.values()),
        neighbours=neighbours,
        memories=memories,
        tasks=tasks,
        read_next=budget.take(read_next, 1),
        extra=extra,
    )


def _search(project: Project, task: str, characters: int) -> Ranking:
    search = project.service(CodeSearch)
    if search is None:
        project.note("Finding code needs the search plugin.")
        return Ranking([], 0, 0)
    ranking = search.rank(task, min(max(FEWEST_HITS, characters // CHARACTERS_PER_HIT), MOST_HITS))
    if not ranking.passages:
        project.note("No code matches. Name a symbol, a file or an error message.")
    elif ranking.confidence < MISSED:
        project.note("Little here matches. Try the project's own words, or an exact search.")
    return ranking


def _chosen(found: Sequence[Passage], characters: int) -> Sequence[Passage]:
    """Return the first passages, as many as there is room to show a part of."""
    room = characters * SMALL_EXCERPTS
    for count, passage in enumerate(found):
        part = passage.excerpt(SMALLEST_EXCERPT)
        room -= cost(part) if part else 2 * SMALLEST_EXCERPT
        if room < 0:
            return found[: max(1, count)]
    return found


def _share_shown(found: Sequence[Passage], chosen: Sequence[Passage]) -> float:
    """Return how much of the chance in the leading files a small budget has room for."""
    chances: dict[int, float] = {}
    for passage in found:
        if len(chances) < LEADING_FILES:
            chances.setdefault(passage.file.id, passage.score)
    shown = {passage.file.id for passage in chosen}
    return sum(chances.get(file_id, 0) for file_id in shown) / (sum(chances.values()) or 1)


def _after_envelope(project: Project, characters: int) -> Budget:
    """Pay for what the dispatcher adds to a reply. No note may be made after this."""
    budget = Budget(characters)
    keys = ("code", "neighbours", "memories", "tasks", "readNext", "notes")
    with project.scope() as call:
        budget.left -= cost(
            {"ok": True, "confidence": "high", **dict.fromkeys(keys, ()), **call.extras}
        )
        call.notes[:] = budget.take(dict.fromkeys(call.notes), NOTES)
    return budget


def _excerpts(chosen: Sequence[Passage], room: int) -> dict[int, Excerpt]:
    """Return excerpts by the rank of their passage.

    As many as possible get a small one. The rest of the room lengthens them: by shares that fall
    with rank, and then with what is still left, the best first.
    """
    excerpts: dict[int, Excerpt] = {}

    def lengthen(rank: int, by: float) -> None:
        nonlocal room
        held = cost(excerpts[rank]) if rank in excerpts else 0
        if excerpt := chosen[rank].excerpt(held + min(int(by), room)):
            excerpts[rank] = excerpt
            room -= cost(excerpt) - held

    for rank in range(len(chosen)):
        lengthen(rank, SMALLEST_EXCERPT)
        if rank not in excerpts:  # long lines
            lengthen(rank, 2 * SMALLEST_EXCERPT)
    weights = [passage.score / (rank + 1) for rank, passage in enumerate(chosen)]
    for rank, weight in enumerate(weights):
        lengthen(rank, room * weight / sum(weights[rank:]))
    for rank in range(len(chosen)):
        lengthen(rank, room)
    return dict(sorted(excerpts.items()))


def _places(found: Sequence[Passage], breadth: float, room: int) -> dict[int, Excerpt]:
    """Return where to look, by the rank of the passage. Bodies that may well be wrong mislead."""
    best, glimpses = LISTED_PASSAGES.count_at(breadth), GLIMPSES.count_at(breadth)
    places: dict[int, Excerpt] = {}
    files: set[int] = set()
    for rank, passage in enumerate(found):
        is_new = passage.file.id not in files and len(files) < LISTED_FILES
        if rank < best or is_new:
            glimpse = passage.glimpse() if is_new and len(files) < glimpses else None
            place = glimpse if glimpse and cost(glimpse) <= room else passage.place()
            if (room := room - cost(place)) < 0:
                break
            places[rank] = place
            files.add(passage.file.id)
    return places


def _unread(found: Sequence[Passage], excerpts: dict[int, Excerpt]) -> Iterator[str]:
    """Yield targets for `read_symbol`: what was shown in part, or had no room."""
    for rank, passage in enumerate(found):
        if rank not in excerpts or passage.has_more_than(excerpts[rank]):
            yield passage.target


def _in_other_files(found: Sequence[Passage], excerpts: dict[int, Excerpt]) -> list[str]:
    """Return the best target in each leading file that has no excerpt."""
    best: dict[str, str] = {}
    for passage in found:
        best.setdefault(passage.file.path, passage.target)
    shown = {excerpt.relative_path for excerpt in excerpts.values()}
    return [best[path] for path in list(best)[:LISTED_FILES] if path not in shown]
