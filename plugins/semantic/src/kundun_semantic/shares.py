"""This plugin's shares of health and cleanup."""

from typing import Any

from kundun.api import Cleanup, Component, Health, KundunError, Project
from kundun_semantic.catalog import Catalog, open_database
from kundun_semantic.space import open_space
from kundun_semantic.stores import SqliteVectors
from kundun_semantic.upkeep import unused


def health(project: Project, _: Health) -> dict[str, Any]:
    try:
        with open_space(project, download=False) as space:
            space.embedder.embed(["Does the embedder answer?"])
            done, total = space.catalog.coverage()
        component = Component("ok", f"{done:,} of {total:,} summaries are in {space.store.place}.")
    except KundunError as error:
        component = Component("warning", f"Search goes by words alone. {error}")
    return {"components": {"semantic": component}}


def cleanup(project: Project, request: Cleanup) -> dict[str, Any]:
    """Only the local store: what looks unused in a shared one may be a teammate's branch."""
    with project.indexer.view() as index, open_database(project) as db:
        catalog, store = Catalog(db), SqliteVectors(db)
        catalog.follow(index)
        doomed = unused(project, catalog, store)
        for corpus, keys in () if request.dry_run else doomed.items():
            store.remove(corpus, keys)
    return {"removedVectors": sum(map(len, doomed.values()))}
