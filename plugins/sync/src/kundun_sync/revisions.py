"""Revisions of a team memory, and the seal that ends each file.

A revision's id is a hash of its text and its ancestors. So the seal shows an edit by hand, and
tells a newer revision from an older one on another branch, and both from a rival.
"""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

KEPT_ANCESTORS = 50
SEAL = r"<!-- kundun-sync: ((?:[0-9a-f]{8} +){1,200})-->\s*"


class Revision(NamedTuple):
    """`text` is None for a deletion. `lineage` is its own id, then its ancestors', newest first."""

    text: str | None
    lineage: tuple[str, ...] = ()

    @property
    def id(self) -> str | None:
        return self.lineage[0] if self.lineage else None

    @property
    def is_intact(self) -> bool:
        return self.id == _id(self.text, self.lineage[1:])

    def descends_from(self, other: "Revision") -> bool:
        """Whether it is that revision or a later one. Everything descends from nothing."""
        return other.id is None or other.id in self.lineage

    def followed_by(self, text: str | None) -> "Revision":
        return _sealed(text, self.lineage)

    def resealed(self) -> "Revision":
        """This revision, fit to be written again."""
        return self if self.is_intact else self.followed_by(self.text)

    def absorbing(self, other: "Revision") -> "Revision":
        """This revision, as the outcome of another line of history too."""
        return self._replace(
            lineage=tuple(dict.fromkeys(self.lineage + other.lineage))[: 2 * KEPT_ANCESTORS]
        )


NOTHING = Revision(None)


def _id(text: str | None, ancestors: Iterable[str]) -> str:
    words = [*(text or "").split(), *ancestors]  # line ends and blank lines make no edit
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:8]


def _sealed(text: str | None, ancestors: tuple[str, ...]) -> Revision:
    kept = ancestors[:KEPT_ANCESTORS]
    return Revision(text, (_id(text, kept), *kept))


def to_file(revision: Revision) -> str:
    seal = f"<!-- kundun-sync: {' '.join(revision.lineage)} -->\n"
    return seal if revision.text is None else f"{revision.text}\n{seal}"


def from_file(content: str) -> Revision:
    """What a file says. Its seal may be broken or absent."""
    seals = list(re.finditer(SEAL, content))
    if not seals:
        return Revision(content)
    seal = seals[-1]
    text = (content[: seal.start()] + content[seal.end() :]).rstrip()
    return Revision(text + "\n" if text else None, tuple(seal[1].split()))
