"""Findings as SARIF 2.1.0, which code hosts and editors show beside the code."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from kundun.api import Finding, Rule, __version__
from kundun_diagnostics.rulebook import RuleFailure

LEVELS = {"info": "note", "warning": "warning", "error": "error", "critical": "error"}


def sarif_log(
    rules: Sequence[Rule],
    findings: Sequence[Finding],
    fingerprints: Mapping[Any, str],
    failures: Sequence[RuleFailure],
) -> dict[str, Any]:
    """Return a SARIF log. `fingerprints` are by finding id."""
    driver = {"name": "Kundun-Agent", "version": __version__, "rules": list(map(_rule, rules))}
    invocation = {
        "executionSuccessful": not failures,
        "toolExecutionNotifications": [
            {"level": "error", "message": {"text": failure.sentence()}} for failure in failures
        ],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, fingerprints[finding.id]) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.code,
        "shortDescription": {"text": rule.message},
        "fullDescription": {"text": rule.reason},
        "help": {"text": rule.fix},
        "defaultConfiguration": {"level": LEVELS[rule.severity]},
    }


def _result(finding: Finding, fingerprint: str) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(finding.relative_path), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    return {
        "ruleId": finding.code,
        "level": LEVELS[finding.severity],
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"kundun/v1": fingerprint},
        "properties": {"severity": finding.severity},
    }
