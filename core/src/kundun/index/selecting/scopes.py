"""The repository and the ignore rules that hold in each folder of a walk."""

import errno
from collections.abc import Container, Iterable
from pathlib import Path
from typing import NamedTuple

from kundun.config.parsed import ParsedFiles
from kundun.index.selecting.ignore import Rule, RuleSet, first_verdict, parse_rules
from kundun.index.selecting.tracked import TrackedFiles, stamp_if_any
from kundun.index.selecting.trail import Trail
from kundun.system.repository import top_around, worktree_link
from kundun.values import limits
from kundun.values.errors import KundunError

GIT_IGNORE = ".gitignore"
OWN_IGNORE = ".kundunignore"
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
# An entry of one of these names changes what its whole folder contributes.
FOLDER_MARKERS = {".git", GIT_IGNORE, OWN_IGNORE, *ENVIRONMENT_MARKERS}


class Scope(NamedTuple):
    """What a folder's entries inherit. Rule sets are ordered from the deepest."""

    tracked: TrackedFiles
    git_rules: tuple[RuleSet, ...] = ()
    own_rules: tuple[RuleSet, ...] = ()
    ignored: bool = False  # entered only for the files in it that git tracks
    included: bool = False


class ScopeReader:
    """Reads the markers in folders, and keeps the repositories that it has met."""

    def __init__(self, root: Path, parsed: ParsedFiles, *, fold_case: bool) -> None:
        self._root = root
        self._parsed = parsed
        self._fold_case = fold_case
        self._repositories: dict[str, TrackedFiles] = {}
        self._outer_stamps: dict[Path, int | None] = {}  # no watcher reports these files

    def start(self, *, included: bool, trail: Trail | None = None) -> Scope:
        """Forget the repositories, and return the scope that the root is entered from."""
        tracked = TrackedFiles(self._root, "")
        self._repositories = {"": tracked}
        self._outer_stamps = {}
        return Scope(tracked, self._outer_rules(tracked.exclude_file, trail), included=included)

    def _outer_rules(self, exclude_file: Path | None, trail: Trail | None) -> tuple[RuleSet, ...]:
        """Return the rules of a repository above the root, unless they ignore the root itself."""
        top = top_around(self._root)
        if top is None or top == self._root or exclude_file is None:
            return ()
        names = self._root.relative_to(top).parts
        # Each set of rules with the depth of its folder below the top, the deepest first
        found = [(0, rules) for rules in self._rules(exclude_file, "", trail)]
        for depth, name in enumerate(names):
            file = top.joinpath(*names[:depth], GIT_IGNORE)
            self._outer_stamps[file] = stamp_if_any(file)
            found = [(depth, rules) for rules in self._rules(file, "", trail)] + found
            sets = [rules.seen_from(_prefix(names[at:depth])) for at, rules in found]
            if first_verdict(sets, name, name, is_folder=True):
                return ()  # such a project is no part of that repository
        return tuple(rules.seen_from(_prefix(names[at:])) for at, rules in found)

    def changes(self) -> set[str]:
        """Return the paths that git has come to treat differently since the last call."""
        if any(stamp_if_any(file) != stamp for file, stamp in self._outer_stamps.items()):
            return {""}
        repositories = list(self._repositories.values())
        return {path for repository in repositories for path in repository.changes()}

    def enter(
        self, prefix: str, names: Container[str], scope: Scope, trail: Trail | None = None
    ) -> Scope | str:
        """Return the scope inside a folder that holds a marker, or the reason to skip it."""
        folder = self._root / prefix
        if prefix and any(marker in names for marker in ENVIRONMENT_MARKERS):
            return "virtual_environment"
        if ".git" in names:
            if trail and not (folder / ".git").is_dir():
                trail.add_rule_file(folder / ".git")
            if prefix and worktree_link(folder):
                return "linked_worktree"
            tracked = self._repositories[prefix] = TrackedFiles(folder, prefix)
            rules = self._rules(tracked.exclude_file, prefix, trail) if tracked.exclude_file else ()
            scope = scope._replace(tracked=tracked, git_rules=rules, ignored=False)
        if GIT_IGNORE in names:
            rules = self._rules(folder / GIT_IGNORE, prefix, trail)
            scope = scope._replace(git_rules=rules + scope.git_rules)
        if OWN_IGNORE in names:
            rules = self._rules(folder / OWN_IGNORE, prefix, trail)
            scope = scope._replace(own_rules=rules + scope.own_rules)
        return scope

    def _rules(self, file: Path, prefix: str, trail: Trail | None) -> tuple[RuleSet, ...]:
        if trail:
            trail.add_rule_file(file)
        try:
            parsed = self._parsed.get(file, parse_rules, limits.IGNORE_FILE_BYTES)
        except OSError as error:
            if error.errno == errno.EFBIG:  # going on would index what it hides
                raise KundunError(
                    f"{file} is larger than {limits.IGNORE_FILE_BYTES:,} bytes.",
                    "Join its lines into fewer patterns.",
                ) from None
            if trail and error.errno != errno.ENOENT:
                trail.has_gaps = True
            return ()
        rules = list(map(Rule._make, parsed))  # the cache gives them back as lists
        return (RuleSet(rules, prefix, fold_case=self._fold_case, file=file),) if rules else ()


def _prefix(names: Iterable[str]) -> str:
    return "".join(f"{name}/" for name in names)
