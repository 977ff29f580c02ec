"""`context_for`: choose the answer that a task's kind calls for."""

import attrs
from msgspec.structs import replace

from kundun.api import Project, limits
from kundun_briefing import context, flows
from kundun_briefing.budget import Budget, characters_for, cost
from kundun_briefing.parameters import ContextParameters
from kundun_briefing.results import Context
from kundun_briefing.tour.answer import tour
from kundun_briefing.tour.questions import is_asked_for

LONGEST_QUESTION = 500  # a longer text is a report, whatever it asks along the way
SMALLEST_BUDGET = 200  # tokens, below which only a place to start fits
GUESSED_CHAIN = 0.4  # the most of a budget that a chain takes, where its ends were searched for


def context_for(project: Project, given: ContextParameters) -> Context:
    if len(given.task) > LONGEST_QUESTION or given.budget < SMALLEST_BUDGET:
        return context.context_for(project, given)
    if is_asked_for(given.task, project.root.name):
        return tour(project, lambda: _budget(project, given))
    flow = flows.asked_for(project, given.task)
    if flow and flow.is_named:
        if answer := flows.answer(project, given.task, flow, lambda: _budget(project, given)):
            return answer
    elif flow:
        chain = {"chain": list(flow.steps)}
        if cost(chain) <= _budget(project, given).share(GUESSED_CHAIN):
            project.note("The chain's ends are the best matches for the question's words.")
            left = (_budget(project, given).whole - cost(chain)) // limits.CHARACTERS_PER_TOKEN
            ranked = context.context_for(project, attrs.evolve(given, budget=left))
            return replace(ranked, extra={**chain, **ranked.extra})
    return context.context_for(project, given, is_on_a_flow=flows.asks_how_it_works(given.task))


def _budget(project: Project, given: ContextParameters) -> Budget:
    """Return what is left for an answer's parts, beside its keys and the notes made so far."""
    budget = Budget(characters_for(project, given.budget))
    with project.scope() as call:
        budget.left -= cost(Context(confidence="high"))
        budget.left -= cost({"ok": True, "notes": call.notes, **call.extras})
    return budget
