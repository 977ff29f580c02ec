"""What an edit of a memory does to its anchors. Only a confirmation renews a stale one.

Names that are already in the text `settled` get no new anchor.
"""

from collections.abc import Sequence

from kundun.api import Project
from kundun_memory.anchors.creation import AnchorMaker
from kundun_memory.anchors.tracking import states_of
from kundun_memory.model import MAX_ANCHORS, Anchor, Memory


def confirmed(
    maker: AnchorMaker, memory: Memory, about: Sequence[str] | None, settled: str
) -> tuple[Anchor, ...]:
    """Return anchors on the code as it is now. `about` replaces those that were named."""
    kept = [anchor for anchor in memory.anchors if about is None or anchor.mention]
    anchors = maker.on_targets(about or ()) + maker.renewed(kept)
    return maker.with_mentions(anchors, memory.prose, settled)


def retargeted(
    project: Project, maker: AnchorMaker, memory: Memory, about: Sequence[str]
) -> tuple[Anchor, ...]:
    """Return the inferred anchors, after those on some targets."""
    stale = {
        anchor.about_at(state.target): anchor
        for anchor, state in states_of(project, memory.anchors).items()
        if state.is_stale and not anchor.mention
    }
    named = [stale[target] for target in about if target in stale]
    named += maker.on_targets([target for target in about if target not in stale])
    return (*named, *(anchor for anchor in memory.anchors if anchor.mention))


def reworded(
    project: Project, maker: AnchorMaker, memory: Memory, settled: str
) -> tuple[Anchor, ...]:
    """Return anchors for the names in a reworded memory. A stale one stays, named or not."""
    states = states_of(project, memory.anchors)
    stale = {anchor.target: anchor for anchor in memory.anchors if states[anchor].is_stale}
    places = {states[anchor].target for anchor in stale.values()} | stale.keys()
    named = maker.with_mentions(memory.anchors, memory.prose, settled)
    kept = [anchor for anchor in memory.anchors if anchor in named or anchor.target in stale]
    added = (anchor for anchor in named if anchor not in kept and anchor.target not in places)
    return (*kept, *added)[:MAX_ANCHORS]
