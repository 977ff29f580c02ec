"""An embedder, a store and the catalog, opened together for one piece of work."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from kundun.api import Project
from kundun_semantic.catalog import Catalog, open_database
from kundun_semantic.embedders import Embedders
from kundun_semantic.embedding import Embedder
from kundun_semantic.settings import settings_of
from kundun_semantic.stores import SqliteVectors, VectorStore

BATCH = 32


class Space(NamedTuple):
    """An embedder with its store and catalog. Without Qdrant, `local` is also the `store`."""

    embedder: Embedder
    catalog: Catalog
    store: VectorStore
    local: SqliteVectors

    def missing(self, corpus: str, texts: Mapping[int, str]) -> dict[int, str]:
        stored = self.store.has(corpus, texts.keys())
        return {key: text for key, text in texts.items() if key not in stored}

    def add(self, corpus: str, texts: Mapping[int, str]) -> None:
        if texts:
            vectors = self.embedder.embed(list(texts.values()))
            self.store.put(corpus, dict(zip(texts, vectors, strict=True)))

    def add_code(self) -> int:
        """Take the next summaries off the waiting list, and return how many needed a new vector."""
        waiting = self.catalog.waiting(BATCH)
        missing = self.missing("code", waiting)
        self.add("code", missing)
        self.catalog.mark_stored(waiting)
        return len(missing)


@contextmanager
def open_space(project: Project, *, download: bool) -> Iterator[Space]:
    """Open the embedder and the store. Raises KundunError if one lacks consent or fails."""
    if url := settings_of(project).qdrant_url:
        risk = "store vectors of your code and your memories there"
        project.consent.require("semantic.qdrantUrl", url, risk)
    embedder = project.state(Embedders).current(download=download)
    with ExitStack() as stack:
        db = stack.enter_context(open_database(project))
        local = SqliteVectors(db)
        local.reset_unless(embedder.identity)
        store: VectorStore = local
        if url:
            from kundun_semantic.qdrant import open_qdrant

            store = stack.enter_context(open_qdrant(project, url, embedder.identity))
        catalog = Catalog(db)
        catalog.reset_unless(f"{embedder.identity} in {store.place}")
        yield Space(embedder, catalog, store, local)
