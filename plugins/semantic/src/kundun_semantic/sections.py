"""This plugin's contributions to health and cleanup."""

from kundun.api import Cleanup, CleanupResult, Component, Health, HealthResult, KundunError, Project
from kundun_semantic.catalog import Catalog, open_database
from kundun_semantic.maintenance import unused
from kundun_semantic.space import open_space
from kundun_semantic.stores import SqliteVectors


def health(project: Project, _: Health) -> HealthResult:
    try:
        with open_space(project, download=False) as space:
            space.embedder.embed(["Does the embedder answer?"])
            done, total = space.catalog.coverage()
        component = Component("ok", f"{done:,} of {total:,} summaries are in {space.store.place}.")
    except KundunError as error:
        component = Component("warning", f"Search goes by words alone. {error}")
    return HealthResult(components={"semantic": component})


def cleanup(project: Project, request: Cleanup) -> CleanupResult:
    """Remove unused local vectors. What looks unused in a shared store may be a teammate's."""
    with project.indexer.view() as index, open_database(project) as db:
        catalog, store = Catalog(db), SqliteVectors(db)
        catalog.follow(index)
        to_remove = unused(project, catalog, store)
        for corpus, keys in () if request.dry_run else to_remove.items():
            store.remove(corpus, keys)
    return CleanupResult(extra={"removedVectors": sum(map(len, to_remove.values()))})
