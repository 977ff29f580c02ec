"""Things that happened, stored so that other processes can follow them."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from kundun.store.database import Store
from kundun.values.masking import mask_within
from kundun.values.replies import to_json, to_reply

KEPT_EVENTS = 5_000


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something that happened.

    `id` rises with each stored event, and is None for an unstored one.
    """

    type: str
    at: str
    data: Mapping[str, Any]
    id: int | None = None


class EventLog:
    """The latest events of every process on a project."""

    def __init__(
        self, activity: Store, now: Callable[[], str], listener: Callable[[Event], object]
    ) -> None:
        self._activity = activity
        self._now = now
        self._listener = listener

    def emit(self, type: str, /, **data: object) -> None:
        event = Event(type=type, at=self._now(), data=mask_within(to_reply(data)))
        self.append(event)
        self._listener(event)

    def announce(self, type: str, /, **data: object) -> None:
        self._listener(Event(type=type, at=self._now(), data=data))

    def report(self, source: str, message: str, severity: str = "error", **details: object) -> None:
        self.emit(f"health.{severity}", source=source, message=message, **details)

    def append(self, event: Event) -> None:
        self._activity.record(
            """
            INSERT INTO events (type, at, data) VALUES (:type, :at, :data);
            DELETE FROM events WHERE id <= last_insert_rowid() - :kept;
            """,
            {"type": event.type, "at": event.at, "data": to_json(event.data), "kept": KEPT_EVENTS},
        )

    def last_id(self) -> int:
        return int(self._activity.db.execute("SELECT coalesce(max(id), 0) FROM events").get)

    def after(self, event_id: int, limit: int = 500) -> list[Event]:
        """Return the events that follow one, oldest first.

        An id from a replaced store starts over.
        """
        start = event_id if event_id <= self.last_id() else 0
        return self._select("WHERE id > ? ORDER BY id LIMIT ?", start, limit)

    def recent(self, limit: int, type_prefix: str = "", offset: int = 0) -> list[Event]:
        """Return the latest events, newest first."""
        clauses = "WHERE substr(type, 1, length(?1)) = ?1 ORDER BY id DESC LIMIT ?2 OFFSET ?3"
        return self._select(clauses, type_prefix, limit, offset)

    def _select(self, clauses: str, *values: str | int) -> list[Event]:
        rows = self._activity.db.execute(f"SELECT id, type, at, data FROM events {clauses}", values)
        return [Event(id=n, type=kind, at=at, data=json.loads(data)) for n, kind, at, data in rows]
