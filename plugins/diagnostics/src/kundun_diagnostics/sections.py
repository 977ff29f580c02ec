"""This plugin's sections. Each checks only the files that it is asked about."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from kundun.api import (
    Check,
    CheckResult,
    Cleanup,
    CleanupResult,
    CodeContext,
    CodeContextResult,
    Component,
    Document,
    FileChange,
    Find,
    Finding,
    FindResult,
    Health,
    HealthResult,
    Metrics,
    MetricsResult,
    Project,
    Span,
    Summary,
    SummaryResult,
    count_of,
    keywords_of,
    timestamp,
)
from kundun_diagnostics.checker import Checker
from kundun_diagnostics.commands import languages_present, suggested_commands
from kundun_diagnostics.faults import OTHER_NAMES, search_terms
from kundun_diagnostics.findings import Scope, Selection, failures_in, purge_resolved
from kundun_diagnostics.habits import folded
from kundun_diagnostics.refresh import refresh, scope_of
from kundun_diagnostics.rulebook import DEBUG_CALL, SEVERITIES, Rulebook, RuleFailure
from kundun_diagnostics.settings import Settings

REFRESH_SECONDS = 0.5
CONTEXT_FILES = 20
CONTEXT_FINDINGS = 10
SUMMARY_FINDINGS = 5
CHECK_FINDINGS = 100
QUERY_WORDS = 12


def code_context(project: Project, request: CodeContext) -> CodeContextResult:
    spans: dict[str, list[Span]] = {}
    for span in request.spans:
        spans.setdefault(span.path, []).append(span)
    if not (spans and request.with_diagnostics and _is_enabled(project)):
        return CodeContextResult()
    if len(spans) > CONTEXT_FILES:
        project.note(f"Diagnostics cover the first {CONTEXT_FILES} of {len(spans):,} files.")
    found: list[Finding] = []
    files = filter(None, map(project.index.file, spans))
    languages = {file.language for file in files if file.language}
    with Checker(project, Rulebook(project, languages=languages)) as checker:
        everywhere = scope_of(checker.rulebook)
        for path in list(spans)[:CONTEXT_FILES]:
            scope = _refreshed(project, checker, everywhere._replace(paths=[path]))
            found += [
                finding
                for finding in Selection(scope, folds=False).read(project.index)
                if any(_holds(span, finding.line) for span in spans[path])
            ]
    return CodeContextResult(diagnostics=_worst(project, folded(found), CONTEXT_FINDINGS))


def _holds(span: Span, line: int) -> bool:
    return span.symbol is None or span.start_line <= line <= span.end_line


def summary(project: Project, _: Summary) -> SummaryResult:
    commands = suggested_commands(project, languages_present(project.index))
    if not _is_enabled(project):
        return SummaryResult(suggested_commands=commands)
    findings = Selection(_refreshed_project(project)).read(project.index)
    severe = [finding for finding in findings if finding.severity in ("critical", "error")]
    return SummaryResult(
        counts={"diagnostics": len(findings)},
        critical_diagnostics=severe[:SUMMARY_FINDINGS],
        suggested_commands=commands,
    )


def find(project: Project, request: Find) -> FindResult:
    """Return the findings of a fault that a question names, or with over half of its words."""
    faults = [term for term in search_terms(request.query) if term in OTHER_NAMES]
    words = faults or [word for word in keywords_of(request.query) if len(word) > 2][:QUERY_WORDS]
    if request.knowledge_only or not (words and _is_enabled(project)):
        return FindResult()
    selection = Selection(
        _refreshed_project(project), words=words, optional_words=(len(words) - 1) // 2
    )
    return FindResult(findings=selection.read(project.index)[: request.limit])


def check(project: Project, request: Check) -> CheckResult:
    if request.violations_only or not (request.changes and _is_enabled(project)):
        return CheckResult()
    detected = (project.languages.detect(change.path, change.text) for change in request.changes)
    languages = {language.name for language in detected if language}
    with Checker(project, Rulebook(project, for_change=True, languages=languages)) as checker:
        found = [
            finding for change in request.changes for finding in _new(project, checker, change)
        ]
        _note(project, checker.rulebook.broken_plugins())
    serious = [finding for finding in found if finding.severity != "info"]
    if minor := len(found) - len(serious):
        project.note(f"{count_of(minor, 'new `info` finding')} left out: `diagnostics` lists them.")
    return CheckResult(findings=_worst(project, serious, CHECK_FINDINGS))


def _new(project: Project, checker: Checker, change: FileChange) -> Iterator[Finding]:
    """Yield findings on added lines, without those that were only moved or indented."""
    file = project.index.file(change.path)
    skip_roles = checker.rulebook.settings.skip_roles
    skipped_role = file.role if file and file.role in skip_roles else None
    # A debugging call is a slip in a test too, so tests are checked for that alone.
    if change.status == "removed" or skipped_role not in (None, "test") or not change.is_parsed:
        return
    language = project.languages.detect(change.path, change.text)
    if language is None or language.name not in checker.rulebook.by_language:
        return
    result = checker.check_once(Document(change.path, language.name, change.text))
    _note(project, (RuleFailure(*failed, 1, change.path) for failed in result.failures.items()))
    if not result.findings:
        return
    before = checker.check_once(Document(change.path, language.name, change.old_text))
    added = {number for number, _ in change.added_lines}
    old = Counter((finding.code, finding.source) for finding in before.findings.values())
    old.subtract(
        (finding.code, finding.source)
        for finding in result.findings.values()
        if finding.line not in added
    )
    for finding in result.findings.values():
        if finding.line in added and (not skipped_role or finding.code.endswith(DEBUG_CALL)):
            old[finding.code, finding.source] -= 1
            if old[finding.code, finding.source] < 0:
                yield finding


def health(project: Project, _: Health) -> HealthResult:
    return HealthResult(components={"diagnostics": _state(project)})


def _state(project: Project) -> Component:
    if not _is_enabled(project):
        return Component("ok", "Switched off in the config.")
    with project.indexer.view() as index:
        rulebook = Rulebook(project, index)
        failures = rulebook.broken_plugins() + failures_in(scope_of(rulebook).checked(index))
    if failures:
        return Component("error", " ".join(failure.sentence() for failure in failures))
    if warnings := rulebook.config_warnings():
        return Component("warning", " ".join(warnings))
    rules = sum(map(rulebook.is_on, rulebook.installed.values()))
    return Component("ok", f"{count_of(rules, 'rule')} in force.")


def metrics(project: Project, _: Metrics) -> MetricsResult:
    if not _is_enabled(project):
        return MetricsResult()
    with project.indexer.view() as index:
        findings = Selection(scope_of(Rulebook(project, index))).read(index)
    return MetricsResult(diagnostics_count=len(findings))


def cleanup(project: Project, request: Cleanup) -> CleanupResult:
    days = project.settings(Settings).cleanup.delete_resolved_diagnostics_after_days
    before = timestamp(project.now() - timedelta(days=days))
    with project.indexer.view() as index:
        removed = purge_resolved(index, before, dry_run=request.dry_run)
    return CleanupResult(extra={"removedDiagnostics": removed})


def _is_enabled(project: Project) -> bool:
    return project.settings(Settings).enable_diagnostics


def _refreshed_project(project: Project) -> Scope:
    """Return the whole project, checked as far as a moment allows."""
    with Checker(project, Rulebook(project)) as checker:
        return _refreshed(project, checker, scope_of(checker.rulebook))


def _refreshed(project: Project, checker: Checker, scope: Scope) -> Scope:
    refresh(project, checker, scope, seconds=REFRESH_SECONDS)
    _note(project, checker.rulebook.broken_plugins() + failures_in(scope.checked(project.index)))
    return scope


def _note(project: Project, failures: Iterable[RuleFailure]) -> None:
    for failure in failures:
        project.note(failure.sentence())


def _worst(project: Project, findings: Sequence[Finding], limit: int) -> list[Finding]:
    if len(findings) > limit:
        project.note(f"Showing the worst {limit} of {len(findings):,} findings.")
    return sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity))[:limit]
