"""Clues: what ties a change to files that it leaves alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from kundun_changes.omissions.edits import Addition, Edit
from kundun_changes.omissions.lookup import NONE, Ids, Lookup
from kundun_changes.omissions.names import (
    Names,
    extension_of,
    folder_of,
    is_compound,
    key_of,
    names_in,
    stem_of,
)
from kundun_changes.omissions.twins import twins_of

PLAIN_WORD = 0.35  # beside a compound name, which is seldom shared by chance
OTHER_ROLE = 0.3  # how much a test or a document makes a name more common
MOST_SIBLING_FILES = 12
UNSEEN_SIBLINGS = 2
UNSEEN_COMMITS = 3
SWEEP_FILES = 3  # a line that was changed in so many is probably meant to change everywhere

# Each is a signal, and the names of an `Edit` that other files may hold or define.
HELD = (
    "around",
    "introduced",
    "reused",
    "rewritten",
    "dropped",
    "changed_definitions",
    "changed_signatures",
    "removed_definitions",
    "own_name",
)
DEFINED = ("around", "introduced", "rewritten")


class Clue(NamedTuple):
    """Some files share `subject`, a name or a line, with the edited file `source`.

    lacking: a name of the change that they do not have.
    """

    signal: str
    file_ids: Set[int]
    strength: float
    source: str
    subject: str = ""
    lacking: str = ""


class Clues:
    """The clues of some edits. `touched` are the ids of all the files that the change has."""

    def __init__(self, lookup: Lookup, edits: Sequence[Edit], touched: Set[int]) -> None:
        self._lookup = lookup
        self._edits = edits
        self._touched = touched
        self._rare: dict[str, tuple[Ids, float]] = {}
        self._defined = {key for edit in edits for key in edit.new_definitions}
        self._additions = {edit: self._additions_of(edit) for edit in edits}
        self.loose_ends = {
            edit: [added for added in additions if self._is_loose(edit, added.name)]
            for edit, additions in self._additions.items()
        }

    def __iter__(self) -> Iterator[Clue]:
        by_text = (self._names(), self._repeats(), self._orphans(), self._lines(), self._siblings())
        by_code = (self._uses(), self._twins())
        clues = chain(*by_text, self._renames(), self._file_names(), *by_code, self._history())
        return (clue for clue in clues if clue.file_ids)

    def among(self, shortlist: Ids) -> Iterator[Clue]:
        """Yield the clues that take reading the files: a phrase that the change rewrites."""
        for phrase, edited in self._edited_at(attrgetter("rewritten_phrases")).items():
            if ids := self._lookup.phrase_holders(phrase, shortlist):
                yield Clue("rewritten_phrases", ids, len(ids) ** -0.75, edited[0], phrase)
                if len(edited) > 1:
                    strength = (len(edited) - 1) * len(ids) ** -0.4
                    yield Clue("repeated_rewrite", ids, strength, edited[0], phrase)

    def _edited_at(self, texts_of: Callable[[Edit], Iterable[str]]) -> dict[str, list[str]]:
        """Return the files in which each text was changed. An import counts only in a sweep."""
        edits: dict[str, list[Edit]] = {}
        for edit in self._edits:
            for text in texts_of(edit):
                edits.setdefault(text, []).append(edit)
        return {
            text: [edit.path for edit in edited]
            for text, edited in edits.items()
            if len(edited) >= SWEEP_FILES or not edited[0].is_in_import(text)
        }

    def _others(self, ids: Set[int]) -> tuple[Ids, float]:
        """Return the untouched ones among some files, and how telling it is to be one of them."""
        others = frozenset(ids - self._touched)
        sources = len(others & self._lookup.layout.sources)
        return others, max(1, sources + OTHER_ROLE * (len(others) - sources)) ** -0.75

    def _holders(self, name: str) -> tuple[Ids, float]:
        if name not in self._rare:
            ids, rarity = self._others(self._lookup.holders(name) or NONE)
            self._rare[name] = ids, rarity * _distinctness(name)
        return self._rare[name]

    def _merged(self, names_of: Callable[[Edit], Names]) -> Iterable[tuple[str, str]]:
        """Return each name once, with an edited file that has it."""
        return {
            key: (edit.path, name)
            for edit in reversed(self._edits)
            for key, name in names_of(edit).items()
        }.values()

    def _names(self) -> Iterator[Clue]:
        for signal in HELD:
            for path, name in self._merged(attrgetter(signal)):
                yield Clue(signal, *self._holders(name), path, name)
                if signal in DEFINED:
                    ids, rarity = self._others(self._lookup.definers(name))
                    yield Clue(f"defines_{signal}", ids, rarity, path, name)

    def _orphans(self) -> Iterator[Clue]:
        """Yield the names whose last use the change removes, which leaves them in one file."""
        for path, name in self._merged(attrgetter("gone")):
            ids, rarity = self._holders(name)
            is_kept = any(key_of(name) in edit.keys for edit in self._edits)
            sources = ids & self._lookup.layout.sources
            if len(sources) == 1 and not is_kept:
                yield Clue("orphan", sources, rarity, path, name)

    def _repeats(self) -> Iterator[Clue]:
        """Yield the names that several edits drop, or are made at."""

        def dropped(edit: Edit) -> Names:
            return edit.dropped

        def sites(edit: Edit) -> Names:
            return edit.around | edit.rewritten | edit.reused | edit.changed_definitions

        for signal, names_of in (("repeated_drop", dropped), ("repeated_site", sites)):
            counts = Counter(key for edit in self._edits for key in names_of(edit))
            for path, name in self._merged(names_of):
                if (times := counts[key_of(name)]) > 1:
                    ids, rarity = self._holders(name)
                    yield Clue(signal, ids, rarity * (times - 1), path, name)

    def _lines(self) -> Iterator[Clue]:
        for signal in ("removed_lines", "removed_phrases"):
            for line, edited in self._edited_at(attrgetter(signal)).items():
                ids, rarity = self._others(self._lookup.line_holders(line))
                yield Clue(signal, ids, rarity * len(edited), edited[0], line)
                if signal == "removed_lines" and len(edited) >= SWEEP_FILES:
                    yield Clue("sweep", ids, 1, edited[0], line)

    def _renames(self) -> Iterator[Clue]:
        """Yield the names that gave way to one which is new to the project, or newly spelt."""
        for edit in self._edits:
            for old, new in edit.renames.items():
                having = self._lookup.holders(new)
                if key_of(old) == key_of(new) or (having is not None and having <= self._touched):
                    ids, rarity = self._others(self._lookup.holders(old) or NONE)
                    yield Clue("renamed", ids, rarity**0.6, edit.path, old)

    def _additions_of(self, edit: Edit) -> list[Addition]:
        """Return an edit's new names. A new file's siblings are those of its kind beside it."""
        if edit.change.status != "added":
            return edit.additions
        layout = self._lookup.layout
        beside = layout.by_folder.get(folder_of(edit.path), set()) - self._touched
        paths = sorted(layout.paths[file_id] for file_id in beside)
        stems = [stem_of(path) for path in paths if extension_of(path) == extension_of(edit.path)]
        return [Addition(stem_of(edit.path), names_in(stems[:MOST_SIBLING_FILES]), True)]

    def _is_loose(self, edit: Edit, name: str) -> bool:
        """Return whether a new name stands in just one place, so that its other end is missing."""
        holders, key = self._lookup.holders(name), key_of(name)
        if holders is None or holders - self._touched:
            return False
        return (edit.is_alone(name) or edit.change.status == "added") and not any(
            key in other.keys
            for other in self._edits
            if other is not edit and not self._is_test(other)
        )

    def _is_test(self, edit: Edit) -> bool:
        layout = self._lookup.layout
        return edit.path in layout.ids and layout.roles[layout.ids[edit.path]] == "test"

    def _siblings(self) -> Iterator[Clue]:
        for edit, additions in self._additions.items():
            for added in additions:
                if added.is_definition and self._is_test(edit):
                    continue  # a new test needs no caller
                if not added.is_definition and self._lookup.definers(added.name) - self._touched:
                    continue  # an old definition has only gained a user
                signals = ["sibling_definitions" if added.is_definition else "siblings"]
                if added in self.loose_ends[edit]:
                    signals.append("unused" if added.is_definition else "unmatched")
                for sibling in added.siblings.values():
                    ids, rarity = self._holders(sibling)
                    ids -= self._not_lacking(added.name, sibling)
                    strength = rarity / len(added.siblings) ** 0.5
                    for signal in signals:
                        yield Clue(signal, ids, strength, edit.path, sibling, added.name)
                if edit.change.status == "added":
                    yield from self._registries(edit, added)

    def _not_lacking(self, name: str, sibling: str) -> Ids:
        """Return the files that have a new name and, once it is defined, its sibling's home."""
        lookup = self._lookup
        having, definers = lookup.holders(name) or NONE, lookup.definers(sibling)
        is_defined = key_of(name) in self._defined or lookup.definers(name)
        return having | definers if is_defined and len(definers) == 1 else having

    def _registries(self, edit: Edit, added: Addition) -> Iterator[Clue]:
        """Yield the files that hold many of a new file's siblings, as a list of them all does."""
        held = Counter(n for sibling in added.siblings.values() for n in self._holders(sibling)[0])
        for count in set(held.values()) - {1}:
            ids = {file_id for file_id, own in held.items() if own == count}
            yield Clue("registry", ids, count / (len(added.siblings) + UNSEEN_SIBLINGS), edit.path)

    def _uses(self) -> Iterator[Clue]:
        for edit in self._edits:
            for name, file_ids, is_found in self._lookup.uses[edit]:
                ids, rarity = self._others(file_ids & self._lookup.layout.written)
                key = key_of(name)
                if is_found:
                    signal = "calls_rewritten" if key in edit.rewritten else "calls"
                    yield Clue(signal, ids, rarity, edit.path, name)
                elif key in edit.introduced and key not in self._defined:
                    holders = self._lookup.holders(name)
                    is_unknown = holders is not None and not holders - self._touched
                    signal = "undefined" if is_unknown else "unresolved"
                    yield Clue(signal, ids - (holders or NONE), rarity, edit.path, "", name)

    def _twins(self) -> Iterator[Clue]:
        for edit in self._edits:
            for twin in twins_of(self._lookup.index, edit):
                ids = {twin.file_id} - self._touched
                yield Clue("twin", ids, 1, edit.path, twin.holder, twin.lacking)

    def _file_names(self) -> Iterator[Clue]:
        layout = self._lookup.layout
        for edit in self._edits:
            in_edit = edit.added | edit.removed
            for signal, keys in (("named_in_edit", in_edit), ("named_in_file", edit.keys)):
                for key in sorted(filter(layout.by_stem.__contains__, keys)):
                    ids, rarity = self._others(layout.by_stem[key])
                    stem = stem_of(min(layout.paths[n] for n in layout.by_stem[key]))
                    yield Clue(signal, ids, rarity * _distinctness(stem), edit.path, stem)
            for key in edit.own_name:
                subject = key.removeprefix("test").removesuffix("s").removesuffix("test")
                yield Clue("namesake", *self._others(layout.by_stem.get(subject, NONE)), edit.path)

    def _history(self) -> Iterator[Clue]:
        for edit in self._edits:
            for pair in self._lookup.co_changes[edit.change.old_path]:
                ids = {self._lookup.layout.ids[pair.path]} - self._touched
                counts = f"{pair.together} of {pair.commits}"
                # A few commits say little, whatever the share.
                doubted = pair.commits + UNSEEN_COMMITS
                closeness = pair.closeness * pair.commits / doubted
                yield Clue("closeness", ids, closeness, edit.path)
                if self.loose_ends[edit]:
                    yield Clue("loose_closeness", ids, closeness, edit.path)
                if pair.together > 1:
                    yield Clue("co_change", ids, pair.together / doubted, edit.path, counts)


def _distinctness(name: str) -> float:
    return 1 if is_compound(name) else PLAIN_WORD
