"""Selections of memories, as SQL conditions on the `memories` table."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from kundun_memory.model import COMMIT_SOURCE

State = Literal["live", "archived", "expired", "deleted", "all"]

KEPT = "deleted_at IS NULL AND archived_at IS NULL"
STATES: dict[State, str] = {
    "live": f"{KEPT} AND (expires_at IS NULL OR expires_at > :now)",
    "archived": "deleted_at IS NULL AND archived_at IS NOT NULL",
    "expired": f"{KEPT} AND expires_at <= :now",
    "deleted": "deleted_at IS NOT NULL",
    "all": "1",
}


class Selection(NamedTuple):
    """A WHERE clause, which holds no user's text, and its bound values."""

    where: str
    values: Mapping[str, Any]

    def narrowed(self, condition: str, **values: object) -> "Selection":
        return Selection(f"{self.where} AND ({condition})", {**self.values, **values})

    def among(self, ids: Iterable[int]) -> "Selection":
        name = f"ids{len(self.values)}"
        condition = f"id IN (SELECT value FROM json_each(:{name}))"
        return self.narrowed(condition, **{name: json.dumps(list(ids))})


EVERY = Selection("1", {})


def in_state(state: State, now: str) -> Selection:
    return Selection(STATES[state], {"now": now})


def live(now: str) -> Selection:
    return in_state("live", now)


def without_commit_records(selection: Selection) -> Selection:
    return selection.narrowed("source IS NOT :commits", commits=COMMIT_SOURCE)
