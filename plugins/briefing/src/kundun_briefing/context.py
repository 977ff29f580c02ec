"""All that a task needs, within a budget."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from kundun.api import InvalidArgument, Project, Reply, limits
from kundun_briefing import related
from kundun_briefing.budget import Budget, cost
from kundun_briefing.excerpts import Passage, passages
from kundun_briefing.neighbours import neighbours_of
from kundun_briefing.parameters import ContextParameters
from kundun_contracts.code import CodeSearch

# The most that each part may take. Code gets whatever they leave.
MEMORIES, TASKS, NEIGHBOURS, READ_NEXT, NOTES = 0.3, 0.08, 0.1, 0.05, 0.25
OTHER_PLUGINS = 0.15
# Small excerpts of the chosen passages take this much, and the rest lengthens the best.
BREADTH = 0.6
SMALLEST_EXCERPT = 550
CHARACTERS_PER_HIT = 200
FEWEST_HITS, MOST_HITS = 15, 200
# A passage that scores below this share of the best is noise, however large the budget.
RELEVANT = 0.25
SUGGESTIONS = 4


def context_for(project: Project, given: ContextParameters) -> Reply:
    if not given.task.strip():
        raise InvalidArgument("The task is empty.", "Say what you are about to do.")
    characters = given.budget * limits.CHARACTERS_PER_TOKEN
    if project.caller.is_mcp:
        characters = min(characters, limits.REPLY_CHARACTERS)
    found = _search(project, given.task, characters)
    chosen = _chosen(found, characters)
    known = related.knowledge(project, given.task, [passage.span for passage in chosen])
    neighbours = neighbours_of(project, chosen)

    budget = _after_envelope(project, characters)
    memories = budget.take(
        related.shortened(known.related_memories, budget.share(MEMORIES)),
        MEMORIES if found else 1 - TASKS,
    )
    tasks = budget.take(known.related_tasks, TASKS if found else 1)
    extra = dict(budget.take(known.extra.items(), OTHER_PLUGINS))
    if left_out := known.extra.keys() - extra.keys():
        extra["truncated"] = dict.fromkeys(sorted(left_out), 1)
        budget.left -= cost(extra["truncated"]) + len("truncated")
    neighbours = budget.take(neighbours, NEIGHBOURS)
    excerpts = _excerpts(chosen, budget.left - budget.share(READ_NEXT))
    budget.left -= sum(map(cost, excerpts.values()))
    named = {one["target"] for one in neighbours}
    unread = [target for target in dict.fromkeys(_unread(found, excerpts)) if target not in named]
    reply = {
        "code": list(excerpts.values()),
        "neighbours": neighbours,
        "memories": memories,
        "tasks": tasks,
        "readNext": budget.take(unread[:SUGGESTIONS], 1),
    }
    return reply | {key: value for key, value in extra.items() if key not in reply}


def _search(project: Project, task: str, characters: int) -> list[Passage]:
    search = project.service(CodeSearch)
    if search is None:
        project.note("Finding code needs the search plugin.")
        return []
    limit = min(max(FEWEST_HITS, characters // CHARACTERS_PER_HIT), MOST_HITS)
    hits = search.rank(task, limit)
    if not hits:
        project.note("No code matches. Name a symbol, a file or an error message.")
    return passages(project.index, (h for h in hits if h.score >= RELEVANT * hits[0].score))


def _chosen(found: Sequence[Passage], characters: int) -> Sequence[Passage]:
    """The first passages, as many as there is room to give a glimpse of."""
    glimpses = (one.excerpt(SMALLEST_EXCERPT) for one in found)
    sizes = accumulate(cost(one) if one else 2 * SMALLEST_EXCERPT for one in glimpses)
    return found[: max(1, sum(size <= characters * BREADTH for size in sizes))]


def _after_envelope(project: Project, characters: int) -> Budget:
    """Pay for what the dispatcher adds to a reply. No note may be made after this."""
    budget = Budget(characters)
    keys = ("code", "neighbours", "memories", "tasks", "readNext", "notes")
    with project.scope() as call:
        budget.left -= cost({"ok": True, **dict.fromkeys(keys, ()), **call.extras})
        call.notes[:] = budget.take(dict.fromkeys(call.notes), NOTES)
    return budget


def _excerpts(chosen: Sequence[Passage], room: int) -> dict[int, Reply]:
    """Excerpts by the rank of their passage.

    As many as possible get a small one. The rest of the room lengthens them: by shares that fall
    with rank, and then with what is still left, the best first.
    """
    excerpts: dict[int, Reply] = {}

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


def _unread(found: Sequence[Passage], excerpts: dict[int, Reply]) -> Iterator[str]:
    """Targets for `read_symbol`: what was shown in part, or had no room."""
    for rank, passage in enumerate(found):
        if rank not in excerpts or excerpts[rank].get("partial"):
            yield passage.target
