"""Findings as SARIF 2.1.0, which code hosts and editors show beside the code."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from kundun.api import Finding, KundunError, Project, Rule, __version__, read_regular
from kundun_diagnostics.line_hashes import line_hashes
from kundun_diagnostics.rulebook import RuleFailure

LEVELS = {"info": "note", "warning": "warning", "error": "error", "critical": "error"}


def sarif_log(
    rules: Sequence[Rule],
    findings: Sequence[Finding],
    fingerprints: Mapping[Any, str],
    failures: Sequence[RuleFailure],
    project: Project,
) -> dict[str, Any]:
    """Return a SARIF log. `fingerprints` are by finding id.

    Paths start at the top of the project's repository, which is where a code host looks.
    """
    prefix = project.git.run("rev-parse", "--show-prefix") or ""
    hashes = _line_hashes(project, findings)
    results = []
    for finding in findings:
        prints = {"kundun/v1": fingerprints[finding.id]}
        if line_hash := hashes.get((finding.relative_path, finding.line)):
            prints["primaryLocationLineHash"] = line_hash
        results.append(_result(finding, prefix + finding.relative_path, prints))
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
        "results": results,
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


def _line_hashes(project: Project, findings: Sequence[Finding]) -> dict[tuple[str, int], str]:
    lines: dict[str, list[int]] = {}
    for finding in findings:
        lines.setdefault(finding.relative_path, []).append(finding.line)
    hashes: dict[tuple[str, int], str] = {}
    for path, numbers in lines.items():
        with suppress(OSError, KundunError, IndexError):  # edited since it was checked
            raw, _ = read_regular(project.path(path), project.config.core.max_file_size_kb * 1024)
            by_line = line_hashes(raw, max(numbers))
            hashes |= {(path, number): by_line[number - 1] for number in numbers}
    return hashes


def _result(finding: Finding, path: str, fingerprints: Mapping[str, str]) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(path), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    return {
        "ruleId": finding.code,
        "level": LEVELS[finding.severity],
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": fingerprints,
        "properties": {"severity": finding.severity},
    }
