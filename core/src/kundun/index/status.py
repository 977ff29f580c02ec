"""The state of the index, measured without refreshing it."""

from typing import Any

import attrs

from kundun.index.indexer import Indexer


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
            missing_extras=sorted({*filter(None, map(index.languages.missing_extra, languages))}),
            skipped=tally("reason", "skipped_files"),
            last_scans=indexer.recent_scans(5),
        )
