"""Memories as text for a terminal."""

from collections.abc import Iterable, Iterator
from textwrap import indent

from kundun.api import count_of, next_page
from kundun_memory.model import shortened, target_of
from kundun_memory.views import AnchorView, Listing, MemoryView

PREVIEW_CHARACTERS = 300


def render_listing(result: Listing) -> str:
    blocks = [_block(memory, _preview(memory.content), ()) for memory in result.memories]
    return "\n\n".join(filter(None, (*blocks, next_page(result.total, result.next_offset))))


def render_review(result: Listing) -> str:
    if not result.memories:
        return "No memory is stale."
    advice = (
        "If a memory still holds: `kundun memory update ID --confirm`. Else edit or archive it."
    )
    return f"{render_listing(result)}\n\n{advice}"


def render_whole(memory: MemoryView) -> str:
    return _block(memory, memory.content, _details(memory))


def attributed(title: str, provenance: str | None) -> str:
    return f"[{provenance}] {title}" if provenance else title


def _block(memory: MemoryView, content: str, details: Iterable[str]) -> str:
    lines = [content, *map(_anchor, memory.anchors), *details]
    if memory.explain:
        lines.append(", ".join(f"{name} {value:g}" for name, value in memory.explain.items()))
    return _heading(memory) + "\n" + indent("\n".join(lines), "    ")


def _preview(content: str) -> str:
    return shortened(" ".join(content.split()), PREVIEW_CHARACTERS)


def _heading(memory: MemoryView) -> str:
    is_named = memory.provenance and not memory.edited_by
    marks = (
        memory.type,
        f"importance {memory.importance}",
        memory.outcome,
        memory.stale and "STALE",
        memory.deleted_at and "deleted",
        memory.archived_at and "archived",
        memory.team and "team",
        memory.scope == "user" and "all your projects",
        memory.root_path and f"in {memory.root_path}",
        memory.author and not is_named and f"by {memory.author}",
        memory.edited_by and f"edited by {memory.edited_by}",
    )
    title = attributed(memory.title, memory.provenance)
    tags = "".join(f" #{tag}" for tag in memory.tags)
    return f"{memory.id}  {title}  ({', '.join(mark for mark in marks if mark)}){tags}"


def _anchor(anchor: AnchorView) -> str:
    target = target_of(anchor.relative_path, anchor.symbol)
    was = f", was {anchor.was}" if anchor.was else ""
    where = f", on {anchor.branch}" if anchor.branch else ""
    line = f"{anchor.relation or 'about'} {target} ({anchor.status}{where}{was})"
    if anchor.diff:
        return f"{line}\n{indent(anchor.diff, '  ')}"
    for code, mark in ((anchor.before, "  -"), (anchor.after, "   ")):
        if code:
            return f"{line}\n{indent(code, mark)}"
    return line


def _details(memory: MemoryView) -> Iterator[str]:
    paths = f" in {', '.join(memory.forbid_paths)}" if memory.forbid_paths else ""
    facts = [
        ("rationale", memory.rationale),
        *(("rejected", alternative) for alternative in memory.rejected),
        ("forbids", memory.forbid and memory.forbid + paths),
        *(
            (link.kind, f"{link.id} {attributed(link.title, link.provenance)}")
            for link in memory.links
        ),
        ("key", memory.key),
        ("source", memory.source),
        ("confidence", memory.confidence < 1 and memory.confidence),
        ("expires", memory.expires_at),
        (
            "used",
            memory.use_count
            and f"{count_of(memory.use_count, 'time')}, last {memory.last_used_at}",
        ),
    ]
    yield from (f"{name}: {value}" for name, value in facts if value)
    for change in memory.history:
        yield f"{change.at} {change.action}" + (f" by {change.by}" if change.by else "")
        yield from (f"  {name} was: {_preview(old)}" for name, old in change.before.items() if old)
