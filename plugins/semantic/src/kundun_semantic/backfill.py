"""Embed what is missing: all at once for `kundun embed`, or a little at a time for the job."""

import time
from collections.abc import Iterator, Mapping
from itertools import islice

from kundun.api import Project
from kundun_contracts.memories import Memories
from kundun_semantic.space import BATCH, Space, open_space
from kundun_semantic.summaries import MEMORY_CHARACTERS, key_of

RUN_SECONDS = 1.5
BUSY_PAUSE = 0.5
IDLE_PAUSE = 15.0
REPORT_SECONDS = 15.0


class Backlog:
    """What this process's job knows between its runs."""

    def __init__(self, _: Project) -> None:
        self.has_memories = True
        self.reported_at = float("-inf")


def memory_key(text: str) -> int:
    return key_of("memories", text[:MEMORY_CHARACTERS])


def live_memories(project: Project) -> dict[int, str]:
    """Return texts by key, spelt as a memory search gives them."""
    memories = project.service(Memories)
    texts = memories.texts().values() if memories else ()
    return {memory_key(text): text[:MEMORY_CHARACTERS] for text in texts}


def batches(texts: Mapping[int, str]) -> Iterator[dict[int, str]]:
    items = iter(texts.items())
    while batch := dict(islice(items, BATCH)):
        yield batch


def fill_memories(project: Project, space: Space) -> int:
    missing = space.missing("memories", live_memories(project))
    for number, batch in enumerate(batches(missing)):
        project.progress(number * BATCH, len(missing), "Embedding memories")
        space.add("memories", batch)
    return len(missing)


def fill_code(project: Project, space: Space, seconds: float = float("inf")) -> int:
    embedded, deadline = 0, time.monotonic() + seconds
    while space.catalog.waiting(1) and time.monotonic() < deadline:
        embedded += space.add_code()
        project.progress(*space.catalog.coverage(), "Embedding code")
    return embedded


def embed_some(project: Project) -> float:
    """Embed for a moment, and return the seconds until the next run. It starts no scan."""
    if project.indexer.paused or project.indexer.is_scanning():
        return IDLE_PAUSE
    backlog = project.state(Backlog)
    with open_space(project, download=True) as space:
        if backlog.has_memories:
            fill_memories(project, space)
            backlog.has_memories = False
        with project.indexer.view() as index:
            space.catalog.follow(index)
        embedded = fill_code(project, space, RUN_SECONDS)
        done, total = space.catalog.coverage()
    if embedded and (done == total or time.monotonic() > backlog.reported_at + REPORT_SECONDS):
        backlog.reported_at = time.monotonic()
        project.emit("semantic.progress", done=done, total=total)
    return BUSY_PAUSE if done < total else IDLE_PAUSE
