"""Replies as text for a terminal."""

from collections.abc import Callable

from kundun.api import Reply, count_of
from kundun_guard.parameters import ALLOW_MARK

SHOWN_BY_HOOK = 10
OVERRIDE = f"""\
Kundun stopped this commit. To go ahead all the same:
  for one line      put `{ALLOW_MARK}` in a comment on it
  for this commit   set KUNDUN_GUARD=off, or run `git commit --no-verify`
  for good          run `kundun memory archive ID`"""


def _place(item: Reply) -> str:
    return f"{item['relativePath']}:{item['line']}"


def _violation(one: Reply) -> str:
    verb = "breaks the rule of" if one["kind"] == "rule" else "repeats the failed approach of"
    reason = " ".join(one["reason"].split())
    return (
        f"{_place(one)} {verb} memory #{one['memoryId']}: {one['title']}\n"
        f"    {one['source']}\n    Why: {reason}"
    )


def _memory(one: Reply) -> str:
    marks = filter(None, (one["type"], one.get("outcome"), one.get("stale") and "stale"))
    return f"#{one['id']} {one['title']} ({', '.join(marks)})"


def _dangling(one: Reply) -> str:
    return f"{_place(one)} refers to {one['target']}"


def _finding(one: Reply) -> str:
    return f"{_place(one)} {one['severity']} {one['code']}: {one['message']}"


PARTS: tuple[tuple[str, str, Callable[[Reply], str]], ...] = (
    ("violations", "Violations", _violation),
    ("danglingReferences", "References to what was removed or renamed", _dangling),
    ("findings", "New findings", _finding),
    ("relatedMemories", "Memories about the changed code", _memory),
)


def verdict(reply: Reply) -> str:
    parts = [
        "\n  ".join([f"{heading}:", *map(spell, reply[key])])
        for key, heading, spell in PARTS
        if reply[key]
    ]
    found = count_of(len(reply["violations"]), "violation")
    return "\n\n".join([*parts, f"{found} in {count_of(reply['filesChecked'], 'changed file')}."])


def refusal(reply: Reply) -> str:
    violations = list(map(_violation, reply["violations"][:SHOWN_BY_HOOK]))
    if more := len(reply["violations"][SHOWN_BY_HOOK:]):
        violations.append(f"And {more:,} more: `kundun check --staged` lists them all.")
    return "\n\n".join([*violations, OVERRIDE]) if violations else ""


def hook_changes(reply: Reply) -> str:
    lines = (c["diff"] if reply["dryRun"] else f"Changed {c['path']}" for c in reply["changes"])
    return "\n".join(lines) or "Nothing to change."


def alert_line(alert: Reply) -> str:
    return f"{_place(alert)} {alert['message']}: {alert['title']} (memory #{alert['memoryId']})"


def alerts(reply: Reply) -> str:
    return "\n".join(f"{alert['at']}  {alert_line(alert)}" for alert in reply["alerts"])
