"""The anchors that an edit replaced. They go on serving the branches that lack the new code."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import apsw
import attrs

from kundun_memory.model import Anchor, Memory


class Earlier(NamedTuple):
    """A replaced anchor, and whether its memory still has the content that it had then."""

    anchor: Anchor
    same_content: bool


def keep_replaced(db: apsw.Connection, old: Memory, new: Memory) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO earlier_anchors (memory_id, successor, anchor) VALUES (?, ?, ?)",
        [
            (new.id, anchor.key, json.dumps(attrs.asdict(earlier)))
            for anchor, earlier in _replacements(old, new)
            if anchor.head or not anchor.anchored_at  # made in a repository, or pulled
        ],
    )
    if old.content != new.content:
        db.execute("UPDATE earlier_anchors SET same_content = 0 WHERE memory_id = ?", (new.id,))


def _replacements(old: Memory, new: Memory) -> Iterator[tuple[Anchor, Anchor]]:
    """Pair each new anchor with the old one of its target and, after renames, in order."""
    kept = {anchor.key for anchor in old.anchors} & {anchor.key for anchor in new.anchors}
    gone = {anchor.target: anchor for anchor in old.anchors if anchor.key not in kept}
    renamed = []
    for anchor in new.anchors:
        if anchor.target in gone:
            yield anchor, gone.pop(anchor.target)
        elif anchor.key not in kept:
            renamed.append(anchor)
    yield from zip(renamed, gone.values(), strict=False)


def replaced_by(db: apsw.Connection, anchors: Iterable[Anchor]) -> dict[Anchor, Earlier]:
    """Return the anchor that each of these replaced, where there is one."""
    by_key = {anchor.key: anchor for anchor in anchors}
    rows: Any = db.execute(
        """
        SELECT successor, anchor, same_content FROM earlier_anchors
         WHERE successor IN (SELECT value FROM json_each(?))
        """,
        (json.dumps(list(by_key)),),
    )
    return {by_key[key]: Earlier(_decoded(text), bool(same)) for key, text, same in rows}


def all_replaced(db: apsw.Connection) -> list[Anchor]:
    return [_decoded(str(text)) for (text,) in db.execute("SELECT anchor FROM earlier_anchors")]


def _decoded(text: str) -> Anchor:
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in json.loads(text).items()
    }
    return Anchor(**fields)
