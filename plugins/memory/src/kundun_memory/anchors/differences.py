"""The diff between a stale anchor's code as it was and as it is."""

from typing import NamedTuple

from kundun.api import Project
from kundun_memory.anchors.creation import current_location
from kundun_memory.anchors.matching import Code
from kundun_memory.anchors.originals import original_code
from kundun_memory.anchors.tracking import AnchorState
from kundun_memory.model import Anchor, shortened

SHOWN_CHARACTERS = 6_000
MAX_COMPARED_LINES = 4_000


class Difference(NamedTuple):
    before: str | None = None
    after: str | None = None
    diff: str | None = None


def difference(project: Project, anchor: Anchor, state: AnchorState) -> Difference:
    code = Code(project)
    location = None if state.status == "missing" else current_location(code, anchor, state)
    after = code.source(location) if location else None
    before = original_code(project, anchor)
    diff = _unified(before, after) if before and after is not None else None
    return Difference(
        *(text and shortened(text, SHOWN_CHARACTERS) for text in (before, after, diff))
    )


def _unified(before: str, after: str) -> str:
    from difflib import unified_diff

    old, new = before.split("\n"), after.split("\n")
    # difflib can be quadratic, so a long file is compared from near its first difference.
    pairs = enumerate(zip(old, new, strict=False))
    first = next((n for n, (a, b) in pairs if a != b), min(len(old), len(new)))
    start = max(0, first - 2) if len(old) > MAX_COMPARED_LINES else 0
    window = slice(start, start + MAX_COMPARED_LINES)
    lines = list(unified_diff(old[window], new[window], n=2, lineterm=""))[3:]
    return "\n".join("…" if line.startswith("@@") else line for line in lines)
