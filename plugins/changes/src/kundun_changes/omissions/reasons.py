"""Say in one line why a file is named, and where in it to look."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from kundun_changes.omissions.clues import Clue
from kundun_changes.omissions.names import NAME, key_of

QUOTED_CHARACTERS = 60
NAMES_QUOTED = 2
WEAKEST = 0.3
# What any caller or importer has in common with code that was edited inside.
OF_EVERY_CALLER = {"changed_definitions", "own_name", "around", "rewritten", "reused"}


class Reason(NamedTuple):
    text: str
    line: int | None


class Wording(NamedTuple):
    """`force` is how much such a reason tells a reader. `points_at` is how its line is found."""

    force: float
    text: str
    points_at: Literal["name", "text"] | None = "name"


# Other clues add to a file's chance, but would not tell a reader what to do there.
WORDINGS = {
    "undefined": Wording(9, "does not define {lacking}, which {source} now uses", None),
    "twin": Wording(8, "has its own {subjects}, without the {lacking} that you added in {source}"),
    "removed_definitions": Wording(6, "still has {subjects}, which you removed from {source}"),
    "sweep": Wording(6, "still has {subject}, a line that you changed in several files", "text"),
    "unused": Wording(5, "has {subjects}, but not your new {lacking}, which nothing uses yet"),
    "unmatched": Wording(4, "has {subjects}, but not your new {lacking}"),
    "sibling_definitions": Wording(3, "has {subjects}, but not your new {lacking}"),
    "siblings": Wording(3, "has {subjects}, but not your new {lacking}"),
    "removed_lines": Wording(4, "still has {subject}, a line that you changed in {source}", "text"),
    "repeated_rewrite": Wording(
        3.5, "still has {subject}, which you changed in several files", "text"
    ),
    "renamed": Wording(2, "has {subjects}, which you replaced with a new name in {source}"),
    "rewritten_phrases": Wording(1.2, "still has {subject}, which you changed in {source}", "text"),
    "changed_signatures": Wording(2.5, "has {subjects}, whose declaration you changed in {source}"),
    "repeated_drop": Wording(2.5, "still has {subjects}, which you took out of several files"),
    "orphan": Wording(2.5, "is the last source to have {subjects}, which you took out of {source}"),
    "co_change": Wording(2.5, "changed with {source} in {counts} commits", None),
    "dropped": Wording(1.2, "still has {subjects}, which you took out of lines in {source}"),
    "removed_phrases": Wording(1.2, "still has {subject}, which you changed in {source}", "text"),
    "changed_definitions": Wording(1, "has {subjects}, which you changed in {source}"),
    "repeated_site": Wording(1, "has {subjects}, like several places that you edited"),
    "unresolved": Wording(1, "does not define {lacking}, which {source} now uses", None),
    "calls_rewritten": Wording(0.9, "defines {subjects}, whose use you changed in {source}"),
    "rewritten": Wording(0.6, "has {subjects}, like the lines that you changed in {source}"),
    "named_in_edit": Wording(0.5, "is named in your edit of {source}", None),
}


def reason_for(clues: Sequence[Clue], text: str) -> Reason | None:
    """Return the most telling reason with its line in `text`, or None if all are too weak."""
    signals = {clue.signal for clue in clues}
    if signals & {"changed_definitions", "own_name"} and signals <= OF_EVERY_CALLER:
        return None
    groups: defaultdict[tuple[str, str, str], list[Clue]] = defaultdict(list)
    for clue in sorted(clues, key=lambda clue: -clue.strength):
        if clue.signal in WORDINGS:
            groups[clue.signal, clue.source, clue.lacking].append(clue)
    quoted = (group[:NAMES_QUOTED] for group in groups.values())
    for group in sorted(quoted, key=_force, reverse=True):
        if _force(group) >= WEAKEST and (reason := _worded(group, text)):
            return reason
    return None


def _force(clues: Sequence[Clue]) -> float:
    return WORDINGS[clues[0].signal].force * min(1, sum(clue.strength for clue in clues))


def _worded(clues: Sequence[Clue], text: str) -> Reason | None:
    """Return None if the text does not bear the clues out. The index is not that exact."""
    first = clues[0]
    wording, subjects, offset = WORDINGS[first.signal], [first.subject], None
    if first.lacking and _spellings(text, [first.lacking]):
        return None
    if wording.points_at == "name":
        if not (found := _spellings(text, [clue.subject for clue in clues])):
            return None
        subjects, offset = sorted(found, key=found.__getitem__), min(found.values())
    elif wording.points_at == "text":
        offset = text.find(first.subject)
    reason = wording.text.format(
        subject=_quoted(first.subject),
        subjects=" and ".join(map(_quoted, subjects)),
        counts=first.subject,
        lacking=_quoted(first.lacking),
        source=first.source,
    )
    return Reason(reason, None if offset is None else text.count("\n", 0, offset) + 1)


def _spellings(text: str, names: Sequence[str]) -> dict[str, int]:
    """Return some names as a text spells them, each with the offset of its first occurrence."""
    spelled = {key_of(name): name for name in reversed(dict.fromkeys(NAME.findall(text)))}
    found = [spelled[key] for key in map(key_of, names) if key in spelled]
    return {
        name: next(match.start() for match in NAME.finditer(text) if match[0] == name)
        for name in found
    }


def _quoted(code: str) -> str:
    return f"`{code[:QUOTED_CHARACTERS]}{'…' if len(code) > QUOTED_CHARACTERS else ''}`"
