"""Findings as SARIF."""

from collections.abc import Iterable, Sequence
from typing import Any

from kundun.api import Finding, Project, Rule
from kundun_contracts.sarif import SarifResult, SarifRule, sarif_of
from kundun_diagnostics.findings import stored_values
from kundun_diagnostics.rulebook import RuleFailure


def sarif_log(
    project: Project,
    rules: Iterable[Rule],
    findings: Sequence[Finding],
    failures: Sequence[RuleFailure],
) -> dict[str, Any]:
    fingerprints = stored_values(project.index, "fingerprint", findings)
    return sarif_of(
        project,
        (
            SarifRule(rule.code, rule.severity, rule.message, rule.reason, rule.fix)
            for rule in rules
        ),
        list(map(_result, findings, fingerprints)),
        errors=[failure.sentence() for failure in failures],
    )


def _result(finding: Finding, fingerprint: str) -> SarifResult:
    place = finding.relative_path, finding.line, finding.column
    return SarifResult(finding.code, finding.severity, finding.message, *place, fingerprint)
