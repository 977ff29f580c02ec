"""Creating anchors on the targets that an author names, and on what the text mentions."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import get_args

import attrs

from kundun.api import InvalidArgument, KundunError, Location, Project
from kundun_contracts.routes import Routes
from kundun_memory.anchors import matching, scopes
from kundun_memory.anchors.branches import Branches
from kundun_memory.anchors.matching import Code
from kundun_memory.anchors.mentions import meaning_of, mentions_in
from kundun_memory.anchors.tracking import AnchorState, states_of
from kundun_memory.anchors.twins import twins_of
from kundun_memory.checks import check_anchor_count
from kundun_memory.model import MAX_ANCHORS, Anchor, Relation, digest
from kundun_memory.owners import is_user_store


class AnchorMaker:
    """Creates the anchors of one save. `sources` collects their code, by its hash."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._branches = Branches(project)
        self.sources: dict[str, str] = {}
        # An import meets the same names in many notes.
        self.meaning_of = cache(lambda mention: meaning_of(self._code.index, mention))
        self._mentioned: dict[str, Anchor] = {}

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
                anchors.append(self._on_target(target.strip(), relation))
            except KundunError:
                if not skip_unknown:
                    raise
        return anchors

    def _on_target(self, target: str, relation: Relation | None) -> Anchor:
        project, is_folder = self._project, target.endswith(("/", "\\"))
        if scopes.is_pattern(target) or (is_folder and is_user_store(project)):
            return self._on_pattern(target, relation)
        if is_user_store(project):
            raise InvalidArgument(
                f"A memory for every project cannot be about `{target[:80]}` in one of them.",
                "Give a pattern such as `*.py` or `tests/`, or leave out `scope`.",
            )
        try:
            return self._anchor(self._code.index.locate_one(target), relation)
        except KundunError:
            if (folder := scopes.folder_named(project, target)) is not None:
                return self._on_folder(folder, relation)
            routes = project.service(Routes)
            if routes and len(handlers := routes.handlers(target)) == 1:
                return self._anchor(handlers[0], relation)
            raise

    def _on_folder(self, folder: str, relation: Relation | None) -> Anchor:
        return self._made_here(scopes.folder_scope(self._project, folder, relation))

    def _made_here(self, anchor: Anchor) -> Anchor:
        return attrs.evolve(anchor, branch=self._branches.current, head=self._branches.head)

    def _on_pattern(self, pattern: str, relation: Relation | None) -> Anchor:
        project = self._project
        anchor = scopes.pattern_scope(project, pattern, relation)
        if is_user_store(project):
            return anchor
        if folder := scopes.folder_named(project, scopes.folder_of(anchor.path)):
            return self._on_folder(folder, relation)  # given as replies show it
        if not any(map(scopes.matcher(anchor.path), project.index.paths().values())):
            project.note(f"No file matches `{anchor.path}` yet.")
        return anchor

    def with_mentions(
        self, anchors: Sequence[Anchor], text: str, settled: str = ""
    ) -> tuple[Anchor, ...]:
        """Return the given anchors, and one for each unambiguous name that `settled` lacks."""
        mentions = [] if is_user_store(self._project) else mentions_in(text)
        # An anchor that followed a rename stays, though the text has the old name.
        kept = [
            anchor for anchor in anchors if anchor.mention is None or anchor.mention in mentions
        ]
        known = {anchor.mention for anchor in kept}.union(mentions_in(settled))
        meanings = {m: self.meaning_of(m) for m in mentions if m not in known}
        found = {mention: place for mention, place in meanings.items() if place}
        # "`total` in cart.py" is about the function, and not about all the rest of its file.
        narrowed = {anchor.path for anchor in kept if anchor.symbol}
        narrowed |= {place.file.path for place in found.values() if place.symbol}
        targets = {anchor.target for anchor in kept}
        for mention, place in found.items():
            if place.target not in targets and (place.symbol or place.file.path not in narrowed):
                if mention not in self._mentioned:
                    self._mentioned[mention] = self._anchor(place, None, mention)
                kept.append(self._mentioned[mention])
        return _distinct(kept)[:MAX_ANCHORS]

    def renewed(self, anchors: Sequence[Anchor]) -> list[Anchor]:
        """Return new anchors on the code as it is now, without those whose code is gone."""
        renewed = []
        states = states_of(self._project, anchors)
        for anchor in anchors:
            state = states[anchor]
            if state.status == "missing":
                self._project.note(f"{state.target} is gone, so its anchor was dropped.")
            if state.status in ("missing", "dropped"):
                if self._branches.others:  # where the code may live on
                    dropped_at = anchor.dropped_at or self._project.timestamp()
                    renewed.append(attrs.evolve(anchor, dropped_at=dropped_at))
            elif state.status in ("unmerged", "excluded"):
                renewed.append(anchor)
            elif anchor.is_scope and state.status == "moved":
                folder = scopes.folder_of(state.path)
                renewed.append(self._on_folder(folder, anchor.relation))
            elif (
                not anchor.is_scope
                and (state.status != "current" or not anchor.canonical)
                and (place := current_location(self._code, anchor, state))
            ):
                renewed.append(self._anchor(place, anchor.relation, anchor.mention))
            else:
                renewed.append(anchor)
        return renewed

    def _anchor(
        self, location: Location, relation: Relation | None, mention: str | None = None
    ) -> Anchor:
        symbol = matching.name_of(location)
        names = symbol.split(".") if symbol else []
        source, tokens = self._code.source(location), self._code.tokens(location)
        anchor = Anchor(
            path=location.file.path,
            symbol=symbol,
            relation=relation,
            mention=mention,
            fingerprint=matching.fingerprint(tokens, names),
            canonical=matching.fingerprint(self._code.canonical_tokens(location), names),
            text_hash=digest(source),
            lines=matching.length_of(location),
            landmarks=matching.landmarks(tokens, names, source),
            anchored_at=self._project.timestamp(),
        )
        self.sources[anchor.text_hash] = source
        return self._made_here(attrs.evolve(anchor, twins=twins_of(self._code, anchor, location)))


def current_location(code: Code, anchor: Anchor, state: AnchorState) -> Location | None:
    """Return where the anchor's code is now. Of overloads, the most similar is chosen."""
    file = code.index.file(state.path)
    return max(
        code.named(file, state.symbol) if file else (),
        key=lambda found: (
            code.shared_landmarks(anchor, found),
            -abs(matching.length_of(found) - anchor.lines),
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
    """Return one anchor for each target. An explicit anchor wins over an inferred one."""
    by_target: dict[str, Anchor] = {}
    for anchor in sorted(anchors, key=lambda anchor: anchor.mention is not None):
        by_target.setdefault(anchor.target, anchor)
    return tuple(by_target.values())
