"""Resuming work."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kundun.api import BriefResult


class SessionBrief(NamedTuple):
    """Where the work stopped. `gap` labels how long ago, and `commits` are the subjects since.

    Where there are several hand-offs to tell, `summary` lists them, each with its next steps.
    """

    summary: str
    next_steps: str
    gap: str | None
    commits: Sequence[str]
    news: BriefResult


class HandoffTimes(NamedTuple):
    """When a hand-off was written, and when its author had last been briefed, or "" for never."""

    at: str
    briefed_at: str


class Sessions(ABC):
    @abstractmethod
    def brief(self) -> SessionBrief:
        """Return what a conversation is about to be told. Its hand-offs then count as seen."""

    @abstractmethod
    def handoff_times(self) -> Sequence[HandoffTimes]:
        """Return the times of this worktree's written hand-offs, newest first."""


class Clients(ABC):
    @abstractmethod
    def connected(self) -> Collection[str]:
        """Return the session ids of the MCP clients that any process serves now."""
