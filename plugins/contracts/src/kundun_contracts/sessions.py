"""Resuming work."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import BriefResult


class SessionBrief(NamedTuple):
    """Where the work stopped. `gap` labels how long ago, and `commits` are the subjects since."""

    summary: str
    next_steps: str
    gap: str | None
    commits: Sequence[str]
    news: BriefResult


class Sessions(ABC):
    @abstractmethod
    def brief(self) -> SessionBrief: ...
