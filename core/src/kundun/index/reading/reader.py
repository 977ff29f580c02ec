"""Queries on the index's tables."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

import apsw

from kundun.index import blobs
from kundun.index.disk_cache import DiskCache, save
from kundun.index.languages import Languages
from kundun.index.reading.cache import FileCache
from kundun.index.schema import (
    MAX_ORDINALS,
    ORDINAL_BITS,
    file_id_of,
    id_range,
    ordinal_of,
    read_meta,
    under,
)
from kundun.store.stores import Stores
from kundun.values.facts import Facts, Symbol
from kundun.values.places import Chunk, File, Location, Role, SymbolEntry

T = TypeVar("T")
FILE_COLUMNS = """id, relative_path, language, role, size_bytes, line_count, importance_score, hash,
                  modified_ms, indexed_at"""
BYTES_PER_FACT = 200
BYTES_PER_LINE = 100


class IndexReader:
    """The files, texts and definitions of one consistent state of the index."""

    def __init__(
        self, stores: Stores, cache: FileCache, languages: Callable[[], Languages]
    ) -> None:
        self.root = stores.root
        self._stores = stores
        self._languages = languages
        self._cache = cache
        self._files: dict[int, File] = {}
        self._texts_read: set[int] = set()
        self._disk_caches: dict[tuple[str, str], DiskCache] = {}
        self.db = stores.index_reader.db
        self._outermost = not self.db.in_transaction
        if self._outermost:
            self.db.execute("BEGIN DEFERRED")
        meta = read_meta(self.db)
        self.identity: str = meta.get("identity", "")
        self.is_complete = bool(meta.get("complete"))  # false until the first scan has ended

    @property
    def languages(self) -> Languages:
        return self._languages()

    def release(self) -> None:
        if self._outermost:
            with suppress(apsw.Error):
                self.db.execute("ROLLBACK")
        save(list(self._disk_caches.values()), self._stores.index_writer, self.identity)

    @cached_property
    def version(self) -> tuple[str, int, int]:
        """Return a value that changes whenever a file is added, changed or removed."""
        counts = "SELECT (SELECT max(id) FROM files), (SELECT count(*) FROM files)"
        newest, count = self.db.execute(counts).get
        return self.identity, newest or 0, count

    @property
    def file_count(self) -> int:
        _, _, count = self.version
        return count

    def derived(self, key: object, load: Callable[[], T]) -> T:
        """Return the result of `load`, cached under `key` until any file changes."""
        return self._cache.derived(self.version, key, load)

    def disk_cache(self, name: str, version: str) -> DiskCache:
        """Return a cache that outlasts the process. Do not keep it beyond a call."""
        if (name, version) not in self._disk_caches:
            self._disk_caches[name, version] = DiskCache(self.db, name, version)
        return self._disk_caches[name, version]

    @contextmanager
    def writing(self) -> Iterator[apsw.Connection]:
        """Open a transaction on a plugin's own index tables. This view then sees its writes.

        A file read before may be gone by then, so keep the block short and read first.
        """
        with self._stores.index_writer.writing() as db:
            yield db
        self.db.execute("COMMIT; BEGIN DEFERRED")
        self._files.clear()
        vars(self).pop("version", None)

    # Files

    def _select_files(self, clauses: str, values: Any = ()) -> list[File]:
        rows = self.db.execute(f"SELECT {FILE_COLUMNS} FROM files {clauses}", values)
        return list(map(File._make, rows))

    def file(self, path: str) -> File | None:
        """Return the file at a path as replies spell it."""
        return next(iter(self._select_files("WHERE relative_path = ?", (path,))), None)

    def file_by_id(self, file_id: int) -> File | None:
        if file_id not in self._files:
            self._files |= {
                file.id: file for file in self._select_files("WHERE id = ?", (file_id,))
            }
        return self._files.get(file_id)

    def files(self, *, language: str | None = None, below: str | None = None) -> list[File]:
        """Return files in path order. `below` is a folder or a file, as replies spell it."""
        conditions = [
            under("relative_path") if below else "1",
            "language = :language" if language else "1",
        ]
        return self._select_files(
            f"WHERE {' AND '.join(conditions)} ORDER BY relative_path",
            {"under": below, "language": language},
        )

    def paths(self, *, language: str | None = None, role: Role | None = None) -> dict[int, str]:
        """Return paths by file id, in path order. It is quicker than `files`."""
        query = """SELECT id, relative_path FROM files
                    WHERE (?1 ISNULL OR language = ?1) AND (?2 ISNULL OR role = ?2) ORDER BY 2"""
        return dict(self.db.execute(query, (language, role)))

    def roles(self, after: int = 0) -> dict[int, Role]:
        """Return roles by file id. Ids only rise, so `after` reads just the newer files."""
        return dict(self.db.execute("SELECT id, role FROM files WHERE id > ?", (after,)))

    def files_ending(self, tail: str) -> list[File]:
        """Return files whose path is `tail` or ends in `/tail`, in any letter case."""
        pattern = "%/" + tail.replace("!", "!!").replace("%", "!%").replace("_", "!_")
        return self._select_files(
            """WHERE id IN (SELECT id FROM files WHERE '/' || relative_path LIKE ? ESCAPE '!')
               ORDER BY relative_path""",
            (pattern,),
        )

    def files_mentioning(self, name: str) -> list[File]:
        """Return files that may refer to or import a name, in any letter case.

        `facts` tells how.
        """
        return self._select_files(
            "WHERE id IN (SELECT rowid FROM mentions(?)) ORDER BY relative_path",
            (_all_words(name),),
        )

    def ids_mentioning(self, names: Iterable[str]) -> set[int]:
        """Return the ids that `files_mentioning` gives for any of some names. It is quicker."""
        query = " OR ".join(f"({_all_words(name)})" for name in names) or '""'
        ids = self.db.execute("SELECT json_group_array(rowid) FROM mentions(?)", (query,)).get
        return set(json.loads(ids))

    def language_names(self, *, skipped_roles: Sequence[str] = ()) -> set[str]:
        """Return the languages that the files are in."""
        query = """SELECT DISTINCT language FROM files
                    WHERE language NOTNULL AND role NOT IN (SELECT value FROM json_each(?))"""
        rows = self.db.execute(query, (json.dumps(skipped_roles),))
        return {str(language) for (language,) in rows}

    def skip_reason(self, path: str) -> str | None:
        """Return why a scan passed over a file that it met."""
        query = "SELECT reason FROM skipped_files WHERE relative_path = ?"
        reason: str | None = self.db.execute(query, (path,)).get
        return reason

    def parse_error(self, file: File) -> str | None:
        error: str | None = self.db.execute("SELECT error FROM files WHERE id = ?", (file.id,)).get
        return error

    # Contents

    def _column(self, file: File, column: str) -> bytes | None:
        query = f"SELECT {column} FROM file_contents WHERE file_id = ?"
        blob: bytes | None = self.db.execute(query, (file.id,)).get
        return blob

    def _cached(self, file: File, column: str, unpack: Callable[[bytes], T], empty: T) -> T:
        def load() -> T:
            blob = self._column(file, column)
            return unpack(blob) if blob else empty

        value: T = self._cache.get((self.identity, file.id, column), load, _weight)
        return value

    def text(self, file: File) -> str:
        """Return the file's text with secrets masked and LF line ends.

        It is cached once a call asks for it again, so a full pass pushes nothing out.
        """
        if file.id in self._texts_read:
            return self._cached(file, "text", blobs.unpack_text, "")
        self._texts_read.add(file.id)
        blob = self._column(file, "text")
        return blobs.unpack_text(blob) if blob else ""

    def lines(self, file: File) -> list[str]:
        """Return the same text by lines, where line n is at n - 1."""
        return self._cache.get(
            (self.identity, file.id, "lines"),
            lambda: self.text(file).split("\n")[: file.line_count],
            _weight,
        )

    def symbols(self, file: File) -> list[Symbol]:
        return self._cached(file, "symbols", blobs.unpack_symbols, [])

    def facts(self, file: File) -> Facts:
        return self._cached(
            file, "links", lambda b: blobs.unpack_facts(b, self.symbols(file)), Facts()
        )

    def chunks(self, file: File) -> list[Chunk]:
        """Return a file's chunks in order."""
        query = "SELECT start_line, end_line, symbol FROM file_chunks WHERE id BETWEEN ? AND ?"
        return list(map(Chunk._make, self.db.execute(query, id_range(file.id))))

    def fingerprint(self, file: File, symbol: Symbol | None = None) -> str:
        """Return a hash of a definition or a file, ignoring comments, layout and its name."""
        return self._cache.get(
            (self.identity, file.id, symbol),
            lambda: self.languages.fingerprint(file.path, self.text(file), symbol),
            len,
        )

    # Chunks by the ids that search providers return

    def chunk_id(self, file: File, position: int) -> int:
        return id_range(file.id)[0] + position

    def file_of_chunk(self, chunk_id: int) -> File | None:
        return self.file_by_id(file_id_of(chunk_id))

    # Definitions

    def symbol_entries(self, name: str, *, prefix: bool = False) -> list[SymbolEntry]:
        """Return the definitions of a bare name in any letter case, in path order."""
        rows = self.db.execute(
            f"""
            SELECT symbols.id, file_id, symbols.id & {MAX_ORDINALS - 1}, name, kind, parent_symbol,
                   start_line, end_line, relative_path, role, language
              FROM symbols JOIN files ON files.id = file_id
             WHERE name BETWEEN ? AND ? ORDER BY relative_path, symbols.id
            """,
            (name, name + chr(sys.maxunicode) if prefix else name),
        )
        return list(map(SymbolEntry._make, rows))

    def missing(self, places: Iterable[tuple[str, str | None]]) -> set[tuple[str, str | None]]:
        """Return those pairs of a path and a qualified name, or None, that the index lacks."""
        rows = self.db.execute(
            f"""
            WITH places (path, symbol) AS MATERIALIZED (
                 SELECT value ->> 0, value ->> 1 FROM json_each(?))
            SELECT path, symbol FROM places LEFT JOIN files ON relative_path = path
             WHERE files.id IS NULL OR symbol IS NOT NULL AND NOT EXISTS (
                   SELECT 1 FROM symbols
                    WHERE id >= files.id << {ORDINAL_BITS} AND id < (files.id + 1) << {ORDINAL_BITS}
                      AND symbol = iif(parent_symbol = '', name, parent_symbol || '.' || name))
            """,
            (json.dumps(list(places)),),
        )
        return set(rows)

    def definition(self, symbol_id: int) -> Location | None:
        """Return the definition behind a row of the `symbols` table."""
        file = self.file_by_id(file_id_of(symbol_id))
        return Location(file, self.symbols(file)[ordinal_of(symbol_id)]) if file else None

    def definitions(self, name: str, *, any_case: bool = False) -> list[Location]:
        """Return every definition of a bare name."""
        exact = "" if any_case else "AND name = ?1 COLLATE BINARY"
        rows = self.db.execute(f"SELECT id FROM symbols WHERE name = ?1 {exact}", (name,))
        return [found for (symbol_id,) in rows.fetchall() if (found := self.definition(symbol_id))]  # type: ignore[arg-type]

    def symbol_at(self, file: File, line: int) -> Symbol | None:
        """Return the innermost definition that holds a line."""
        holders = [
            symbol
            for symbol in self.symbols(file)
            if symbol.first_line <= line <= symbol.end_line and not symbol.is_assigned
        ]
        return min(holders, key=lambda symbol: symbol.end_line - symbol.first_line, default=None)


def _all_words(name: str) -> str:
    """Return the full-text query that matches each word of a name."""
    words = "".join(c if c.isalnum() or c in "_$" or not c.isascii() else " " for c in name)
    return " ".join(f'"{word}"' for word in words.split(" ") if word) or '""'


def _weight(value: Any) -> int:
    if isinstance(value, Facts):
        return (len(value.references) + len(value.imports)) * BYTES_PER_FACT
    if isinstance(value, str):
        return len(value)
    if value and isinstance(value[0], str):
        return sum(map(len, value)) + len(value) * BYTES_PER_LINE
    return len(value) * 2 * BYTES_PER_FACT
