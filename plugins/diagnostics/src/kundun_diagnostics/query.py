"""Answer one request for findings."""

import time
from collections import Counter
from collections.abc import Collection

import attrs

from kundun.api import InvalidArgument, Project, Rule, count_of, did_you_mean, matching_paths
from kundun_diagnostics.backlog import hand_over
from kundun_diagnostics.checker import Checker
from kundun_diagnostics.commands import languages_present, suggested_commands
from kundun_diagnostics.faults import search_terms, usual_name
from kundun_diagnostics.findings import Selection, failures_in, paths_with_findings, stored_values
from kundun_diagnostics.parameters import PAGE, Parameters
from kundun_diagnostics.refresh import Refreshed, refresh, scope_of
from kundun_diagnostics.report import Explanation, Report, RuleList, Run
from kundun_diagnostics.rulebook import SEVERITIES, Rulebook
from kundun_diagnostics.sarif import sarif_log
from kundun_diagnostics.settings import Settings

LIST_SECONDS = 2.0
SWITCHED_OFF = "Nothing was checked: `enableDiagnostics` is false in the config."


def run_diagnostics(project: Project, given: Parameters) -> Report | RuleList:
    query = Query(project, given)
    return query.rules() if given.rules else query.run()


def list_findings(project: Project, given: Parameters) -> Report | RuleList:
    query = Query(project, given)
    return query.rules() if given.rules else query.list_findings()


def latest_run(project: Project) -> Run | None:
    query = f"SELECT {', '.join(Run._fields)} FROM diagnostics_latest_run"
    return next(map(Run._make, project.activity.db.execute(query).fetchall()), None)


class Query:
    def __init__(self, project: Project, given: Parameters) -> None:
        self._project = project
        self._given = given
        self._rulebook = rulebook = Rulebook(project)
        self._enabled = project.settings(Settings).enable_diagnostics
        self._language = given.language.strip().lower() if given.language else None
        if self._language:
            known = {*project.languages.by_name, *rulebook.by_language}
            _require("language", self._language, known)
        faults = {
            name.lower(): name for rule in rulebook.installed.values() for name in rule.faults
        }
        self._codes = [faults.get(usual_name(code).lower(), code) for code in given.code]
        for code in self._codes:
            _require("rule", code, {*rulebook.installed, *faults.values()})
        for warning in rulebook.config_warnings():
            project.note(warning)

    def rules(self) -> RuleList:
        rulebook, codes = self._rulebook, set(self._codes)
        rules = [
            Explanation.of(
                rule, rulebook.plugin_of[code], enabled=rulebook.is_on(rule), examples=bool(codes)
            )
            for code, rule in sorted(rulebook.installed.items())
            if self._language in (None, *rule.languages)
            and (not codes or codes & {code, *rule.faults})
            and self._matches_query(rule)
        ]
        for failure in rulebook.broken_plugins():
            self._project.note(failure.sentence())
        if not rules:
            self._project.note("No such rule is installed. Rules come with the language packs.")
        return RuleList(count=len(rules), rules=rules, format=self._given.format)

    def _matches_query(self, rule: Rule) -> bool:
        described = " ".join((rule.code, rule.message, rule.reason, *rule.faults)).lower()
        return all(term.lower() in described for term in search_terms(self._given.query))

    def list_findings(self) -> Report:
        """Return the findings as far as a short refresh gets."""
        selection = self._selection()
        # The daemon's job leaves out the files that only `all_files` asks for.
        if not self._given.all_files and (pending := hand_over(self._project, selection.scope)):
            return self._report(selection, Refreshed(0, pending))
        return self._report(selection, self._refresh(selection, LIST_SECONDS, retry_failed=False))

    def run(self) -> Report:
        """Check all that needs it, within the caller's wait limit, and put the run on record."""
        project, started = self._project, time.perf_counter()
        selection = self._selection()
        if not self._enabled:
            return self._report(selection, Refreshed(0, 0))
        path = ", ".join(self._given.path) or None
        project.emit("diagnostics.started", path=path, language=self._language)
        refreshed = self._refresh(selection, project.caller.wait_limit, retry_failed=True)
        report = self._report(selection, refreshed)
        duration = round((time.perf_counter() - started) * 1000)
        run = Run(project.timestamp(), duration, report.files_analyzed, report.findings)
        project.activity.record("REPLACE INTO diagnostics_latest_run VALUES (1, ?, ?, ?, ?)", run)
        for failure in report.failed_rules:
            project.report("diagnostics", failure.sentence())
        project.emit(
            "diagnostics.completed",
            filesAnalyzed=run.files_analyzed,
            findings=run.findings,
            durationMs=duration,
        )
        return attrs.evolve(report, latest_run=run)

    def _selection(self) -> Selection:
        given = self._given
        scope = scope_of(
            self._rulebook, paths=self._paths(), language=self._language, all_files=given.all_files
        )
        if not self._enabled:
            scope = scope._replace(recipes={})
        # Whoever names a rule wants each place, and so does a code host.
        folds = not (given.code or given.format == "sarif")
        words = search_terms(given.query)
        return Selection(
            scope, given.severity, self._codes, words, resolved=given.resolved, folds=folds
        )

    def _paths(self) -> set[str] | None:
        project, given = self._project, self._given
        if given.resolved:
            known = {*project.index.paths().values(), *paths_with_findings(project.index)}
            return matching_paths(project, given.path, known)
        paths = matching_paths(project, given.path)
        if paths != set():
            return paths
        # An error and no note, or a slip in CI's command would pass every change.
        if len(given.path) > 1:
            raise InvalidArgument("No indexed file passes the `path` filter.", "Widen it.")
        return {project.index.require_file(project.relative(given.path[0])).path}

    def _refresh(
        self, selection: Selection, seconds: float | None, retry_failed: bool
    ) -> Refreshed:
        with Checker(self._project, self._rulebook) as checker:
            return refresh(
                self._project, checker, selection.scope, seconds=seconds, retry_failed=retry_failed
            )

    def _report(self, selection: Selection, refreshed: Refreshed) -> Report:
        project, given, index = self._project, self._given, self._project.index
        is_sarif = given.format == "sarif"
        limit = given.limit or (None if is_sarif else PAGE)
        found, checked = selection.read(index), selection.scope.checked(index)
        results = found[given.offset :][:limit]
        by_severity: dict[str, int] = dict.fromkeys(SEVERITIES, 0)
        by_severity |= Counter(finding.severity for finding in found)
        total, end = len(found), given.offset + len(results)
        failures = failures_in(checked)
        failures += self._rulebook.broken_plugins() if self._enabled else []
        for failure in failures:
            project.note(failure.sentence())
        languages = languages_present(index, selection.scope.paths)
        if self._language:
            languages &= {self._language}
        self._explain_gaps(selection, len(checked), languages)
        rules = self._rulebook.installed
        return Report(
            heuristic=True,
            files_analyzed=len(checked),
            files_updated=refreshed.checked,
            files_pending=refreshed.pending,
            findings=total,
            by_severity=by_severity,
            by_language=dict(Counter(stored_values(index, "language", found))),
            failed_rules=tuple(failures),
            results=results,
            total=total,
            next_offset=end if end < total else None,
            mends={
                finding.code: rules[finding.code].fix
                for finding in results
                if finding.code in rules
            },
            suggested_commands=suggested_commands(project, languages),
            latest_run=latest_run(project),
            sarif=sarif_log(project, rules.values(), results, failures) if is_sarif else None,
            format=given.format,
            fail_on=given.fail_on,
        )

    def _explain_gaps(self, selection: Selection, analyzed: int, languages: set[str]) -> None:
        """Say why files were not checked, so that silence is not taken for a clean result."""
        project = self._project
        if not self._enabled:
            project.note(SWITCHED_OFF)
            return
        unserved = languages - self._rulebook.by_language.keys()
        if extras := ",".join(
            sorted(filter(None, {*map(project.languages.missing_extra, unserved)}))
        ):
            project.note(f"Some files were not checked: kundun-agent[{extras}] is not installed.")
        if analyzed:
            return
        everything = selection.scope._replace(skipped_roles=())
        if left_out := len(everything.files(project.index)):
            project.note(
                f"{count_of(left_out, 'file')} left out as test, generated or vendored code. "
                f"`--all-files` (allFiles) checks those too."
            )
        elif self._language in self._rulebook.by_language:
            project.note(f"There is no {self._language} file here.")
        elif self._language:
            project.note(f"No rule for {self._language} is installed and switched on.")
        else:
            served = ", ".join(sorted(self._rulebook.by_language)) or "none"
            project.note(f"No file here is in a language that has rules. Those are: {served}.")


def _require(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        offer = did_you_mean(name, known) or "`kundun diagnostics --rules` lists what there is."
        raise InvalidArgument(f"There is no {kind} `{name}`.", offer)
