"""Read a git diff, with one git process for many files."""

import codecs
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from kundun.system.git import Git

DIFF = ("diff", "--no-color", "--relative", "--find-renames")
# Each of these options overrules a setting that would change which lines count as added.
PATCH = ("-U0", "--inter-hunk-context=0", "--diff-algorithm=default", "--text", "--dst-prefix=b/")
NEW_PATH = rb'(?m)^\+\+\+ (?:"b/(?P<quoted>.*)"|b/(?P<plain>.*?))\t?$'
HUNK = rb"(?m)^@@ -\S+ \+(\d+)(?:,(\d+))? @@"


class Entry(NamedTuple):
    """A changed file. `code` is git's status letter, and paths start at the folder git ran in."""

    code: str
    old_path: str
    path: str
    old_blob: str = ""


class Diff(NamedTuple):
    """The working tree, what is staged, or the commit `tip`, against a commit."""

    git: Git
    base: str
    staged: bool
    tip: str = ""

    @property
    def is_of_disk(self) -> bool:
        return not (self.staged or self.tip)

    def _arguments(self, *options: str) -> list[str]:
        sides = ("--cached" if self.staged else "", self.base, self.tip)
        return [*DIFF, *options, *filter(None, sides), "--"]

    def entries(self) -> list[Entry] | None:
        """Return the changed files, untracked ones included, or None if git fails."""
        listing = self.git.run(*self._arguments("--raw", "--no-abbrev", "-z"))
        if listing is None:
            return None
        entries = []
        fields = iter(listing.split("\0")[:-1])
        for field in fields:
            *_, old_blob, _, code = field.split()
            old_path = next(fields)
            path = next(fields) if code[0] in "RC" else old_path
            entries.append(Entry(code[0], old_path, path, old_blob))
        if self.is_of_disk:
            untracked = self.git.run("ls-files", "--others", "--exclude-standard", "-z") or ""
            entries += [Entry("A", path, path) for path in untracked.split("\0")[:-1]]
        return entries

    def submodules(self) -> dict[str, "Diff"]:
        """Return, by its path, the diff of each checked-out submodule's working tree."""
        diffs = {}
        for path in submodules_of(self.git) if self.is_of_disk else ():
            recorded = self.git.run("rev-parse", "--verify", "-q", f"{self.base}:./{path}")
            git = Git(self.git.folder / path)
            base = recorded and git.run("rev-parse", "--verify", "-q", f"{recorded}^{{commit}}")
            diffs[path] = Diff(git, base or "HEAD", staged=False)
        return diffs

    def added_lines(self, paths: Sequence[str]) -> dict[str, list[range]] | None:
        """Return the numbers of these files' new and rewritten lines, or None if git fails."""
        if (patch := self.git.run_bytes(*self._arguments(*PATCH), *paths)) is None:
            return None
        added = {}
        for part in patch.split(b"\ndiff --git "):
            if name := re.search(NEW_PATH, part):
                path = name["plain"] or codecs.escape_decode(name["quoted"])[0]
                added[os.fsdecode(path)] = [
                    range(int(start), int(start) + int(count or 1))
                    for start, count in re.findall(HUNK, part)
                ]
        return added


def submodules_of(git: Git) -> list[str]:
    """Return the paths of the submodules that are checked out."""
    folder = git.folder
    if not any((place / ".gitmodules").exists() for place in (folder, *folder.parents)):
        return []
    tracked = git.run("ls-files", "--stage", "-z") or ""
    return [
        path
        for path in re.findall(r"(?:^|\0)160000 [^\t]+\t([^\0]+)", tracked)
        if (folder / path / ".git").exists() and not (folder / path).is_symlink()
    ]


def read_blobs(git: Git, revision: str, paths: Sequence[str], largest: int) -> dict[str, bytes]:
    """Return the files up to a size from a commit or, with no revision, from the staging area."""
    path_of = {f"{revision}:./{path}": path for path in paths}
    contents = git.read_objects(list(path_of), largest)
    return {path_of[name]: content for name, content in contents.items() if content is not None}
