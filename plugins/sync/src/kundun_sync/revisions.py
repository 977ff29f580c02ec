"""Revisions of a team memory, and the checksum that ends each file.

A revision's id is a hash of its text and its ancestors. So the checksum shows an edit by hand, and
tells a newer revision from an older one on another branch, and both from a rival.
"""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

# A clone that is further behind than this sees a conflict. It keeps a file within its size limit.
KEPT_ANCESTORS = 10_000
CHECKSUM_LINE = r"<!-- kundun-sync: ((?:[0-9a-f]{8} +)+)-->\s*"


class Revision(NamedTuple):
    """A version of a memory.

    `text` is None for a deletion; `lineage` is its id, then its ancestors'.
    """

    text: str | None
    lineage: tuple[str, ...] = ()

    @property
    def id(self) -> str | None:
        return self.lineage[0] if self.lineage else None

    @property
    def is_intact(self) -> bool:
        return self.id == _id(self.text, self.lineage[1:])

    def descends_from(self, other: "Revision") -> bool:
        """Return whether it is that revision or a later one. Everything descends from nothing."""
        return other.id is None or other.id in self.lineage

    def followed_by(self, text: str | None) -> "Revision":
        return _revision(text, self.lineage)

    def with_valid_checksum(self) -> "Revision":
        """Return this revision with a valid checksum, so that it can be written again."""
        return self if self.is_intact else self.followed_by(self.text)

    def merged_with(self, other: "Revision") -> "Revision":
        """Return this revision with another's ancestors added, as after a merge."""
        return self._replace(
            lineage=tuple(dict.fromkeys(self.lineage + other.lineage))[: 2 * KEPT_ANCESTORS]
        )


NOTHING = Revision(None)


def _id(text: str | None, ancestors: Iterable[str]) -> str:
    words = [*(text or "").split(), *ancestors]  # line ends and blank lines make no edit
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:8]


def _revision(text: str | None, ancestors: tuple[str, ...]) -> Revision:
    kept = ancestors[:KEPT_ANCESTORS]
    return Revision(text, (_id(text, kept), *kept))


def to_file(revision: Revision) -> str:
    checksum = f"<!-- kundun-sync: {' '.join(revision.lineage)} -->\n"
    return checksum if revision.text is None else f"{revision.text}\n{checksum}"


def from_file(content: str) -> Revision:
    """Return the revision in a file. Its checksum may be wrong or absent."""
    checksums = list(re.finditer(CHECKSUM_LINE, content))
    if not checksums:
        return Revision(content)
    checksum = checksums[-1]
    text = (content[: checksum.start()] + content[checksum.end() :]).rstrip()
    return Revision(text + "\n" if text else None, tuple(checksum[1].split()))
