"""The three-way comparison of one memory: here, at the team's, and as last agreed."""

from typing import Literal, NamedTuple

from kundun_contracts.memories import SharedMemory
from kundun_sync.revisions import NOTHING, Revision

Move = Literal["rest", "agree", "push", "pull", "conflict"]


class Sides(NamedTuple):
    """`team` is None where the team has no file. `private` marks a memory that is kept back."""

    uid: str
    local: SharedMemory | None = None
    base: Revision = NOTHING
    team: Revision | None = None
    team_copy: SharedMemory | None = None
    private: bool = False

    @property
    def local_text(self) -> str | None:
        return self.local.text if self.local else None

    @property
    def team_text(self) -> str | None:
        return self.team_copy.text if self.team_copy else None

    @property
    def move(self) -> Move:
        edited_here = self.local_text != self.base.text
        if self.team is None:
            return "push" if self.local or edited_here else "rest"
        if self.base.descends_from(self.team):
            return "push" if edited_here or self.team.id != self.base.id else "rest"
        if self.team_text == self.local_text:
            return "agree"
        is_sequel = self.team.descends_from(self.base)
        return "pull" if is_sequel and not edited_here and not self.private else "conflict"

    @property
    def outgoing(self) -> Revision:
        """What a push writes."""
        if self.local_text == self.base.text:
            return self.base.resealed()
        return self.base.followed_by(self.local_text)

    @property
    def accepted(self) -> Revision:
        """The base once the team's revision has been taken in, or knowingly passed over."""
        return Revision(self.team_text, (self.team or NOTHING).lineage).absorbing(self.base)
