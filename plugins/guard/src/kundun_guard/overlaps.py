"""The definitions that another worktree of the repository is changing too."""

from collections.abc import Sequence
from functools import cache

from kundun.api import FileChange, KundunError, Project, decode, read_regular
from kundun_contracts.guard import Overlap
from kundun_contracts.worktrees import Worktree, other_worktrees

PARSE_SECONDS = 1.0


class TheirChange(FileChange):
    """A file as another worktree has it, against a commit."""

    def __init__(self, project: Project, base: str, path: str, text: str) -> None:
        super().__init__(project, base, False, "modified", path, path)
        self.text = text


def overlaps(project: Project, changes: Sequence[FileChange]) -> list[Overlap]:
    """Their change is all that they have and we lack, committed or not."""

    @cache
    def fork_point(head: str) -> str | None:
        return project.git.run("merge-base", "HEAD", head)

    edited = [change for change in changes if change.old_text]
    found = []
    for worktree in other_worktrees(project) if edited else ():
        for ours in edited:
            text = _text_in(project, worktree, ours.old_path)
            if text not in (None, ours.old_text) and (base := fork_point(worktree.head)):
                names = _shared_names(project, ours, base, text or "")
                found += [Overlap(ours.path, name, worktree.branch) for name in sorted(names)]
    return found


def _shared_names(project: Project, ours: FileChange, base: str, text: str) -> set[str]:
    theirs = TheirChange(project, base, ours.old_path, text)
    if theirs.old_text == text or not (names := _names(ours) & _names(theirs)):
        return set()
    # What reached us by a squash or a cherry-pick is no longer theirs alone.
    unmerged = TheirChange(project, base, ours.old_path, text)
    unmerged.old_text = ours.old_text
    return names & _names(unmerged)


def _names(change: FileChange) -> set[str]:
    return {symbol.qualified_name for symbol, _ in change.symbols_within(PARSE_SECONDS) or ()}


def _text_in(project: Project, worktree: Worktree, path: str) -> str | None:
    """Return a file's masked text, which is empty if it was removed, or None if it is not known."""
    file = worktree.root / path
    try:
        raw, _ = read_regular(file, project.config.core.max_file_bytes)
    except FileNotFoundError:
        return "" if file.parent.is_dir() else None  # a sparse checkout lacks whole folders
    except (OSError, KundunError):
        return None
    return project.languages.mask(path, decode(raw))
