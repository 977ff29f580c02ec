"""Where vectors live: what a store must do, and the default one."""

import json
from array import array
from collections.abc import Mapping, Set
from typing import Any, Protocol

import apsw

from kundun_semantic.catalog import AMONG, column, on_change
from kundun_semantic.embedding import Vector

CORPORA = ("code", "memories")


class VectorStore(Protocol):
    """One model's vectors by key. `place` names the store in messages."""

    place: str

    def has(self, corpus: str, keys: Set[int]) -> set[int]: ...

    def keys(self, corpus: str) -> set[int]: ...

    def put(self, corpus: str, vectors: Mapping[int, Vector]) -> None: ...

    def remove(self, corpus: str, keys: Set[int]) -> None: ...

    def nearest(
        self, corpus: str, vector: Vector, most: int, among: Set[int] | None
    ) -> dict[int, float]:
        """Return keys with their cosine similarity."""
        ...


class SqliteVectors:
    """A sqlite-vec table for each corpus, made when its first vector shows the dimensions."""

    place = "sqlite-vec"

    def __init__(self, db: apsw.Connection) -> None:
        import sqlite_vec  # type: ignore[import-untyped]  # it brings numpy, which loads slowly

        db.enable_load_extension(True)
        db.load_extension(sqlite_vec.loadable_path())
        db.enable_load_extension(False)
        self._db = db

    def reset_unless(self, model: str) -> None:
        """Drop the vectors of any other model."""
        drops = "".join(f"DROP TABLE IF EXISTS {corpus};" for corpus in CORPORA)
        on_change(self._db, "model", model, drops)

    def _exists(self, corpus: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM sqlite_schema WHERE name = ?", (corpus,)).get)

    def has(self, corpus: str, keys: Set[int]) -> set[int]:
        if not self._exists(corpus):
            return set()
        query = f"SELECT rowid FROM {corpus} WHERE rowid = ?"
        return {key for key in keys if self._db.execute(query, (key,)).get is not None}

    def keys(self, corpus: str) -> set[int]:
        return column(self._db, f"SELECT rowid FROM {corpus}") if self._exists(corpus) else set()

    def get(self, corpus: str, keys: Set[int]) -> dict[int, Vector]:
        query = f"SELECT vector FROM {corpus} WHERE rowid = ?"
        return {key: array("f", self._db.execute(query, (key,)).get).tolist() for key in keys}

    def put(self, corpus: str, vectors: Mapping[int, Vector]) -> None:
        dimensions = len(next(iter(vectors.values())))
        with self._db as db:
            db.execute(
                f"""CREATE VIRTUAL TABLE IF NOT EXISTS {corpus} USING vec0 (
                        vector float[{dimensions}] distance_metric=cosine, chunk_size=256)"""
            )
            self.remove(corpus, vectors.keys())  # sqlite-vec has no REPLACE
            db.executemany(
                f"INSERT INTO {corpus} (rowid, vector) VALUES (?, ?)",
                [(key, array("f", vector).tobytes()) for key, vector in vectors.items()],
            )

    def remove(self, corpus: str, keys: Set[int]) -> None:
        with self._db as db:
            for key in keys:
                db.execute(f"DELETE FROM {corpus} WHERE rowid = ?", (key,))

    def nearest(
        self, corpus: str, vector: Vector, most: int, among: Set[int] | None
    ) -> dict[int, float]:
        if not self._exists(corpus):
            return {}
        query = f"SELECT rowid, 1 - distance FROM {corpus} WHERE vector MATCH ? AND k = ?"
        values: list[Any] = [array("f", vector).tobytes(), most]
        if among is not None:
            query, values = f"{query} AND rowid {AMONG}", [*values, json.dumps(list(among))]
        rows: Any = self._db.execute(query, values)
        return {key: similarity or 0.0 for key, similarity in rows}
