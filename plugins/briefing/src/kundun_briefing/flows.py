"""Answer "How does A reach B?" with the chain of calls between the two."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from kundun.api import FUNCTION_KINDS, Index, KundunError, Location, Project, Span
from kundun_briefing import related
from kundun_briefing.budget import Budget, cost
from kundun_briefing.excerpts import Excerpt
from kundun_briefing.results import Context
from kundun_contracts.code import CallGraph, CodeSearch, Step
from kundun_contracts.prose import looks_like_code
from kundun_contracts.routes import Routes

LEADS = (
    r"reach(?:es)?|(?:gets?|leads?|go(?:es)?|flows?|makes? it) (?:down |through )?(?:in)?to"
    r"|(?:ends?|winds?) up (?:in|at|calling|running)|arrives? at|results? in"
    r"|calls?|invokes?|triggers?|causes?"
)
QUESTIONS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:how|trace|follow|walk|^flow|(?:call|code|the) (?:path|chain|flow|way))"
        r"\b.*?\b(?:from|between) (?P<start>.+?) (?:(?:down |through )?(?:in)?to|and) (?P<end>.+)",
        r"\b(?:how|where|whether) (?:(?:do|does|did|can|could|would) )?"
        r"(?!(?:do |can )?(?:i|we|you|to) )"
        rf"(?P<start>.+?) (?:ever |eventually |finally )?(?:{LEADS}) (?P<end>.+)",
        rf"^(?:do|does|can) (?P<start>.+?) (?:ever |eventually )?(?:{LEADS}) (?P<end>.+)",
        r"\b(?:how|is|does)\b(?: is| are| does)? (?P<end>.+?) (?:gets? )?"
        r"(?:reached|reachable|called|invoked|triggered) (?:from|by) (?P<start>.+)",
    )
)
HOW_IT_WORKS = re.compile(r"(?i)\bhow (?:does|do|is|are) (?!(?:i|we|you) )|\bwhat happens\b")
SENTENCE_END = re.compile(r"[?!;\n]|\.(?=\s|$)")
WORD = re.compile(r"[\w$](?:[\w$./\\#-]|::|(?<=-)>)*")
FILLERS = frozenset(("the", "a", "an", "function", "method", "class", "call", "to", "handler"))
GUESSES = 5  # the functions that may be an end which is only described
CONFIRMING = 15  # the best passages for the whole question, which must bear out a guessed chain
FOLLOWED, FOLLOWED_FOR_A_GUESS = 4_000, 300  # the most definitions that are read for a chain
MEMORIES, TASKS = 0.25, 0.08  # the most of a budget that each takes
NEAR_LINES = (25, 12, 6, 3, 1)  # how much of each step is shown, as far as the budget allows


class End(NamedTuple):
    places: Sequence[Location]
    is_named: bool


class Flow(NamedTuple):
    """`is_named` is false where an end was only described, and so searched for."""

    steps: Sequence[Step]
    is_named: bool


def asks_how_it_works(task: str) -> bool:
    """Return whether a question is about a flow, whether or not it says from where to where."""
    return any(question.search(task) for question in (HOW_IT_WORKS, *QUESTIONS))


def asked_for(project: Project, task: str) -> Flow | None:
    """Return the chain that a question asks for, if it asks for one and one is known."""
    sentences = (" ".join(sentence.split()) for sentence in SENTENCE_END.split(task))
    matches = (question.search(sentence) for sentence in sentences for question in QUESTIONS)
    match = next(filter(None, matches), None)
    graph = project.service(CallGraph) if match else None
    if not (match and graph):
        return None
    start, end = _end(project, match["start"]), _end(project, match["end"])
    starts = [place for place in start.places if place not in end.places]
    if not (starts and end.places):
        return None
    is_named = start.is_named and end.is_named
    steps = graph.chain(starts, end.places, FOLLOWED if is_named else FOLLOWED_FOR_A_GUESS)
    if is_named and not steps:
        project.note("No chain of calls is known between the two. This is the code that matches.")
    is_told = steps and (is_named or _bears_on(project, task, steps))
    return Flow(steps, is_named) if is_told else None


def _bears_on(project: Project, task: str, steps: Sequence[Step]) -> bool:
    """Return whether the whole question leads to a chain too. Any two guesses may be connected."""
    search = project.service(CodeSearch)
    found = search.rank(task, CONFIRMING).passages if search else ()
    matches = {(hit.file.path, hit.symbol.qualified_name) for hit in found if hit.symbol}
    confirmed = sum((step.relative_path, step.symbol) in matches for step in steps)
    return confirmed >= 2 and all(step.via != "link" for step in steps)


def _end(project: Project, phrase: str) -> End:
    """Return the route or the definition that some words name, or else their best matches."""
    routes = project.service(Routes)
    has_path = re.search(r"(?<![\w.])/", phrase)
    if routes and has_path and (handlers := routes.handlers(phrase, anonymous=True)):
        return End(handlers, is_named=True)
    for name in _names_in(phrase):
        with suppress(KundunError):
            return End(project.index.locate(name), is_named=True)
    search = project.service(CodeSearch)
    found = search.rank(phrase, GUESSES * 3).passages if search else ()
    places = [Location(hit.file, hit.symbol) for hit in found if hit.file.role == "source"]
    functions = [place for place in places if place.symbol and place.symbol.kind in FUNCTION_KINDS]
    return End(list(dict.fromkeys(functions))[:GUESSES], is_named=False)


def _names_in(phrase: str) -> Iterator[str]:
    """Yield what is written as code. A plain word is a name only where it stands alone."""
    yield from re.findall(r"`([^`]+)`", phrase)
    words = WORD.findall(phrase)
    for word in words:
        if looks_like_code(word) or re.search(r"[_./#\\]", word) or f"{word}(" in phrase:
            yield word
    telling = [word for word in words if word.lower() not in FILLERS]
    is_a_thing = len(words) == 2 and words[0].lower() in ("the", "a", "an")  # "the database"
    if len(telling) == 1 and not is_a_thing:
        yield telling[0]


def answer(
    project: Project, task: str, flow: Flow, new_budget: Callable[[], Budget]
) -> Context | None:
    """Return a chain with the code of its steps and what is known of that, if the chain fits."""
    spans = [_span(project.index, step) for step in flow.steps]
    known = related.knowledge(project, task, spans)
    budget, chain = new_budget(), {"chain": list(flow.steps)}
    if not budget.take([chain], 1):
        return None
    memories = related.shortened(known.related_memories, budget.share(MEMORIES))
    shown_memories = budget.take(memories, MEMORIES)
    tasks = budget.take(known.related_tasks, TASKS)
    extra = related.extra_within(known.extra, budget)
    code: list[Excerpt] = []
    for near in NEAR_LINES:
        pairs = zip(flow.steps, spans, strict=True)
        code = [*dict.fromkeys(_excerpt(project.index, step, span, near) for step, span in pairs)]
        if sum(map(cost, code)) <= budget.left:
            break
    return Context(
        confidence="high",
        code=budget.take(code, 1),
        memories=shown_memories,
        tasks=tasks,
        extra=extra | chain,
    )


def _span(index: Index, step: Step) -> Span:
    file = index.require_file(step.relative_path)
    named = (symbol for symbol in index.symbols(file) if symbol.qualified_name == step.symbol)
    holder = next((one for one in named if one.first_line <= step.line <= one.end_line), None)
    return Location(file, holder).span


def _excerpt(index: Index, step: Step, span: Span, near: int) -> Excerpt:
    first, last = max(step.line - near, span.start_line), min(step.line + near, span.end_line)
    source = "\n".join(index.lines(index.require_file(span.path))[first - 1 : last])
    is_part = (first, last) != (span.start_line, span.end_line)
    return Excerpt(span.path, first, last, source, span.symbol, partial=is_part)
