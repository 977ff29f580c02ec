"""The three-way comparison of one memory: here, at the team's, and as last agreed."""

from typing import Literal, NamedTuple

from kundun_contracts.memories import SharedMemory
from kundun_sync.revisions import NOTHING, Revision

Action = Literal["none", "agree", "push", "pull", "conflict"]


class Sides(NamedTuple):
    """One memory's three versions. `team` is None without a file, and `private` keeps it here.

    `only_redacted`: all that changed here is that anchors lost the words of an ignored file.
    """

    uid: str
    local: SharedMemory | None = None
    base: Revision = NOTHING
    team: Revision | None = None
    team_copy: SharedMemory | None = None
    private: bool = False
    only_redacted: bool = False

    @property
    def local_text(self) -> str | None:
        return self.local.text if self.local else None

    @property
    def team_text(self) -> str | None:
        return self.team_copy.text if self.team_copy else None

    @property
    def action(self) -> Action:
        edited_here = self.local_text != self.base.text
        if self.team is None:  # a revert or another branch deletes nothing: only a `.deleted` does
            return "push" if self.local or edited_here else "none"
        if self.base.descends_from(self.team):
            return "push" if edited_here or self.team.id != self.base.id else "none"
        if self.team_text == self.local_text:
            return "agree"
        is_newer = self.team.descends_from(self.base)
        is_rival = edited_here and not self.only_redacted
        return "pull" if is_newer and not is_rival and not self.private else "conflict"

    @property
    def outgoing(self) -> Revision:
        """What a push writes."""
        if self.local_text == self.base.text:
            return self.base.with_valid_checksum()
        return self.base.followed_by(self.local_text)

    @property
    def accepted(self) -> Revision:
        """The base once the team's revision has been taken in, or knowingly passed over."""
        return Revision(self.team_text, (self.team or NOTHING).lineage).merged_with(self.base)
