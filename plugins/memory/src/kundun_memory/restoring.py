"""Taking memories back from a snapshot."""

import apsw

from kundun.api import Project, Restore
from kundun_memory import store
from kundun_memory.importing import Entry, store_entries
from kundun_memory.model import Memory
from kundun_memory.saving import writer
from kundun_memory.selection import EVERY


def restore(project: Project, request: Restore) -> dict[str, int]:
    """Add what the store lacks or has in an earlier version. Return the new ids by the old."""
    ids, entries = {}, []
    with writer(project) as writing:
        purged = () if request.revives else store.purged_uids(writing.db)
        for memory in store.select(request.source, EVERY, order="id"):
            present = store.with_uid(writing.db, memory.uid)
            if present and present.updated_at >= memory.updated_at:
                ids[str(memory.id)] = present.id
            elif memory.uid not in purged:
                entries.append(_entry(request.source, memory))
        if entries:
            writing.db.executemany(
                "DELETE FROM purged_memories WHERE uid = ?",
                [(entry.memory.uid,) for entry in entries],
            )
            ids |= store_entries(project, writing, entries)[1]
    return ids


def _entry(source: apsw.Connection, memory: Memory) -> Entry:
    kept = {
        anchor.text_hash: store.kept_code(source, anchor.text_hash) for anchor in memory.anchors
    }
    code = {text_hash: text for text_hash, text in kept.items() if text is not None}
    return Entry(memory, store.history(source, memory.id), code, memory.title, set())
