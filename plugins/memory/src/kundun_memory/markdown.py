"""A memory as a Markdown file, for exports and for the team."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from kundun.api import InvalidArgument, Project, structure_arguments, to_reply
from kundun_memory import front_matter
from kundun_memory.checks import checked, masked_change, tidied
from kundun_memory.dates import expiry, moment
from kundun_memory.model import Change, Memory

# Both become file names.
UID = r"[a-z0-9][a-z0-9-]{5,63}"
TEXT_HASH = r"[0-9a-f]{16}"
COMMIT = r"[0-9a-f]{40,64}"  # it becomes an argument of git
MOMENTS = ("created_at", "updated_at", "last_used_at", "archived_at", "deleted_at")


def document(memory: Memory, history: Sequence[Change] = ()) -> str:
    front = to_reply(memory) | {"history": to_reply(list(history)) or None}
    return front_matter.join(front, front.pop("content", ""))


def memory_from(project: Project, front: Mapping[str, Any], body: str) -> Memory:
    """Return a checked memory from a file that anyone may have written. Raises KundunError.

    One that Kundun wrote comes back as it was stored, even if an earlier release or the
    TypeScript program allowed more than today's limits.
    """
    fields = {key: value for key, value in front.items() if key != "history"}
    was_stored = "uid" in front and "createdAt" in front
    fields = front_matter.with_body(fields, "content", body)
    memory = structure_arguments(Memory, fields, local=True, limited=not was_stored)
    if memory.team and not memory.author:
        raise InvalidArgument("It is marked for the team, and has no `author`.", "Add one.")
    if memory.uid and not re.fullmatch(UID, memory.uid):
        raise InvalidArgument("Its `uid` is not one that Kundun gives.", "Remove that line.")
    for anchor in memory.anchors:
        if (
            project.relative(anchor.path) != anchor.path
            or not re.fullmatch(TEXT_HASH, anchor.text_hash)
            or (anchor.head and not re.fullmatch(COMMIT, anchor.head))
        ):
            raise InvalidArgument(f"Its anchor on {anchor.path[:200]} is damaged.", "Remove it.")
    times: dict[str, Any] = {
        name: moment(text) for name in MOMENTS if (text := getattr(memory, name))
    }
    try:
        times["expires_at"] = expiry(memory.expires_at or "", project.now())
    except InvalidArgument as error:
        if not was_stored:
            raise
        project.note(f"Memory {memory.uid} keeps an expiry that has no effect. {error.cause}")
    memory = attrs.evolve(memory, **times)
    return tidied(memory) if was_stored else checked(memory)


def history_from(front: Mapping[str, Any]) -> list[Change]:
    steps = front.get("history") or []
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise InvalidArgument("Its `history` is not a list of changes.", "Remove it.")
    changes = (structure_arguments(Change, step, local=True, limited=False) for step in steps)
    return list(map(masked_change, changes))
