"""The numbers by which a file is weighed: the strongest clue of each kind, and what it is like."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from heapq import nlargest
from math import log, log1p
from typing import NamedTuple

from kundun.api import File
from kundun_changes.omissions.clues import Clue, Clues
from kundun_changes.omissions.edits import Edit
from kundun_changes.omissions.lookup import Lookup
from kundun_changes.omissions.names import folder_of, parts_of, stem_of, topics_of
from kundun_contracts.history import Activity

SHORTLIST = 60
STRONGEST = 1.5
TIE = 0.15  # a clue of this strength ties a file to an edit
FEWEST_FILES = 500  # in a smaller project, no name would seem rare
UNSEEN_RARITY = 25.0  # about that of one rare name: a few names say little, whatever the share
WEIGHED_ROLES = ("source", "test", "doc")

Signals = dict[str, float]


class Candidate(NamedTuple):
    file: File
    clues: list[Clue]
    signals: Signals


def candidates(lookup: Lookup, edits: Sequence[Edit], touched: Set[int]) -> list[Candidate]:
    """Return the untouched files that most clues lead to."""
    clues, layout = Clues(lookup, edits, touched), lookup.layout
    by_file: defaultdict[int, list[Clue]] = defaultdict(list)
    twins: set[int] = set()
    for clue in clues:
        for file_id in clue.file_ids:
            by_file[file_id].append(clue)
        if clue.signal == "twin":
            twins |= clue.file_ids

    def promise(file_id: int) -> tuple[float, str]:
        return _promise(by_file[file_id], file_id in layout.sources), layout.paths[file_id]

    shortlist = nlargest(SHORTLIST, by_file, key=promise)
    shortlist += sorted(twins.difference(shortlist))
    files = list(filter(None, map(lookup.index.file_by_id, shortlist)))
    for clue in clues.among(frozenset(shortlist)):
        for file_id in clue.file_ids:
            by_file[file_id].append(clue)
    activity = lookup.activity([file.path for file in files] + [edit.path for edit in edits])
    topics, overlaps = _topics(files, edits), _overlaps(lookup, files, edits)
    shared = _of_change(edits, clues, activity)
    found = []
    for file in files:
        own = by_file[file.id]
        signals = shared | _of_clues(own, len(edits)) | _of_file(file, edits)
        signals |= {"topic": topics[file.id], "overlap": overlaps[file.id]}
        if past := activity.get(file.path):
            signals |= {"commits": log1p(past.commits), "recency": _recency(past)}
        found.append(Candidate(file, own, signals))
    return found


def _promise(clues: Sequence[Clue], is_source: bool) -> float:
    """Return a rough score, which only draws up the shortlist."""
    totals: defaultdict[str, float] = defaultdict(float)
    for clue in clues:
        totals[clue.signal] += clue.strength
    score = sum(min(total, 2) ** 0.5 for total in totals.values()) + 3 * totals["closeness"] ** 0.5
    return float(score if is_source else 0.6 * score)


def _of_change(edits: Sequence[Edit], clues: Clues, activity: Mapping[str, Activity]) -> Signals:
    """Return what makes it more or less likely that any file at all is missing."""
    loose_ends = (added for additions in clues.loose_ends.values() for added in additions)
    recencies = (_recency(activity[edit.path]) for edit in edits if edit.path in activity)
    return {
        "base": 1,
        # In a run of commits to the same files, all of them seem to belong together.
        "edits_recency": sum(recencies) / len(edits),
        "edit_count": log(len(edits)),
        "removed_count": log1p(sum(len(edit.removed_lines) for edit in edits)),
        "has_unused": any(added.is_definition for added in loose_ends),
    }


def _recency(activity: Activity) -> float:
    return float((activity.age + 1) ** -0.4)


def _topics(files: Sequence[File], edits: Sequence[Edit]) -> dict[int, float]:
    """Return how much the words of each file's path are what the edits are about."""
    words = {file.id: topics_of(file.path) for file in files}
    in_edits = Counter(word for edit in edits for word in edit.topics)
    in_files = Counter(word for own in words.values() for word in own)
    return {
        file_id: sum(in_edits[word] / in_files[word] ** 0.5 for word in sorted(own)) / len(edits)
        for file_id, own in words.items()
    }


def _overlaps(lookup: Lookup, files: Sequence[File], edits: Sequence[Edit]) -> dict[int, float]:
    """Return the share of the names in and around the edits that each file holds, by rarity."""
    names = [name for edit in edits for name in (edit.around | edit.removed | edit.added).values()]
    held, total = dict.fromkeys((file.id for file in files), 0.0), UNSEEN_RARITY
    file_count = max(len(lookup.layout.written), FEWEST_FILES)
    for holders in filter(None, map(lookup.holders, names)):
        rarity = log((file_count + 1) / (len(holders) + 1)) ** 2
        total += rarity
        for file_id in holders.intersection(held):
            held[file_id] += rarity
    return {file_id: own / total for file_id, own in held.items()}


def _of_clues(clues: Sequence[Clue], edit_count: int) -> Signals:
    weakest_first = sorted(clues, key=lambda clue: clue.strength)
    strongest = {clue.signal: min(clue.strength, STRONGEST) for clue in weakest_first}
    tied = {clue.source for clue in clues if clue.strength > TIE}
    closeness = [clue.strength for clue in weakest_first if clue.signal == "closeness"]
    return strongest | {
        "breadth": len(tied) / edit_count,
        "mean_closeness": sum(closeness) / edit_count,
        "second_closeness": sum(closeness[-2:-1]),
    }


def _of_file(file: File, edits: Sequence[Edit]) -> Signals:
    parts, folder = set(parts_of(stem_of(file.path))), folder_of(file.path)
    return {f"is_{role}": float(file.role == role) for role in WEIGHED_ROLES} | {
        "same_folder": any(folder_of(edit.path) == folder for edit in edits),
        "similar_name": max(
            len(parts & edit.name_parts) / (len(parts | edit.name_parts) or 1) for edit in edits
        ),
    }
