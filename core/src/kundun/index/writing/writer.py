"""Write analysed files to the index. A file's hash commits with its rows."""

from collections.abc import Sequence

import apsw

from kundun.index.analysing.analysis import Analysed, FileResult, Skipped, Unchanged
from kundun.index.derived import IndexRows
from kundun.index.schema import ORDINAL_BITS, id_range

INSERT_FILE = """
INSERT INTO files (relative_path, language, role, size_bytes, line_count, importance_score, hash,
                   modified_ms, indexed_at, stamp, recipe, error)
VALUES (:relative_path, :language, :role, :size_bytes, :line_count, :importance_score, :hash,
        :modified_ms, :indexed_at, :stamp, :recipe, :error)
"""


class Writer:
    """The caller owns the transaction."""

    def __init__(self, db: apsw.Connection, providers: Sequence[IndexRows]) -> None:
        self._db = db
        self._providers = providers

    def forget(self, paths: Sequence[str]) -> list[str]:
        """Delete all that is stored under these paths, and return those that were indexed."""
        db, keys = self._db, [(path,) for path in paths]
        db.executemany("DELETE FROM skipped_files WHERE relative_path = ?", keys)
        query = "SELECT id, relative_path FROM files WHERE relative_path = ?"
        stored = dict(sorted(db.executemany(query, keys)))
        if stored:
            for provider in self._providers:
                provider.delete(db, list(stored))
            ids = [(file_id,) for file_id in stored]
            ranges = [id_range(file_id) for file_id in stored]
            db.executemany("DELETE FROM file_chunks WHERE id BETWEEN ? AND ?", ranges)
            db.executemany("DELETE FROM symbols WHERE id BETWEEN ? AND ?", ranges)
            db.executemany("DELETE FROM mentions WHERE rowid = ?", ids)
            db.executemany("DELETE FROM file_contents WHERE file_id = ?", ids)
            db.executemany("DELETE FROM files WHERE id = ?", ids)
        return list(stored.values())

    def mark_removed(self, paths: Sequence[str], now: str) -> None:
        self._db.executemany("REPLACE INTO removed_files VALUES (?, ?)", [(p, now) for p in paths])

    def write(self, results: Sequence[FileResult], now: str) -> set[str]:
        """Store a batch, and return the paths whose earlier content it replaced or dropped."""
        db = self._db
        replaced = self.forget(
            [result.path for result in results if not isinstance(result, Unchanged)]
        )
        db.executemany(
            "UPDATE files SET stamp = ? WHERE relative_path = ?",
            [(result.stamp, result.path) for result in results if isinstance(result, Unchanged)],
        )
        db.executemany(
            "INSERT INTO skipped_files VALUES (?, ?, ?, ?)",
            [
                (result.path, result.reason, result.size, result.stamp)
                for result in results
                if isinstance(result, Skipped) and result.reason != "vanished"
            ],
        )
        files = [
            (self._insert(result, now), result)
            for result in results
            if isinstance(result, Analysed)
        ]
        db.executemany(
            "DELETE FROM removed_files WHERE relative_path = ?", [(file.path,) for _, file in files]
        )
        # Full-text rows go last and together: any other statement makes FTS5 flush a segment.
        db.executemany(
            "INSERT INTO mentions (rowid, names) VALUES (?, ?)",
            [(file_id, file.mentions) for file_id, file in files if file.mentions],
        )
        for number, provider in enumerate(self._providers):
            rows = [(file_id, file.derived[number]) for file_id, file in files]
            provider.insert(db, [(file_id, own) for file_id, own in rows if own is not None])
        return set(replaced)

    def _insert(self, file: Analysed, now: str) -> int:
        db = self._db
        db.execute(INSERT_FILE, file.columns | {"indexed_at": now})
        file_id = db.last_insert_rowid()
        first = file_id << ORDINAL_BITS
        db.execute("INSERT INTO file_contents VALUES (?, ?, ?, ?)", (file_id, *file.contents))
        db.executemany(
            "INSERT INTO file_chunks VALUES (?, ?, ?, ?)",
            [(number, *chunk) for number, chunk in enumerate(file.chunks, first)],
        )
        db.executemany(
            "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?)",
            [(number, *symbol) for number, symbol in enumerate(file.symbols, first)],
        )
        return file_id
