"""New anchors: on the targets that an author names, and on what the text mentions."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import get_args

import attrs

from kundun.api import KundunError, Location, Project
from kundun_memory.anchors import likeness
from kundun_memory.anchors.likeness import Code
from kundun_memory.anchors.mentions import meaning_of, mentions_in
from kundun_memory.anchors.moves import twins_of
from kundun_memory.anchors.tracking import Sighting, sight
from kundun_memory.checks import check_anchor_count
from kundun_memory.model import MAX_ANCHORS, Anchor, Relation


class AnchorMaker:
    """Makes the anchors of one save. `sources` collects the code they stand on, by its hash."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.sources: dict[str, str] = {}

    @cached_property
    def _code(self) -> Code:
        return Code(self._project)

    def on_targets(self, about: Sequence[str], *, skip_unknown: bool = False) -> list[Anchor]:
        if not skip_unknown:
            check_anchor_count(len(about))
        anchors = []
        for text in about[:MAX_ANCHORS]:
            relation, target = _relation_and_target(text)
            try:
                anchors.append(self._anchor(self._code.index.locate_one(target), relation))
            except KundunError:
                if not skip_unknown:
                    raise
        return anchors

    def with_mentions(self, anchors: Sequence[Anchor], text: str) -> tuple[Anchor, ...]:
        """The anchors that were asked for, and one for each unambiguous name in the text."""
        mentions = mentions_in(text)
        # One that followed a rename stays, though the text has the old name.
        kept = [one for one in anchors if one.mention is None or one.mention in mentions]
        known = {one.mention for one in kept}
        meanings = {m: meaning_of(self._code.index, m) for m in mentions if m not in known}
        found = {mention: place for mention, place in meanings.items() if place}
        # "`total` in cart.py" is about the function, and not about all the rest of its file.
        narrowed = {one.path for one in kept if one.symbol}
        narrowed |= {place.file.path for place in found.values() if place.symbol}
        targets = {one.target for one in kept}
        for mention, place in found.items():
            if place.target not in targets and (place.symbol or place.file.path not in narrowed):
                kept.append(self._anchor(place, None, mention))
        return _distinct(kept)[:MAX_ANCHORS]

    def renewed(self, anchors: Iterable[Anchor]) -> list[Anchor]:
        """The anchors on their code as it is now. One whose code has vanished is dropped."""
        renewed = []
        for anchor, sighting in sight(self._project, anchors).items():
            if sighting.status == "missing":
                self._project.note(f"{anchor.target} is gone, so its anchor was dropped.")
            elif sighting.status != "current" and (
                place := whereabouts(self._code, anchor, sighting)
            ):
                renewed.append(self._anchor(place, anchor.relation, anchor.mention))
            else:
                renewed.append(anchor)
        return renewed

    def _anchor(
        self, location: Location, relation: Relation | None, mention: str | None = None
    ) -> Anchor:
        symbol = likeness.name_of(location)
        names = symbol.split(".") if symbol else []
        source, tokens = self._code.source(location), self._code.tokens(location)
        anchor = Anchor(
            path=location.file.path,
            symbol=symbol,
            relation=relation,
            mention=mention,
            fingerprint=likeness.fingerprint(tokens, names),
            text_hash=likeness.digest(source),
            lines=likeness.length_of(location),
            landmarks=likeness.landmarks(tokens, names, source),
            anchored_at=self._project.timestamp(),
        )
        self.sources[anchor.text_hash] = source
        return attrs.evolve(anchor, twins=twins_of(self._code, anchor, location))


def whereabouts(code: Code, anchor: Anchor, sighting: Sighting) -> Location | None:
    """The code that was sighted. Among overloads, the one most like the anchored code."""
    file = code.index.file(sighting.path)
    return max(
        code.named(file, sighting.symbol) if file else (),
        key=lambda one: (
            code.shared_landmarks(anchor, one),
            -abs(likeness.length_of(one) - anchor.lines),
        ),
        default=None,
    )


def _relation_and_target(text: str) -> tuple[Relation | None, str]:
    prefix, _, target = text.partition(":")
    for relation in get_args(Relation):
        if prefix.strip().lower() == relation and target and not target.startswith(":"):
            return relation, target
    return None, text


def _distinct(anchors: Iterable[Anchor]) -> tuple[Anchor, ...]:
    """One for each target: the first that was asked for, else the first that was inferred."""
    by_target: dict[str, Anchor] = {}
    for anchor in sorted(anchors, key=lambda one: one.mention is not None):
        by_target.setdefault(anchor.target, anchor)
    return tuple(by_target.values())
