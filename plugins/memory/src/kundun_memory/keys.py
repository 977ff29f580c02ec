"""Give a key one value again, after a pull or an import brought a second memory with it."""

from itertools import groupby

import attrs

from kundun.api import Project
from kundun_memory import store
from kundun_memory.saving import Writer
from kundun_memory.selection import KEPT, Selection

CONTESTED = f"""{KEPT} AND key IN (
    SELECT key FROM memories WHERE key IS NOT NULL AND {KEPT} GROUP BY key HAVING count(*) > 1
)"""


def settle_keys(project: Project, writing: Writer, action: str) -> None:
    """Leave each key to its newest memory, a team's before a private one, and archive the others.

    The outcome depends on nothing local, so two clones that settle a key write the same text.
    """
    order = "key, team DESC, created_at DESC, uid"
    contested = store.select(writing.db, Selection(CONTESTED, {}), order=order)
    for key, memories in groupby(contested, lambda memory: memory.key):
        winner, *losers = memories
        for loser in losers:
            # What comes with the repository does not hide a private memory.
            stays = not loser.team and (winner.team or (winner.origin and not loser.origin))
            archived_at = None if stays else loser.created_at
            new = attrs.evolve(loser, key=None, archived_at=archived_at, updated_at=writing.now)
            writing.adopt(loser, new, action, by=None)
            project.note(
                f"Two memories had the key `{key}`. Memory {winner.id} keeps it, and memory "
                f"{loser.id} {'stays without it' if stays else 'is archived'}."
            )
