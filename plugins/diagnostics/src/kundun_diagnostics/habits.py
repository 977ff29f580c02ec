"""Fold the `info` findings that are a habit of a file or a project into one, with a count."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from kundun.api import Finding, count_of

TIMES_IN_A_FILE = 3
FILES_IN_A_PROJECT = 15


class Habit(Finding, frozen=True, kw_only=True):
    """The first of `count` findings of one rule, which lie in `files` files."""

    count: int
    files: int


def folded(findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings in the same order, with each habit in the place of its first."""
    by_code: defaultdict[str, defaultdict[str, list[Finding]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for finding in findings:
        if finding.severity == "info":
            by_code[finding.code][finding.relative_path].append(finding)
    habits: dict[Finding, Habit | None] = {}
    for by_file in by_code.values():
        groups = [group for group in by_file.values() if len(group) >= TIMES_IN_A_FILE]
        if len(by_file) >= FILES_IN_A_PROJECT:
            groups = [[finding for group in by_file.values() for finding in group]]
        for group in groups:
            habits |= dict.fromkeys(group) | {group[0]: _habit(group)}
    return [shown for finding in findings if (shown := habits.get(finding, finding))]


def _habit(group: Sequence[Finding]) -> Habit:
    first, files = group[0], len({finding.relative_path for finding in group})
    where = count_of(files, "file") if files > 1 else "this file"
    message = (
        f"{first.message} Found {len(group):,} times in {where}; `--code {first.code}` lists each."
    )
    fields: dict[str, Any] = {**msgspec.structs.asdict(first), "count": len(group), "files": files}
    return msgspec.structs.replace(Habit(**fields), message=message)
