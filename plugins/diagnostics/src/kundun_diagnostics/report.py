"""What the operations return, and how a terminal shows it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import attrs

from kundun.api import Finding, Rule, Severity, count_of
from kundun_contracts.formats import Format, as_json
from kundun_diagnostics.rulebook import SEVERITIES, RuleFailure


class Run(NamedTuple):
    finished_at: str
    duration_ms: int
    files_analyzed: int
    findings: int


@attrs.frozen(kw_only=True, eq=False)
class Report:
    """The findings of a run. `files_analyzed` counts files covered, `files_updated` files read."""

    heuristic: bool
    files_analyzed: int
    files_updated: int
    files_pending: int = 0
    findings: int
    by_severity: dict[str, int]
    by_language: dict[str, int]
    failed_rules: tuple[RuleFailure, ...] = ()
    results: list[Finding]
    total: int
    next_offset: int | None = None
    mends: dict[str, str]
    suggested_commands: list[str]
    latest_run: Run | None = None
    sarif: Mapping[str, Any] | None = None
    _format: Format = "text"
    _fail_on: Severity | None = None

    def exit_code(self) -> int:
        failing = SEVERITIES[SEVERITIES.index(self._fail_on) :] if self._fail_on else ()
        return int(
            bool(self.failed_rules) or any(self.by_severity[severity] for severity in failing)
        )

    def render(self) -> str:
        if self._format == "text":
            return "\n".join([*self._results(), *self._ending()])
        return as_json(self)

    def _results(self) -> Iterator[str]:
        for finding in self.results:
            state = f" (resolved at {finding.resolved_at})" if finding.resolved_at else ""
            place = f"{finding.relative_path}:{finding.line}:{finding.column}"
            yield f"{place}: {finding.severity} {finding.code}{state}"
            yield from (f"  {finding.message}", f"  | {finding.source}", "")
        yield from (f"{code}: {fix}" for code, fix in self.mends.items())
        yield from [""] if self.mends else []

    def _ending(self) -> Iterator[str]:
        counts = [f"{n:,} {name}" for name, n in reversed(self.by_severity.items()) if n]
        found = f"{count_of(self.findings, 'finding')} in {count_of(self.files_analyzed, 'file')}"
        if counts:
            yield f"{found}: {', '.join(counts)}. They are heuristic suggestions."
        else:
            yield f"{found}."
        if self.next_offset:
            yield f"Showing {len(self.results):,}. For the next: --offset {self.next_offset}."
        if self.failed_rules:
            yield f"Incomplete: {', '.join(failure.code for failure in self.failed_rules)} failed."
        if self.suggested_commands:
            yield "\nFor a thorough check, consider:"
            yield from (f"  {command}" for command in self.suggested_commands)


class Explanation(NamedTuple):
    code: str
    severity: Severity
    enabled: bool
    languages: tuple[str, ...]
    plugin: str
    message: str
    reason: str
    mend: str
    flags: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()

    @classmethod
    def of(cls, rule: Rule, plugin: str, *, enabled: bool, examples: bool) -> "Explanation":
        flags, allows = (
            tuple(
                example if isinstance(example, str) else example[1] for example in group if examples
            )
            for group in (rule.flags, rule.allows)
        )
        texts = (rule.message, rule.reason, rule.fix)
        return cls(rule.code, rule.severity, enabled, rule.languages, plugin, *texts, flags, allows)

    def lines(self) -> Iterator[str]:
        state = self.severity if self.enabled else "off"
        yield f"{self.code} ({state}; {', '.join(self.languages)})"
        yield from (f"  {self.message}", f"  Why:  {self.reason}", f"  Fix:  {self.mend}")
        for label, examples in (("Flags", self.flags), ("Allows", self.allows)):
            for example in examples:
                yield f"  {label}:"
                yield from (f"    {line}" for line in example.splitlines())


@attrs.frozen(kw_only=True, eq=False)
class RuleList:
    count: int
    rules: list[Explanation]
    _format: Format = "text"

    def exit_code(self) -> int:
        return 0

    def render(self) -> str:
        if self._format == "text":
            return "\n\n".join("\n".join(rule.lines()) for rule in self.rules)
        return as_json(self)
