"""Write SARIF 2.1.0, which code hosts and editors show beside the code."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote

from kundun.api import KundunError, Project, Severity, __version__, read_regular
from kundun_contracts.line_hashes import line_hashes

LEVELS = {"info": "note", "warning": "warning", "error": "error", "critical": "error"}


class SarifRule(NamedTuple):
    code: str
    severity: Severity
    message: str
    reason: str
    fix: str


class SarifResult(NamedTuple):
    """`fingerprint` stays the same when the line moves."""

    code: str
    severity: Severity
    message: str
    path: str
    line: int
    column: int | None
    fingerprint: str


def sarif_of(
    project: Project,
    rules: Iterable[SarifRule],
    results: Sequence[SarifResult],
    *,
    errors: Sequence[str] = (),
    warnings: Sequence[str] = (),
) -> dict[str, Any]:
    """Return a SARIF log. `errors` and `warnings` are about the run itself.

    Paths start at the top of the project's repository, which is where a code host looks.
    """
    prefix = project.git.run("rev-parse", "--show-prefix") or ""
    hashes = _line_hashes(project, results)
    driver = {"name": "Kundun-Agent", "version": __version__, "rules": list(map(_rule, rules))}
    invocation = {
        "executionSuccessful": not errors,
        "toolExecutionNotifications": [
            {"level": level, "message": {"text": text}}
            for level, texts in (("error", errors), ("warning", warnings))
            for text in texts
        ],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(result, prefix, hashes.get((result.path, result.line))) for result in results
        ],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _rule(rule: SarifRule) -> dict[str, Any]:
    return {
        "id": rule.code,
        "shortDescription": {"text": rule.message},
        "fullDescription": {"text": rule.reason},
        "help": {"text": rule.fix},
        "defaultConfiguration": {"level": LEVELS[rule.severity]},
    }


def _line_hashes(project: Project, results: Sequence[SarifResult]) -> dict[tuple[str, int], str]:
    lines: dict[str, list[int]] = {}
    for result in results:
        lines.setdefault(result.path, []).append(result.line)
    hashes: dict[tuple[str, int], str] = {}
    for path, numbers in lines.items():
        with suppress(OSError, KundunError, IndexError):  # edited since it was checked
            raw, _ = read_regular(project.path(path), project.config.core.max_file_bytes)
            by_line = line_hashes(raw, max(numbers))
            hashes |= {(path, number): by_line[number - 1] for number in numbers}
    return hashes


def _result(result: SarifResult, prefix: str, line_hash: str | None) -> dict[str, Any]:
    region = {"startLine": result.line}
    if result.column:
        region["startColumn"] = result.column
    fingerprints = {"kundun/v1": result.fingerprint}
    if line_hash:
        fingerprints["primaryLocationLineHash"] = line_hash
    artifact = {"uri": quote(prefix + result.path), "uriBaseId": "%SRCROOT%"}
    return {
        "ruleId": result.code,
        "level": LEVELS[result.severity],
        "message": {"text": result.message},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": fingerprints,
        "properties": {"severity": result.severity},
    }
