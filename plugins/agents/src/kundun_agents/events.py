"""Hook events, in the formats of the clients that send them."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

START_EVENTS = {"SessionStart", "sessionStart"}
TOOL_EVENTS = {"PreToolUse", "AfterTool", "postToolUse"}
# These come after the tool, where only a read is still ahead of the edit.
LATE_EVENTS = {"AfterTool", "postToolUse"}
EDITING_TOOL = re.compile(r"edit|write|replace|patch|create|insert", re.IGNORECASE)
PATH_KEYS = {"file_path", "filePath", "path", "notebook_path", "absolute_path", "files"}
PATCHED_FILE = re.compile(r"^\*\*\* (?:Update|Delete) File: (.+)$", re.MULTILINE)
MAX_FILES = 20
MAX_DEPTH = 4


class HookEvent(NamedTuple):
    name: str
    conversation: str
    folder: str | None
    source: str
    paths: list[str]

    @property
    def starts_conversation(self) -> bool:
        return self.name in START_EVENTS

    def reply(self, context: str) -> dict[str, Any]:
        if self.name[0].islower():  # Cursor
            return {"additional_context": context}
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": context}}


def parse_event(raw: bytes) -> HookEvent | None:
    """Return the event, or None if it needs no answer. Raises ValueError for other input."""
    message = json.loads(raw)
    if not isinstance(message, dict):
        raise ValueError("the event is not a JSON object")

    def text(*keys: str) -> str:
        return next(
            (value for key in keys if isinstance(value := message.get(key), str) and value), ""
        )

    name, tool = text("hook_event_name", "hookEventName"), text("tool_name")
    reads = name in LATE_EVENTS and "read" in tool.lower()
    concerns_files = name in TOOL_EVENTS and (reads or EDITING_TOOL.search(tool))
    if name not in START_EVENTS and not concerns_files:
        return None
    roots = message.get("workspace_roots")
    return HookEvent(
        name=name,
        conversation=text("session_id", "sessionId", "conversation_id")[:200],
        folder=text("cwd") or (str(roots[0]) if isinstance(roots, list) and roots else None),
        source=text("source"),
        paths=list(dict.fromkeys(_paths(message.get("tool_input"), "", MAX_DEPTH)))[:MAX_FILES],
    )


def _paths(value: object, key: str, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] if key in PATH_KEYS else map(str.strip, PATCHED_FILE.findall(value))
    elif isinstance(value, dict) and depth:
        for name, item in value.items():
            yield from _paths(item, name, depth - 1)
    elif isinstance(value, list) and depth:
        for item in value:
            yield from _paths(item, key, depth - 1)
