"""Saving a memory, with its history, its author and an event."""

from collections.abc import Iterator
from contextlib import contextmanager

import apsw
import attrs

from kundun.api import KundunError, Project, mask_secrets, parameters_of
from kundun_memory import store
from kundun_memory.anchors.earlier import keep_replaced
from kundun_memory.model import LABEL_CHARACTERS, Anchor, Change, Memory, new_uid

UNRECORDED = ("id", "uid", "updated_at", "last_used_at", "use_count", "earned_importance")


class Writer:
    """Saves memories within one transaction."""

    def __init__(self, project: Project, db: apsw.Connection) -> None:
        self._project = project
        self.db = db
        self.now = project.timestamp()
        self.events: list[tuple[str, dict[str, object]]] = []

    def save(self, old: Memory | None, new: Memory, action: str) -> Memory:
        """Store an edit made here, unless it changes nothing."""
        if old == new:
            return new
        self._require_free_key(old, new)
        new = attrs.evolve(
            new,
            uid=new.uid or new_uid(),
            created_at=new.created_at or self.now,
            updated_at=self.now,
        )
        if new.team and (not new.author or (old and old.statement != new.statement)):
            user = _user_name(self._project)
            author = new.author or user
            new = attrs.evolve(new, author=author, edited_by=None if user == author else user)
        return self.adopt(old, new, action, by=self._project.caller.client_name)

    def _require_free_key(self, old: Memory | None, new: Memory) -> None:
        """Keep a key to one value, also when a memory that had it comes back."""
        had_it = old is not None and old.key == new.key
        is_back = old and (old.deleted_at or (old.archived_at and not new.archived_at))
        if not new.key or new.deleted_at or (had_it and not is_back):
            return
        others = "key = :key AND deleted_at IS NULL AND id != :id"
        if holder := store.first(self.db, others, key=new.key, id=new.id):
            fix = "Edit that one, or " + ("delete it first." if had_it else "choose another key.")
            raise KundunError(f"Memory {holder.id} has the key `{new.key}`.", fix, code="key_taken")

    def adopt(self, old: Memory | None, new: Memory, action: str, *, by: str | None) -> Memory:
        """Store a memory exactly as it is given."""
        saved = store.put(self.db, new)
        if old:
            keep_replaced(self.db, old, saved)
        before = former_values(old, new) if old else {}
        store.record_change(
            self.db, saved.id, Change(at=self.now, action=action, by=by, before=before)
        )
        self.announce(old, saved, action)
        return saved

    def archive_superseded(
        self, old: Memory | None, new: Memory, *, from_repository: bool = False
    ) -> None:
        """Archive the memories that `new` supersedes and `old` did not."""
        for uid in set(new.supersedes) - set(old.supersedes if old else ()):
            other = store.with_uid(self.db, uid)
            if other is None or other.archived_at:
                continue
            if from_repository and not other.origin:
                self._project.note(
                    f"Memory {other.id} is your own, so a file of the repository does not "
                    f"supersede it. To retire it: `kundun memory archive {other.id}`."
                )
            else:
                self.save(other, attrs.evolve(other, archived_at=self.now), "superseded")

    def announce(self, old: Memory | None, new: Memory, action: str) -> None:
        shared = new.team or bool(old and old.team)
        kind = "memory.updated" if old else "memory.created"
        self.events.append((kind, {"id": new.id, "action": action, "team": shared}))


@contextmanager
def writer(project: Project) -> Iterator[Writer]:
    """Open a transaction, and emit its events after the commit. Create anchors beforehand."""
    with project.knowledge.writing() as db:
        writing = Writer(project, db)
        yield writing
    for kind, data in writing.events:
        project.emit(kind, **data)


def former_values(old: Memory, new: Memory) -> dict[str, str]:
    """Return the old text of each field that an edit changes, by its reply key."""
    return {
        field.key: mask_secrets(_as_text(getattr(old, field.name)))
        for field in parameters_of(Memory)
        if field.name not in UNRECORDED and getattr(old, field.name) != getattr(new, field.name)
    }


def _as_text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_as_text, value))
    if isinstance(value, Anchor):
        return value.about
    return "" if value is None else str(value)


def _user_name(project: Project) -> str:
    import getpass

    identity = project.git.run("var", "GIT_AUTHOR_IDENT") or ""
    return mask_secrets(identity.partition(" <")[0] or getpass.getuser())[:LABEL_CHARACTERS]
