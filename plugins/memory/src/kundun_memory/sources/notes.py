"""What an import does to memories: it follows the source, and overwrites nothing written here."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import cast, get_args

import attrs

from kundun.api import KundunError, Project, mask_secrets
from kundun_contracts.sources import KnowledgeSource, Note
from kundun_memory import store
from kundun_memory.anchors.creation import AnchorMaker
from kundun_memory.checks import checked
from kundun_memory.model import LABEL_CHARACTERS, Memory, MemoryType, digest, new_uid, shortened
from kundun_memory.saving import Writer
from kundun_memory.selection import Selection
from kundun_memory.sources import ledger
from kundun_memory.sources.ledger import REMOVED, Imported
from kundun_memory.sources.reading import Found, Reading

# Below a memory that was written here, so that thousands do not crowd the start of a conversation.
IMPORTANCE = 40
PROGRESS_STEP = 100


class NotePlan:
    """The changes are worked out first, since anchors cannot be made within a transaction."""

    def __init__(
        self,
        project: Project,
        source: KnowledgeSource,
        reading: Reading,
        imported: Mapping[str, Imported],
        maker: AnchorMaker,
    ) -> None:
        self._project = project
        self._source = source
        self._reading = reading
        self._imported = imported
        self._maker = maker
        self._changes: list[tuple[Memory | None, Memory]] = []
        self._rows: dict[str, Imported] = {}
        self._stored = self._stored_by_uid()
        # A teammate's memory is not this user's to keep in step with a note.
        self._by_text = {_text_hash(m): m for m in self._stored.values() if m.origin != "team"}
        self._withdrawn = {row.uid for row in imported.values() if row.original == REMOVED}
        self.counts = dict.fromkeys(("created", "updated", "unchanged", "archived"), 0)
        self.tied = 0

    def _stored_by_uid(self) -> dict[str, Memory]:
        condition = """
            uid IN (SELECT uid FROM imported_items WHERE source = :name)
            OR instr(source, :name || ':') = 1
        """
        selection = Selection(condition, {"name": self._source.name})
        return {m.uid: m for m in store.select(self._project.knowledge.db, selection)}

    def take_in(self, tracked: Collection[Path]) -> None:
        notes = self._reading.notes
        for done, found in enumerate(notes.values()):
            if done % PROGRESS_STEP == 0:
                self._project.progress(done, len(notes), "Tying notes to code")
            try:
                self.counts[self._take_in(found, is_tracked=found.file in tracked)] += 1
            except KundunError as error:
                self._reading.skip(found.path, found.item.line, str(error))

    def _take_in(self, found: Found[Note], *, is_tracked: bool) -> str:
        row = self._imported.get(found.key)
        if row and (row.original == found.original or row.uid not in self._stored):  # or purged
            self._rows[found.key] = found.as_imported(row.uid, row.stored)
            return "unchanged"
        new = self._memory_of(found, is_tracked=is_tracked)
        text_hash = _text_hash(new)
        # With no row, the same text is a note that has moved, or that came back with an export.
        old = self._stored[row.uid] if row else self._by_text.get(text_hash)
        if old and row and _text_hash(old) not in (row.stored, text_hash):
            self._project.note(
                f"Memory {old.id} was edited both here and in {found.path}, and stays as it is."
            )
            self._rows[found.key] = found.as_imported(row.uid, row.stored)
            return "unchanged"
        if old:
            new = self._followed(old, new)
        else:
            anchors = self._maker.with_mentions((), new.prose)
            new = self._by_text[text_hash] = attrs.evolve(new, uid=new_uid(), anchors=anchors)
        self._rows[found.key] = found.as_imported(new.uid, text_hash)
        if new == old:
            return "unchanged"
        self._changes.append((old, new))
        self.tied += bool(new.anchors)
        return "updated" if old else "created"

    def _memory_of(self, found: Found[Note], *, is_tracked: bool) -> Memory:
        note = found.item
        # A path outside the project is this machine's, and a memory may be shared.
        is_outside = found.path.startswith("~/") or Path(found.path).is_absolute()
        memory = Memory(
            type=cast(MemoryType, note.type) if note.type in get_args(MemoryType) else "user_note",
            title=_label(note.title),
            content=note.text,
            tags=tuple(_label(tag) for tag in note.tags if tag),
            importance=IMPORTANCE,
            source=f"{self._source.name}:{found.file.name if is_outside else found.path}",
            origin="repository" if is_tracked else None,
        )
        return checked(memory)

    def _followed(self, old: Memory, new: Memory) -> Memory:
        """Return the memory with the note's text. What was added to it here stays."""
        if old.uid in self._withdrawn:
            old = attrs.evolve(old, archived_at=None)
        if _text_hash(old) == _text_hash(new):
            return old
        edited = attrs.evolve(old, title=new.title, content=new.content, origin=new.origin)
        # An edit elsewhere is no sign that anyone has checked the code, so a stale one stays stale.
        return attrs.evolve(edited, anchors=self._maker.with_mentions(old.anchors, edited.prose))

    def withdraw_from(self, places: Sequence[str]) -> None:
        """Archive the unedited memories whose notes have left these places."""
        doubtful = {skip["file"] for skip in self._reading.skipped}
        present = {row.uid for row in self._rows.values()}
        prefixes = tuple(f"{place}/" for place in places if place)
        for key, row in self._imported.items():
            is_gone = key not in self._reading.notes and f"{row.file}/".startswith(prefixes)
            old = self._stored.get(row.uid)
            if not (is_gone and old) or row.original == REMOVED or row.file in doubtful:
                continue
            if row.uid in present or old.archived_at or old.deleted_at:
                continue
            if _text_hash(old) == row.stored and not old.team:
                self._rows[key] = row._replace(original=REMOVED)
                present.add(row.uid)
                self._changes.append(
                    (old, attrs.evolve(old, archived_at=self._project.timestamp()))
                )
                self.counts["archived"] += 1

    def apply(self, writing: Writer) -> None:
        if ledger.imported_from(self._project, self._source.name) != self._imported or any(
            (now := store.with_uid(writing.db, old.uid)) is None or now.updated_at != old.updated_at
            for old, _ in self._changes
            if old
        ):
            raise KundunError(
                "These memories were changed during the import, so nothing was stored.",
                "Import again.",
                code="store_busy",
            )
        for old, new in self._changes:
            dated = attrs.evolve(
                new, created_at=new.created_at or writing.now, updated_at=writing.now
            )
            writing.adopt(old, dated, "imported", by=None)
        changed = (row for key, row in self._rows.items() if row != self._imported.get(key))
        ledger.record(writing.db, self._source.name, changed)


def _text_hash(memory: Memory) -> str:
    return digest(f"{memory.title}\n{memory.content}")


def _label(text: str) -> str:
    """Mask before cutting, since half of a secret would not be recognised."""
    is_short = len(text) < LABEL_CHARACTERS
    return text if is_short else shortened(mask_secrets(text), LABEL_CHARACTERS - 1)
