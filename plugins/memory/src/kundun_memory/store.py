"""Memories in the knowledge store. The caller owns the transaction and the clock."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import apsw
import attrs

from kundun.api import NotFound, user_folder
from kundun_memory import fulltext
from kundun_memory.model import (
    FIRST_USER_ID,
    HIGH_IMPORTANCE,
    LINK_FIELDS,
    SCOPE,
    Anchor,
    Change,
    Memory,
)
from kundun_memory.selection import EVERY, Selection

FIELDS = [name for name in attrs.fields_dict(Memory) if name != "anchors"]
COLUMNS = ["importance_score" if name == "importance" else name for name in FIELDS]
ANCHOR_FIELDS = list(attrs.fields_dict(Anchor))
LISTS = {"tags", "rejected", "forbid_paths", "landmarks", "twins", *LINK_FIELDS}
BY_IMPORTANCE = "importance_score DESC, updated_at DESC, id DESC"
USES_PER_POINT = 3
MAX_EARNED = 20
ANCHORED_CODE = f"""
SELECT path, text_hash FROM memory_anchors WHERE fingerprint != '{SCOPE}'
UNION SELECT anchor ->> 'path', anchor ->> 'text_hash' FROM earlier_anchors
"""


def user_root() -> Path:
    """Return the root of the project that keeps the user's own memories."""
    return user_folder().resolve() / "user"


def _decoded(names: list[str], row: Iterable[Any]) -> dict[str, Any]:
    return {
        name: (() if value == "[]" else tuple(map(str, json.loads(value))))
        if name in LISTS
        else value
        for name, value in zip(names, row, strict=True)
    }


def _encoded(names: list[str], record: object) -> list[Any]:
    values = (getattr(record, name) for name in names)
    return [
        json.dumps(value, ensure_ascii=False) if type(value) is tuple else value for value in values
    ]


def select(
    db: apsw.Connection,
    selection: Selection,
    *,
    order: str = BY_IMPORTANCE,
    limit: int = -1,
    offset: int = 0,
) -> list[Memory]:
    rows = db.execute(
        f"""
        SELECT {", ".join(COLUMNS)} FROM memories WHERE {selection.where}
         ORDER BY {order} LIMIT :limit OFFSET :offset
        """,
        {**selection.values, "limit": limit, "offset": offset},
    )
    records = [_decoded(FIELDS, row) for row in rows]
    anchors = anchors_of(db, EVERY.among(record["id"] for record in records))
    for record in records:
        record["importance"], record["team"] = int(record["importance"]), bool(record["team"])
        record["anchors"] = tuple(anchors.get(record["id"], ()))
    return [Memory(**record) for record in records]


def anchors_of(db: apsw.Connection, selection: Selection) -> dict[int, list[Anchor]]:
    """Return the anchors of the selected memories that have any."""
    rows: Iterable[Any] = db.execute(
        f"""
        SELECT id, {", ".join(ANCHOR_FIELDS)} FROM memory_anchors JOIN memories ON id = memory_id
         WHERE {selection.where} ORDER BY memory_id, position
        """,
        selection.values,
    )
    anchors: dict[int, list[Anchor]] = {}
    for memory_id, *row in rows:
        anchors.setdefault(memory_id, []).append(Anchor(**_decoded(ANCHOR_FIELDS, row)))
    return anchors


def anchored_paths(db: apsw.Connection) -> set[str]:
    return {str(path) for (path,) in db.execute("SELECT DISTINCT path FROM memory_anchors")}


def paths_with_code(db: apsw.Connection) -> set[str]:
    """Return the files that some anchor, present or replaced, was made in."""
    return {str(path) for path, _ in db.execute(ANCHORED_CODE)}


def types_of(db: apsw.Connection, selection: Selection) -> dict[int, str]:
    query = f"SELECT id, type FROM memories WHERE {selection.where}"
    return dict(db.execute(query, selection.values))


def tags_in(db: apsw.Connection, selection: Selection) -> dict[str, int]:
    """Return how many of the selected memories have each tag, by its spelling."""
    query = f"""
        SELECT value, count(*)
          FROM (SELECT tags FROM memories WHERE {selection.where}), json_each(tags)
         GROUP BY 1 ORDER BY 2 DESC
    """
    return {str(tag): count for tag, count in db.execute(query, selection.values)}


def ids_of(db: apsw.Connection, selection: Selection) -> list[int]:
    query = f"SELECT id FROM memories WHERE {selection.where}"
    return [row[0] for row in db.execute(query, selection.values)]


def sort_keys(db: apsw.Connection, selection: Selection, columns: str) -> list[Any]:
    """Return each memory's id, followed by what to sort it by: some columns, and the id again."""
    query = f"SELECT id, {columns}, id FROM memories WHERE {selection.where}"
    return db.execute(query, selection.values).fetchall()


def count(db: apsw.Connection, selection: Selection) -> int:
    query = f"SELECT count(*) FROM memories WHERE {selection.where}"
    return int(db.execute(query, selection.values).get)


def texts(db: apsw.Connection, selection: Selection) -> dict[int, str]:
    query = f"SELECT id, title || char(10) || content FROM memories WHERE {selection.where}"
    return dict(db.execute(query, selection.values))


def first(db: apsw.Connection, condition: str, **values: object) -> Memory | None:
    """Return the oldest memory that meets a condition, preferring live to archived or deleted."""
    order = "deleted_at IS NOT NULL, archived_at IS NOT NULL, id"
    return next(iter(select(db, Selection(condition, values), order=order, limit=1)), None)


def with_uid(db: apsw.Connection, uid: str) -> Memory | None:
    return first(db, "uid = :uid", uid=uid)


def with_same_text(db: apsw.Connection, memory: Memory) -> Memory | None:
    condition = "title = :title AND type = :type AND content = :content"
    return first(db, condition, title=memory.title, type=memory.type, content=memory.content)


def linking_to(db: apsw.Connection, memory: Memory, field: str) -> list[Memory]:
    """Return the memories that name this one in one of the `LINK_FIELDS`."""
    linking = Selection(f"instr({field}, :quoted)", {"quoted": f'"{memory.uid}"'})
    return select(db, linking, order="id")


def purged_uids(db: apsw.Connection) -> set[str]:
    query = "SELECT uid FROM purged_memories EXCEPT SELECT uid FROM memories"
    return {uid for (uid,) in db.execute(query)}


def require(db: apsw.Connection, memory_id: int) -> Memory:
    if memory := first(db, "id = :id", id=memory_id):
        return memory
    raise NotFound(
        f"This project has no memory {memory_id}.",
        "List the memories to find its id: `kundun memory list --state all`.",
        code="unknown_memory",
    )


def put(db: apsw.Connection, memory: Memory) -> Memory:
    """Insert or replace a memory. Without an id it is given the next."""
    marks = ", ".join("?" * len(COLUMNS))
    updates = ", ".join(f"{column} = excluded.{column}" for column in COLUMNS[1:])
    memory_id = db.execute(
        f"""
        INSERT INTO memories ({", ".join(COLUMNS)}) VALUES ({marks})
            ON CONFLICT (id) DO UPDATE SET {updates} RETURNING id
        """,
        [_usable_id(db, memory.id), *_encoded(FIELDS[1:], memory)],
    ).get
    db.execute("DELETE FROM memory_anchors WHERE memory_id = ?", (memory_id,))
    db.executemany(
        f"""
        INSERT INTO memory_anchors (memory_id, position, {", ".join(ANCHOR_FIELDS)})
        VALUES (?, ?{", ?" * len(ANCHOR_FIELDS)})
        """,
        [
            (memory_id, n, *_encoded(ANCHOR_FIELDS, anchor))
            for n, anchor in enumerate(memory.anchors)
        ],
    )
    saved = attrs.evolve(memory, id=memory_id)
    fulltext.index(db, saved)
    return saved


def _usable_id(db: apsw.Connection, memory_id: int) -> int | None:
    """Return the id, or the next (None in a project) if it belongs to the other kind of store."""
    is_users = Path(db.filename).is_relative_to(user_root())
    if (memory_id >= FIRST_USER_ID) == is_users or count(db, EVERY.among([memory_id])):
        return memory_id or None
    last = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'memories'").get or 0
    return max(last + 1, FIRST_USER_ID) if is_users else None


def erase(db: apsw.Connection, ids: Iterable[int]) -> None:
    """Remove memories for good, with their history and any code that only they held."""
    for memory_id in ids:
        db.execute("DELETE FROM memories WHERE id = ?", (memory_id,))
        fulltext.remove(db, memory_id)
    db.execute(
        f"""
        DELETE FROM anchored_code WHERE text_hash NOT IN (SELECT text_hash FROM ({ANCHORED_CODE}))
        """
    )


def rebuild_search(db: apsw.Connection) -> None:
    fulltext.clear(db)
    for memory in select(db, EVERY, order="id"):
        fulltext.index(db, memory)


def use_statement(
    used: Iterable[int], stale: Iterable[int], now: str
) -> tuple[str, dict[str, Any]]:
    """Return SQL that counts a use. Every third earns a point, unless the memory is stale."""
    point = f"""(
        (use_count + 1) % {USES_PER_POINT} = 0 AND earned_importance < {MAX_EARNED}
        AND importance_score + 1 < {HIGH_IMPORTANCE}
        AND id NOT IN (SELECT value FROM json_each(:stale))
    )"""
    selection = EVERY.among(used)
    return (
        f"""
        UPDATE memories
           SET last_used_at = :now, use_count = use_count + 1,
               importance_score = importance_score + {point},
               earned_importance = earned_importance + {point}
         WHERE {selection.where}
        """,
        {**selection.values, "now": now, "stale": json.dumps(list(stale))},
    )


def record_change(db: apsw.Connection, memory_id: int, change: Change) -> None:
    db.execute(
        "INSERT INTO memory_history (memory_id, at, action, by, before) VALUES (?, ?, ?, ?, ?)",
        (memory_id, change.at, change.action, change.by, json.dumps(change.before)),
    )


def history(db: apsw.Connection, memory_id: int) -> list[Change]:
    """Return a memory's changes, oldest first."""
    rows: Iterable[Any] = db.execute(
        "SELECT at, action, by, before FROM memory_history WHERE memory_id = ? ORDER BY id",
        (memory_id,),
    )
    return [Change(at=at, action=what, by=by, before=json.loads(old)) for at, what, by, old in rows]


def keep_code(db: apsw.Connection, code: Mapping[str, str]) -> None:
    """Keep the text that anchors were made on, by its hash, so that a review can show a diff."""
    db.executemany("INSERT OR IGNORE INTO anchored_code VALUES (?, ?)", list(code.items()))


def kept_code(db: apsw.Connection, text_hash: str) -> str | None:
    query = "SELECT code FROM anchored_code WHERE text_hash = ?"
    code: str | None = db.execute(query, (text_hash,)).get
    return code
