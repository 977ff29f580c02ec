"""Put the parts of an overview together, within a budget."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from kundun.api import File, MemorySummary, Project, Summary
from kundun_briefing import related
from kundun_briefing.budget import Budget, cost
from kundun_briefing.results import Context
from kundun_briefing.tour.guides import guides_of, opening_of
from kundun_briefing.tour.layout import entry_points, main_folders, route_summaries
from kundun_contracts.code import CallGraph
from kundun_contracts.memories import Memories

ENTRY_POINTS, DOCUMENTS = 6, 4
MEMORIES_READ, RULES = 100, 5
PART, MEMORIES = 0.3, 0.15  # the most of a budget that a list takes. The document gets the rest.


def tour(project: Project, new_budget: Callable[[], Budget]) -> Context:
    index, graph = project.index, project.service(CallGraph)
    files = index.files()
    stated = graph.test_commands() if graph else []
    commands = [f"{command}  (from {source})" for command, source in stated]
    documents = guides_of(index, files)
    parts: dict[str, Sequence[object]] = {
        "testCommands": commands or _usual_test_commands(project) or _test_example(graph, files),
        "folders": main_folders(files),
        "entryPoints": list(dict.fromkeys(entry_points(index, files)))[:ENTRY_POINTS],
        "routes": list(route_summaries(graph.routes())) if graph else [],
    }
    memories = _memories(project)
    budget = new_budget()
    budget.left -= cost(dict.fromkeys(parts, ()))
    parts = {key: budget.take(items, PART) for key, items in parts.items()}
    memories = budget.take(related.shortened(memories, budget.share(MEMORIES)), MEMORIES)
    paths = dict.fromkeys(document.file.path for document in documents)
    read_next = budget.take(list(paths)[:DOCUMENTS], PART)
    opening = opening_of(index, documents[0], budget.left) if documents else None
    return Context(
        confidence="high" if parts["folders"] else "low",
        code=[opening] if opening else [],
        memories=memories,
        read_next=read_next,
        extra={key: items for key, items in parts.items() if items},
    )


def _usual_test_commands(project: Project) -> list[str]:
    """Return what the project's manifests suggest. The notes on the rest of a summary are moot."""
    with project.scope() as call:
        notes = list(call.notes)
        commands = project.ask(Summary()).suggested_commands
        call.notes[:] = notes
    return [command for command in commands if re.search("test|spec|pest|phpunit", command)]


def _test_example(graph: CallGraph | None, files: Sequence[File]) -> list[str]:
    """Return the command for one test file, which shows how any is run."""
    named = [
        file for file in files if re.search(r"(?i)test_[^/]*$|(?:test|spec)s?\.\w+$", file.path)
    ]
    test = next((file for file in named if file.role == "test"), None)
    command = graph.usual_test_command(test) if graph and test else ""
    return [f"{command}  (for one file)"] if command else []


def _memories(project: Project) -> list[MemorySummary]:
    """Return the important memories about the architecture, and then the standing rules."""
    if (memories := project.service(Memories)) is None:
        return []
    important = memories.most_important(MEMORIES_READ, 0)
    design = (memory for memory in important if memory.type == "architecture")
    by_id = {memory.id: memory for memory in (*design, *memories.standing_rules(RULES))}
    return [replace(memory, importance=None, anchors=()) for memory in by_id.values()]
