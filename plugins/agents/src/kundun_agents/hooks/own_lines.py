"""A conversation's change: what differs on the disk, without the lines of others."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kundun.api import FileChange, Project, checkouts_of
from kundun_agents.hooks.authorship import Authorship, Origin, origin_of
from kundun_agents.hooks.changes import TextChange, differences, masked_text


class Baseline(NamedTuple):
    """A file's masked text before the conversation touched it, where git does not have that."""

    text: str | None  # None if there was no such file
    is_known: bool


def own_changes(
    project: Project, origins: Mapping[str, Origin], baselines: Mapping[str, Baseline]
) -> Iterator[FileChange]:
    in_git: dict[str, FileChange] = {}
    foreign: dict[str, list[FileChange]] = {}
    moved_on: dict[str, FileChange] = {}  # the files that a pull or a checkout has changed
    for checkout in checkouts_of(project):
        authorship = Authorship(checkout, origins.get(checkout.prefix) or origin_of(checkout))
        changes = (authorship.base and checkout.changes(authorship.base)) or []
        in_git |= {change.path: change for change in changes}
        for change in authorship.foreign_changes() if changes else ():
            for path in {change.old_path, change.path}:
                foreign.setdefault(path, []).append(change)
        for change in authorship.since_origin() if baselines else ():
            moved_on |= dict.fromkeys((change.old_path, change.path), change)
    for path in dict.fromkeys([*in_git, *baselines]):
        whole, theirs = in_git.get(path), foreign.get(path, [])
        if baseline := baselines.get(path):
            if not baseline.is_known:
                continue
            if path in moved_on:
                earlier = TextChange(project, path, moved_on[path].old_text, baseline.text)
                theirs = [*theirs, earlier]
            else:
                whole = _since(project, path, baseline.text)
        if own := _without(project, whole, theirs) if whole and theirs else whole:
            yield own


def _since(project: Project, path: str, old: str | None) -> FileChange | None:
    new = masked_text(project, path)
    return TextChange(project, path, old, new) if new != old else None


def _without(
    project: Project, whole: FileChange, theirs: Sequence[FileChange]
) -> FileChange | None:
    """Return a file's change as if those of others had been made before it."""
    path, old_path = whole.path, whole.old_path
    if whole.status == "removed":
        is_theirs = any(other.status == "removed" or other.path != path for other in theirs)
        return None if is_theirs else whole
    new = masked_text(project, path)
    if new is None or "\n>>>>>>> " in new:  # a file in conflict is nobody's yet
        return None
    if any((other.old_path, other.path) == (old_path, path) for other in theirs):
        old_path = path
    old = _with_their_lines(whole.old_text, new, theirs)
    if old == new and old_path == path:
        return None
    is_new = whole.status == "added" and not old
    change = TextChange(project, path, None if is_new else old, new)
    change.old_path = old_path
    return change


def _with_their_lines(old_text: str, new_text: str, theirs: Sequence[FileChange]) -> str:
    """Return the old text with those of its edits that others made."""
    added, removed = Counter[str](), Counter[str]()
    for other in theirs:
        before, after = other.old_text.split("\n"), other.text.split("\n")
        for gone, come in differences(before, after):
            removed.update(before[n] for n in gone)
            added.update(after[n] for n in come)
    old, new = old_text.split("\n"), new_text.split("\n")
    runs = differences(old, new)
    dropped = _claimed(old, [gone for gone, _ in runs], removed)
    taken = _claimed(new, [come for _, come in runs], added)
    lines, position = [], 0
    for gone, come in runs:
        lines += old[position : gone.start]
        lines += [old[n] for n in gone if n not in dropped]
        lines += [new[n] for n in come if n in taken]
        position = gone.stop
    return "\n".join([*lines, *old[position:]])


def _claimed(lines: Sequence[str], runs: Sequence[range], stock: Counter[str]) -> set[int]:
    """Return the positions of the lines that are in a stock, which each one draws on.

    The runs that are most theirs draw first, so that a bracket goes with its own code.
    """

    def share(run: range) -> float:
        return sum(stock[lines[n]] > 0 for n in run) / len(run)

    claimed = set()
    for run in sorted(filter(None, runs), key=share, reverse=True):
        for n in run:
            if stock[lines[n]] > 0:
                stock[lines[n]] -= 1
                claimed.add(n)
    return claimed
