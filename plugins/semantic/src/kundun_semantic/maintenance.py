"""Fill, move and prune the stored vectors."""

from kundun.api import InvalidArgument, KundunError, Project
from kundun_semantic.backfill import fill_code, fill_memories, live_memories
from kundun_semantic.catalog import Catalog
from kundun_semantic.parameters import Embedded, EmbedParameters
from kundun_semantic.settings import settings_of
from kundun_semantic.space import Space, open_space
from kundun_semantic.stores import CORPORA, VectorStore

MOVED_AT_ONCE = 256


def bring_up_to_date(project: Project, given: EmbedParameters) -> Embedded:
    settings = settings_of(project)
    if not settings.enabled:
        raise KundunError(
            "Search by meaning is off.",
            'Put `"semantic": {"enabled": true}` in kundun.config.json.',
            code="semantic_off",
        )
    if given.move and not settings.qdrant_url:
        raise InvalidArgument("There is nowhere to move to.", "Set `semantic.qdrantUrl` first.")
    index = project.index
    with open_space(project, download=True) as space:
        store, catalog = space.store, space.catalog
        catalog.follow(index)
        catalog.mark_all_unstored()  # someone may have emptied a shared store
        moved = _move(project, space) if given.move else 0
        to_remove = {corpus: store.keys(corpus) for corpus in CORPORA} if given.force else {}
        if given.prune and not given.force:
            to_remove = unused(project, catalog, store)
        for corpus, keys in to_remove.items():
            store.remove(corpus, keys)
        embedded = fill_memories(project, space) + fill_code(project, space)
        removed, total = sum(map(len, to_remove.values())), catalog.coverage().total
        return Embedded(space.embedder.identity, store.place, total, embedded, moved, removed)


def unused(project: Project, catalog: Catalog, store: VectorStore) -> dict[str, set[int]]:
    return {
        "code": store.keys("code") - catalog.keys(),
        "memories": store.keys("memories") - live_memories(project).keys(),
    }


def _move(project: Project, space: Space) -> int:
    """Move the local vectors to Qdrant. Each is deleted once it is there, so this can resume."""
    moved = 0
    for corpus in CORPORA:
        keys = list(space.local.keys(corpus))
        for start in range(0, len(keys), MOVED_AT_ONCE):
            project.progress(start, len(keys), f"Moving {corpus}")
            batch = set(keys[start : start + MOVED_AT_ONCE])
            space.store.put(corpus, space.local.get(corpus, batch))
            space.local.remove(corpus, batch)
        moved += len(keys)
    return moved
