"""Sync reports as text for a terminal."""

from collections.abc import Iterator

from kundun_sync.exchange import Conflict, Item, Report


def render_report(report: Report) -> str:
    pushed, pulled = report.applied == "outgoing", report.applied == "incoming"
    sections = {
        f"Pushed to {report.place}:" if pushed else "To push, with `kundun sync push`:": [
            _item(item) for item in report.outgoing
        ],
        "Pulled:" if pulled else "To pull, with `kundun sync pull --apply`:": [
            _item(item) for item in report.incoming
        ],
        "Conflicts, for `kundun sync resolve ID --keep local|team|both`:": [
            line for conflict in report.conflicts for line in _conflict(conflict)
        ],
        "Skipped:": [f"{skip.file}: {skip.reason}" for skip in report.skipped],
    }
    text = "\n".join("\n  ".join([heading, *lines]) for heading, lines in sections.items() if lines)
    return text or f"In step with {report.place}."


def _item(item: Item) -> str:
    author = f" (by {item.author})" if item.author else ""
    return f"{item.change:8}{item.title or item.uid}{author}"


def _conflict(conflict: Conflict) -> Iterator[str]:
    from difflib import unified_diff

    yield f"{conflict.id or conflict.uid}  {conflict.title}"
    if conflict.local is None:
        yield f"  deleted or made private here, and edited by {conflict.author}"
    elif conflict.team is None:
        yield "  edited here, and deleted by the team"
    else:
        versions = (conflict.local.splitlines(), conflict.team.splitlines())
        diff = unified_diff(*versions, "local", f"team, by {conflict.author}", n=0, lineterm="")
        yield from (f"  {line}" for line in diff if not line.startswith("@@"))
