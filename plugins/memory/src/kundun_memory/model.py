"""A memory as it is stored. The same declarations check the front matter of a memory's file."""

import hashlib
import os
import re
from typing import Literal

import attrs

from kundun.api import limits, param

MemoryType = Literal[
    "architecture",
    "decision",
    "bug",
    "task",
    "convention",
    "command",
    "risk",
    "domain_rule",
    "user_note",
]
Relation = Literal["introduces", "modifies", "deprecates"]
Origin = Literal["team", "repository"]

HIGH_IMPORTANCE = 80
MEMORY_BYTES = 64 * 1024
TITLE_CHARACTERS = 500
LABEL_CHARACTERS = 200
PATTERN_CHARACTERS = 500
MAX_ANCHORS = 100
SHOWN_NAME_CHARACTERS = 60
LINK_FIELDS = ("supersedes", "relates_to", "conflicts_with")
COMMIT_SOURCE = "git-commit"  # a record of a commit, whose code is expected to move on
FIRST_USER_ID = 9_000_001  # a project's ids lie below, and those of the user's store from here on
SCOPE = "scope"  # the fingerprint of an anchor on a folder or a pattern


@attrs.frozen(kw_only=True, cache_hash=True)
class Anchor:
    """A definition, or with no `symbol` a file, as it was when last saved or confirmed.

    mention:     the words in the memory's text that it was inferred from.
    fingerprint: a hash of its tokens, without its own name or those of what encloses it.
    canonical:   the same for its canonical tokens, which survive a formatter. 0.1 stored none.
    text_hash:   a hash of its exact text, which saves a parse and is the key of the stored code.
    landmarks:   some of its longest words, which find candidates for a move without a parse.
    twins:       lookalikes that existed already, and so cannot be where it has moved.
    branch, head: what was checked out when it was made.
    dropped_at:  when the memory was confirmed without this code, which another branch may have.
    """

    path: str = param(max_length=limits.PATH_CHARACTERS)
    symbol: str | None = param(None, max_length=limits.PATH_CHARACTERS)
    relation: Relation | None = None
    mention: str | None = param(None, max_length=LABEL_CHARACTERS)
    fingerprint: str = param(max_length=64)
    canonical: str | None = param(None, max_length=64)
    text_hash: str = param(max_length=64)
    lines: int = param(minimum=0)
    landmarks: tuple[str, ...] = param((), max_length=LABEL_CHARACTERS)
    twins: tuple[str, ...] = param((), max_length=limits.PATH_CHARACTERS)
    anchored_at: str | None = None
    branch: str | None = param(None, max_length=limits.PATH_CHARACTERS)
    head: str | None = param(None, max_length=64)
    dropped_at: str | None = None

    @property
    def key(self) -> str:
        """What tables know it by."""
        return digest(f"{self.target} {self.fingerprint} {self.text_hash} {self.anchored_at}")

    @property
    def is_scope(self) -> bool:
        """Whether `path` is a pattern: see `anchors.scopes`."""
        return self.fingerprint == SCOPE

    @property
    def target(self) -> str:
        return target_of(self.path, self.symbol)

    @property
    def about(self) -> str:
        """The `--about` value that would make it."""
        return self.about_at(self.target)

    def about_at(self, target: str) -> str:
        """Return the same for its code where that is now."""
        return f"{self.relation}:{target}" if self.relation else target

    @property
    def names(self) -> list[str]:
        """The parts of its qualified name."""
        return self.symbol.split(".") if self.symbol else []

    def has_landmarks_in(self, text: str) -> bool:
        return all(word in text for word in self.landmarks)


@attrs.frozen(kw_only=True)
class Memory:
    """A memory. `id` is its number in this store, 0 until saved. `uid` is equal in every clone.

    Links hold uids. `earned_importance` is the part of `importance` that use has added.
    `origin` is set if its words were pulled, or imported from a file that git tracks.
    """

    id: int = param(0, minimum=0, maximum=10**15)
    uid: str = ""
    type: MemoryType
    title: str
    content: str = ""
    tags: tuple[str, ...] = param((), max_length=LABEL_CHARACTERS)
    importance: int = param(50, minimum=0, maximum=100)
    confidence: float = param(1.0, minimum=0, maximum=1)
    source: str | None = None
    key: str | None = param(None, max_length=LABEL_CHARACTERS)
    outcome: Literal["worked", "failed"] | None = None
    rationale: str | None = None
    rejected: tuple[str, ...] = param((), split=False)
    forbid: str | None = param(None, max_length=PATTERN_CHARACTERS)
    forbid_paths: tuple[str, ...] = param((), max_length=PATTERN_CHARACTERS)
    supersedes: tuple[str, ...] = param((), max_length=64)
    relates_to: tuple[str, ...] = param((), max_length=64)
    conflicts_with: tuple[str, ...] = param((), max_length=64)
    team: bool = False
    author: str | None = param(None, max_length=LABEL_CHARACTERS)
    edited_by: str | None = param(None, max_length=LABEL_CHARACTERS)
    origin: Origin | None = None
    created_at: str = ""
    updated_at: str = ""
    last_used_at: str | None = None
    expires_at: str | None = None
    archived_at: str | None = None
    deleted_at: str | None = None
    use_count: int = param(0, minimum=0, maximum=10**15)
    earned_importance: int = param(0, minimum=0, maximum=100)
    anchors: tuple[Anchor, ...] = ()

    @property
    def prose(self) -> str:
        """All of its free text."""
        return "\n".join(filter(None, (self.title, self.content, self.rationale, *self.rejected)))

    @property
    def statement(self) -> tuple[str, str | None]:
        """The parts whose change makes someone the memory's last editor."""
        return self.prose, self.forbid

    @property
    def writer(self) -> str | None:
        """Who wrote it last, without the characters that could end a label around the name."""
        name = re.sub(r"[][()<>{}:,]", " ", self.edited_by or self.author or "")
        words = "".join(c if c.isprintable() else " " for c in name).split()
        return shortened(" ".join(words), SHOWN_NAME_CHARACTERS) or None

    @property
    def provenance(self) -> str | None:
        """Whose words they are, if they came with the repository."""
        by = f", by {self.writer}" if self.origin and self.writer else ""
        return f"from the {self.origin}{by}" if self.origin else None

    def unused(self) -> "Memory":
        """Return the memory without the effects of being retrieved."""
        return attrs.evolve(
            self,
            importance=max(0, self.importance - self.earned_importance),
            earned_importance=0,
            use_count=0,
            last_used_at=None,
        )

    def has_expired(self, now: str) -> bool:
        return self.expires_at is not None and self.expires_at <= now


@attrs.frozen(kw_only=True)
class Change:
    """One step of a memory's history, with the former value of each field that it changed."""

    at: str
    action: str = param(max_length=LABEL_CHARACTERS)
    by: str | None = param(None, max_length=LABEL_CHARACTERS)
    before: dict[str, str] = attrs.Factory(dict)


def target_of(path: str, symbol: str | None) -> str:
    return f"{path}::{symbol}" if symbol else path


def shortened(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[:characters] + "…"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def new_uid() -> str:
    return os.urandom(8).hex()
