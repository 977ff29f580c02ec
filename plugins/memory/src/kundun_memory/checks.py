"""What every memory goes through before it is stored."""

import re
import warnings
from collections.abc import Iterable
from typing import Any

import attrs

from kundun.api import MASK, InvalidArgument, mask_secrets, printable, without_colours
from kundun_memory.model import (
    LINK_FIELDS,
    MAX_ANCHORS,
    MEMORY_BYTES,
    TITLE_CHARACTERS,
    Anchor,
    Change,
    Memory,
)
from kundun_memory.tags import clean_tags


def checked(memory: Memory) -> Memory:
    """Return the memory tidied and masked, if it keeps to every limit. Raises InvalidArgument."""
    _check_size(memory)  # first, so that a huge text is refused quickly
    memory = tidied(memory)
    _check_size(memory)
    for name, text in (("title", memory.title), ("content", memory.content)):
        if not text:
            raise InvalidArgument(f"The memory's {name} is empty.", "Say what to remember.")
    return memory


def tidied(memory: Memory) -> Memory:
    """Return the memory with its text tidied and its secrets masked. Raises InvalidArgument."""
    links: dict[str, Any] = {name: tuple(map(_line, getattr(memory, name))) for name in LINK_FIELDS}
    memory = attrs.evolve(
        memory,
        title=_line(memory.title),
        content=_block(memory.content),
        rationale=_block(memory.rationale or "") or None,
        rejected=_distinct(map(_block, memory.rejected)),
        tags=clean_tags(map(_line, memory.tags)),
        source=_line(memory.source or "") or None,
        key=_line(memory.key or "").lower() or None,
        author=_name(memory.author),
        edited_by=_name(memory.edited_by),
        forbid=memory.forbid or None,
        forbid_paths=_distinct(_path_pattern(path) for path in memory.forbid_paths),
        expires_at=memory.expires_at and mask_secrets(memory.expires_at),
        anchors=tuple(map(_masked_anchor, memory.anchors)),
        **links,
    )
    _check_rule(memory)
    return memory


def masked_change(change: Change) -> Change:
    """Return a step of a history that came from a file, with its secrets masked."""
    before = {_line(name): mask_secrets(old) for name, old in change.before.items()}
    return Change(
        at=_line(change.at), action=_line(change.action), by=_name(change.by), before=before
    )


def _masked_anchor(anchor: Anchor) -> Anchor:
    return attrs.evolve(
        anchor,
        mention=anchor.mention and mask_secrets(anchor.mention),
        landmarks=tuple(word for word in anchor.landmarks if mask_secrets(word) == word),
    )


def _check_size(memory: Memory) -> None:
    is_masked = MASK in memory.title or MASK in memory.content  # a mask may be the longer
    when = " once its secrets are masked" if is_masked else ""
    texts = (memory.content, memory.rationale, memory.source, *memory.rejected, *memory.tags)
    size = sum(len(text.encode()) for text in texts if text)
    if size > MEMORY_BYTES:
        raise InvalidArgument(
            f"The memory has {size:,} bytes{when}, and the limit is 64 KB.",
            "Keep the conclusion, and put the rest in a file of the project.",
        )
    if len(memory.title) > TITLE_CHARACTERS:
        raise InvalidArgument(
            f"The title is longer than {TITLE_CHARACTERS} characters{when}.",
            "Move the details to the content.",
        )
    check_anchor_count(len(memory.anchors))


def check_anchor_count(count: int) -> None:
    if count > MAX_ANCHORS:
        raise InvalidArgument(
            f"A memory can be about {MAX_ANCHORS} things at most.",
            "Name the files or classes that hold them.",
        )


def _check_rule(memory: Memory) -> None:
    if memory.forbid_paths and not memory.forbid:
        raise InvalidArgument("`forbidPaths` limits a rule, and there is none.", "Give `forbid`.")
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(memory.forbid or "")
    except (re.error, OverflowError, RecursionError) as error:
        raise InvalidArgument(
            f"`forbid` is not a regular expression: {error}.",
            "Put a backslash before any of ( ) [ ] { } . * + ? that is meant literally.",
        ) from None


def _line(text: str) -> str:
    # Some secrets show only while the text has its lines, and some only once they are joined.
    return mask_secrets(" ".join(mask_secrets(without_colours(text)).split()))


def _name(name: str | None) -> str | None:
    return printable(_line(name or "")) or None


def _block(text: str) -> str:
    lines = without_colours(text).replace("\r\n", "\n").replace("\r", "\n").rstrip()
    return mask_secrets(re.sub(r"\A\s*\n", "", lines.lstrip("\ufeff")))


def _path_pattern(path: str) -> str:
    return mask_secrets(path.strip().replace("\\", "/").removeprefix("./"))


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))
