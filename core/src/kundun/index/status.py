"""The state of the index, measured without refreshing it."""

from typing import Any

import attrs

from kundun.config.settings import CoreSettings
from kundun.index.indexer import Indexer
from kundun.index.selecting.selection import Selection
from kundun.values.rendering import printable


@attrs.frozen(kw_only=True)
class IndexStatus:
    """What the index holds. `state` is `ready`, `scanning`, `empty` or `interrupted`."""

    state: str
    paused: bool
    done: int
    total: int
    files: int
    chunks: int
    symbols: int
    files_with_errors: int
    languages: dict[str, int]
    missing_extras: list[str]
    skipped: dict[str, int]
    last_scans: list[dict[str, Any]]


def index_status(indexer: Indexer) -> IndexStatus:
    with indexer.view() as index:
        meta = indexer.meta()

        def count(rows: str) -> int:
            return int(index.db.execute(f"SELECT count(*) FROM {rows}").get)

        def tally(column: str, table: str) -> dict[str, int]:
            query = f"SELECT {column}, count(*) FROM {table} GROUP BY 1 ORDER BY 2 DESC, 1"
            return {name: number for name, number in index.db.execute(query) if name}

        state = "ready" if meta.get("complete") else "empty"
        if meta.get("scanning"):
            state = "scanning" if indexer.is_scanning() else "interrupted"
        languages = tally("language", "files")
        extras = {index.languages.missing_extra(language) for language in languages}
        return IndexStatus(
            state=state,
            paused=indexer.paused,
            done=meta.get("done", 0),
            total=meta.get("total", 0),
            files=count("files"),
            chunks=count("file_chunks"),
            symbols=count("symbols"),
            files_with_errors=count("files WHERE error IS NOT NULL"),
            languages=languages,
            missing_extras=sorted(filter(None, extras)),
            skipped=tally("reason", "skipped_files"),
            last_scans=indexer.recent_scans(5),
        )


def include_warnings(indexer: Indexer, settings: CoreSettings) -> list[str]:
    """Return a warning that names the config's `include` entries which match no indexed file."""
    if not (settings.include and indexer.meta().get("complete")):
        return []
    with indexer.view() as index:
        paths = index.paths().values()
    unused = [entry for entry in settings.include if not Selection([entry], ()).includes_any(paths)]
    if not unused:
        return []
    names = printable(", ".join(f"`{entry[:80]}`" for entry in unused[:20]))
    return [f"In `include`, no indexed file matches {names}. Paths start at the root."]
