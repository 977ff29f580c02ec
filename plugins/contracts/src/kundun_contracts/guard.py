"""Judging a change."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from kundun.api import (
    Breakage,
    BrokenCall,
    CheckResult,
    DanglingReference,
    FileChange,
    Finding,
    Violation,
)

Tier = Literal["violation", "broken", "warning", "hint"]
"""A recorded rule is broken; proof; a diagnostics finding on an added line; a guess."""


class Remark(NamedTuple):
    """One thing that a verdict says of one place. `message` reads on from `path:line`.

    kind:   such as `dangling-reference`, or a finding's code.
    source: the line, masked.
    why:    a rule's reason.
    """

    tier: Tier
    kind: str
    relative_path: str
    line: int | None
    message: str
    source: str = ""
    why: str = ""

    @property
    def place(self) -> str:
        return f"{self.relative_path}:{self.line}" if self.line else self.relative_path


class Overlap(NamedTuple):
    """A definition that another worktree is changing too."""

    relative_path: str
    symbol: str
    branch: str


class ChangedDefinition(NamedTuple):
    """If it was removed, `line` is in the earlier text, and `now` may be its new TARGET."""

    relative_path: str
    symbol: str
    kind: str
    line: int
    status: str
    now: str | None = None


class ChangedFile(NamedTuple):
    """`was` is its earlier path, if it was moved."""

    relative_path: str
    status: str
    was: str | None = None


class Verdict(CheckResult, frozen=True):
    """All that is known about a change. The command, the tool, Stop and the git hook show it.

    failed_plugins: those whose part is missing, so that it cannot be a pass.
    """

    files_checked: int = 0
    failed_plugins: Sequence[str] = ()
    overlaps: Sequence[Overlap] = ()

    def remarks(self) -> list[Remark]:
        """Return all that it says, each with its tier, the worst first."""
        return [*self._violations(), *self._proofs(), *self._warnings(), *self._hints()]

    def _violations(self) -> Iterator[Remark]:
        for found in self.violations:
            is_repeat = found.kind == "failed_approach"
            verb = "repeats the failed approach" if is_repeat else "breaks the rule"
            owner = f" of memory #{found.memory_id}" if found.memory_id else ""
            if found.provenance:
                owner += f" ({found.provenance})"
            yield Remark(
                "violation",
                found.kind.replace("_", "-"),
                found.relative_path,
                found.line,
                f"{verb}{owner}: {found.title}",
                found.source,
                " ".join(found.reason.split()),
            )

    def _proofs(self) -> Iterator[Remark]:
        for use in self.dangling_references:
            if use.certainty == "exact":
                message = f"refers to {use.target}, which is gone"
                yield _remark_on(use, "broken", "dangling-reference", message)
        for call in self.broken_calls:
            if call.certainty == "exact":
                yield _remark_on(
                    call, "broken", "broken-call", f"does not fit {call.target}: {call.reason}"
                )
        for problem in self.problems:
            yield _remark_on(problem, "broken", problem.kind.replace("_", "-"), problem.message)

    def _warnings(self) -> Iterator[Remark]:
        for finding in self.findings:
            if finding.severity != "info":
                message = f"{finding.severity} {finding.code}: {finding.message}"
                yield _remark_on(finding, "warning", finding.code, message)

    def _hints(self) -> Iterator[Remark]:
        for use in self.dangling_references:
            if use.certainty != "exact":
                message = f"may refer to {use.target}, which is gone"
                yield _remark_on(use, "hint", "likely-dangling-reference", message)
        for call in self.broken_calls:
            if call.certainty != "exact":
                message = f"may not fit {call.target}: {call.reason}"
                yield _remark_on(call, "hint", "likely-broken-call", message)
        for file in self.usually_changed_too:
            message = f"may have been left out: {file.reason}"
            yield Remark("hint", "omission", file.relative_path, file.line, message)
        for found in self.mentions:
            message = f"still has the name of {found.target}"
            yield Remark("hint", "mention", found.relative_path, found.line, message, found.text)
        for drift in self.drift:
            fate = f"is now {drift.now}" if drift.now else "is gone"
            message = f"names {drift.name}, which {fate}"
            yield Remark("hint", "drift", drift.relative_path, drift.line, message)
        for path, symbol, branch in self.overlaps:
            message = f"has {symbol}, which the worktree on {branch} is changing too"
            yield Remark("hint", "overlap", path, None, message)


def _remark_on(
    found: DanglingReference | BrokenCall | Breakage | Finding, tier: Tier, kind: str, message: str
) -> Remark:
    return Remark(tier, kind, found.relative_path, found.line, message, found.source or "")


def fingerprints(remarks: Sequence[Remark]) -> list[str]:
    """Return for each remark a name that is its own, and that stays when its line moves."""
    import hashlib  # slow to load, and every command loads this module

    seen, names = Counter[str](), []
    for remark in remarks:
        text = "\0".join((remark.relative_path, remark.message, remark.source))
        seen[text] += 1
        digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
        names.append(f"{digest[:16]}:{seen[text]}")
    return names


class Guard(ABC):
    @abstractmethod
    def verdict(self, changes: Sequence[FileChange]) -> Verdict:
        """Judge a change by the rules, and by what every plugin finds."""

    @abstractmethod
    def violations(self, changes: Sequence[FileChange]) -> list[Violation]:
        """Return the added lines that break a rule or repeat a failed approach."""

    @abstractmethod
    def overlaps(self, changes: Sequence[FileChange]) -> list[Overlap]:
        """Return the changed definitions that another worktree is changing too."""
