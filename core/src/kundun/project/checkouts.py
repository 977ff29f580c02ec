"""The git checkouts that hold a project's files, and what has changed in them."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from kundun.project.changes import FileChange, changes_of
from kundun.project.project import Project
from kundun.system.diffs import Diff, submodules_of
from kundun.system.git import Git
from kundun.system.repository import repository_at
from kundun.values.errors import InvalidArgument

MERGED_TREE = "AUTO_MERGE"


class Checkout(NamedTuple):
    """A repository's working tree in a project. `prefix` is empty, or its folder with a `/`."""

    project: Project
    prefix: str = ""

    @property
    def git(self) -> Git:
        return Git(self.project.root / self.prefix)

    def changes(self, base: str, tip: str = "") -> list[FileChange] | None:
        """Return how its own files, or those of the commit `tip`, differ from a commit or tree."""
        return changes_of(self.project, Diff(self.git, base, False, tip), self.prefix)

    def empty_tree(self) -> str | None:
        """Return the base against which everything is new."""
        return self.git.run("hash-object", "-t", "tree", "--stdin")

    def commit(self, name: str) -> str | None:
        """Return the id of the commit that a branch, a tag or any other revision names."""
        revision = f"{name}^{{commit}}"
        return self.git.run("rev-parse", "--verify", "--quiet", "--end-of-options", revision)


def checkouts_of(project: Project) -> list[Checkout]:
    """Return the project's repository or else those in its folder, and their submodules."""
    checkouts = _outermost(project)
    for checkout in checkouts:  # it grows, by submodules that may have their own
        paths = submodules_of(checkout.git)
        checkouts += [Checkout(project, f"{checkout.prefix}{path}/") for path in paths]
    return checkouts


def changes_since(
    project: Project, base: str = "HEAD", *, staged: bool = False
) -> list[FileChange] | None:
    """Return how the working tree, untracked files and submodules included, differs from a commit.

    With `staged`, only what is staged counts. None where git fails or there is no such commit.
    In a folder that is no repository, the repositories inside it are each compared with `HEAD`.
    """
    checkouts = _outermost(project) if base == "HEAD" else [Checkout(project)]
    return _changes_from(project, checkouts, lambda _: base, staged)


def _changes_from(
    project: Project, checkouts: list[Checkout], base_of: Callable[[Checkout], str], staged: bool
) -> list[FileChange] | None:
    """Return the changes of the checkouts that git can read, or None if it can read none."""
    found = [_changes_in(checkout, base_of(checkout), staged) for checkout in checkouts]
    readable = [changes for changes in found if changes is not None]
    if (unreadable := len(found) - len(readable)) and checkouts[0].prefix:
        project.note(f"git could not read {unreadable} of the repositories in this folder.")
    return [change for changes in readable for change in changes] if readable else None


def changes_to_review(
    project: Project, base: str | None, *, staged: bool = False
) -> list[FileChange]:
    """Return the uncommitted change or, with a base, all since the branch left that one.

    Raises KundunError where git cannot tell.
    """
    checkouts = _outermost(project)
    if base:
        found = [_changes_in(each, _merge_base(each, base), staged) for each in checkouts]
    else:
        found = [_changes_from(project, checkouts, _without_merge, staged)]
    if not found or None in found:
        raise project.git.failure()
    return [change for changes in found for change in changes or ()]


def _without_merge(checkout: Checkout) -> str:
    """Return `HEAD` or, during a merge, the tree that git made of both sides."""
    repository = repository_at(checkout.git.folder)
    is_idle = repository and not (repository.git_folder / "MERGE_HEAD").exists()
    if is_idle or not checkout.commit("MERGE_HEAD"):
        return "HEAD"
    if checkout.git.run("rev-parse", "--verify", "--quiet", MERGED_TREE):
        return MERGED_TREE
    checkout.project.note("git kept no record of the unfinished merge, so its lines count too.")
    return "HEAD"


def _merge_base(checkout: Checkout, base: str) -> str:
    git, place = checkout.git, checkout.prefix or "This repository"
    if (commit := checkout.commit(base)) is None:
        if git.run("rev-parse", "--git-dir") is None:
            raise git.failure()
        remote = f"origin/{base}"
        fix = f"Use `{remote}`." if checkout.commit(remote) else "Check the name, or fetch it."
        raise InvalidArgument(f"{place} has no branch, tag or commit `{base}`.", fix)
    # While the base is being merged in, its lines are on the disk and are not the branch's.
    heads = filter(None, ("HEAD", checkout.commit("MERGE_HEAD")))
    if (shared := git.run("merge-base", commit, *heads)) is None:
        raise InvalidArgument(
            f"{place} has no commit that both `{base}` and HEAD descend from.",
            "In a shallow clone, fetch the history: `git fetch --unshallow`.",
        )
    return shared


def _outermost(project: Project) -> list[Checkout]:
    """Return the repository that holds the project or, if none does, those that it holds."""
    root = project.root
    if repository_at(root) or project.git.run("rev-parse", "--git-dir"):
        return [Checkout(project)]
    folders = {up for path in project.index.paths().values() for up in PurePosixPath(path).parents}
    tops = {folder for folder in folders if folder.name and repository_at(root / folder)}
    return [Checkout(project, f"{top}/") for top in sorted(tops) if tops.isdisjoint(top.parents)]


def _changes_in(checkout: Checkout, base: str, staged: bool) -> list[FileChange] | None:
    commit = base if base == MERGED_TREE else checkout.commit(base)
    if commit is None and base == "HEAD":  # before the first commit, everything is new
        commit = checkout.empty_tree()
    return _with_submodules(checkout, Diff(checkout.git, commit, staged)) if commit else None


def _with_submodules(checkout: Checkout, diff: Diff) -> list[FileChange] | None:
    project, prefix = checkout
    if (changes := changes_of(project, diff, prefix)) is None:
        return None
    for path, inner in diff.submodules().items():
        changes += _with_submodules(Checkout(project, f"{prefix}{path}/"), inner) or ()
    return changes
