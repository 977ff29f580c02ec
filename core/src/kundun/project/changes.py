"""What differs between a commit and the working tree, down to lines and definitions."""

import re
from functools import cached_property
from typing import Literal, NamedTuple

from kundun.project.project import Project
from kundun.values.facts import Symbol
from kundun.values.text import decode, is_binary

Status = Literal["added", "modified", "removed"]
STATUSES: dict[str, Status] = {"A": "added", "D": "removed"}
DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--relative", "--find-renames")
HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


class SymbolChange(NamedTuple):
    """A definition as it is now or, if it was removed, as it was."""

    symbol: Symbol
    status: Status


class FileChange:
    """One changed file. Texts are masked, and empty for a file that the index leaves out."""

    def __init__(
        self, project: Project, base: str, staged: bool, status: Status, old_path: str, path: str
    ) -> None:
        self._project = project
        self._base = base
        self._staged = staged
        self.status = status
        self.old_path = old_path
        self.path = path

    @cached_property
    def old_text(self) -> str:
        return "" if self.status == "added" else self._blob(self._base, self.old_path)

    @cached_property
    def text(self) -> str:
        index = self._project.index
        file = index.file(self.path)
        if self.status == "removed" or (file is None and not self._staged):
            return ""
        return self._blob("", self.path) if self._staged or file is None else index.text(file)

    @cached_property
    def added_lines(self) -> list[tuple[int, str]]:
        """The new and rewritten lines, with their numbers."""
        lines = self.text.removesuffix("\n").split("\n") if self.text else []
        if self.status == "added" or not lines:
            return list(enumerate(lines, 1))
        paths = ("--", self.old_path, self.path)
        patch = self._project.git.run(*_diff(self._base, self._staged, "-U0", "--text"), *paths)
        return [
            (number, lines[number - 1])
            for start, count in HUNK.findall(patch or "")
            for number in range(int(start), min(int(start) + int(count or 1), len(lines) + 1))
        ]

    @cached_property
    def symbols(self) -> list[SymbolChange]:
        """Changed definitions. Comments and layout are no change, nor is a changed member."""
        old, new = self._prints(self.old_path, self.old_text), self._prints(self.path, self.text)
        changes = [SymbolChange(old[name][0], "removed") for name in old if name not in new]
        for name, (symbol, prints) in new.items():
            if name not in old:
                changes.append(SymbolChange(symbol, "added"))
            elif prints != old[name][1]:
                changes.append(SymbolChange(symbol, "modified"))
        holders = {change.symbol.parent for change in changes}
        return [
            change
            for change in changes
            if change.status != "modified"
            or change.symbol.qualified_name not in holders
            or change.symbol.kind in ("function", "method")
            or change.symbol.signature != old[change.symbol.qualified_name][0].signature
        ]

    def _prints(self, path: str, text: str) -> dict[str, tuple[Symbol, list[str]]]:
        """Return fingerprints by qualified name. Overloads share a name."""
        languages = self._project.languages
        prints: dict[str, tuple[Symbol, list[str]]] = {}
        for symbol in languages.extract(path, text).symbols if text else ():
            entry = prints.setdefault(symbol.qualified_name, (symbol, []))
            entry[1].append(languages.fingerprint(path, text, symbol))
        return prints

    def _blob(self, revision: str, path: str) -> str:
        from kundun.index.sensitive import is_sensitive
        from kundun.values.masking import mask_secrets

        git, name = self._project.git, f"{revision}:./{path}"
        size = git.run("cat-file", "-s", name)
        largest = self._project.config.core.max_file_size_kb * 1024
        if is_sensitive(path) or not size or int(size) > largest:
            return ""
        raw = git.run_bytes("cat-file", "blob", name) or b""
        if is_binary(raw):
            return ""
        text = decode(raw)
        language = self._project.languages.detect(path, text)
        return mask_secrets(text, language.form if language else "config")


def changes_since(
    project: Project, base: str = "HEAD", *, staged: bool = False
) -> list[FileChange] | None:
    """Return the working tree against a commit, untracked files included, or only what is staged.

    None where there is no repository or no such commit.
    """
    git = project.git
    commit = git.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{base}^{{commit}}")
    if commit is None and base == "HEAD":  # before the first commit, everything is new
        commit = git.run("hash-object", "-t", "tree", "--stdin")
    listing = commit and git.run(*_diff(commit, staged, "--name-status", "-z"), "--")
    if commit is None or listing is None:
        return None
    changes = []
    fields = iter(listing.split("\0")[:-1])
    for code in fields:
        old_path = next(fields)
        path = next(fields) if code[0] in "RC" else old_path
        status = STATUSES.get(code[0], "modified")
        changes.append(FileChange(project, commit, staged, status, old_path, path))
    if not staged:
        untracked = git.run("ls-files", "--others", "--exclude-standard", "-z") or ""
        for path in untracked.split("\0")[:-1]:
            changes.append(FileChange(project, commit, staged, "added", path, path))
    return changes


def _diff(base: str, staged: bool, *options: str) -> list[str]:
    return [*DIFF, *options, *(["--cached"] if staged else []), base]
