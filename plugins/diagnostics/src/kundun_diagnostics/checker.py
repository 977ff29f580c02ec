"""Run the rules on one text, and return its findings."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from kundun.api import Document, Finding, Place, Project, Rule, Symbol
from kundun_contracts.holders import holders_by_line
from kundun_diagnostics.faults import with_fault
from kundun_diagnostics.findings import FileResult
from kundun_diagnostics.rulebook import Rulebook
from kundun_diagnostics.settings import Settings

if TYPE_CHECKING:
    from kundun_diagnostics.worker import Answer, Worker

SOURCE_CHARACTERS = 200
SCAN_POLL_SECONDS = 1.0
MOST_FILES_FOR_A_SPARE = 50_000
RECENT_RESULTS = 1_000
CRASHES_PER_RULE = 2  # after this many hangs or crashes in one call, a rule is not tried again


class SpareWorkers(list["Worker"]):
    """Workers that a server keeps between calls, because it cannot fork new ones."""

    def __init__(self, _: Project) -> None:
        pass


def start_spare_worker(project: Project) -> float | None:
    """Spare an agent's first check the start of a process, which takes longer than the rest.

    That waits for the first scan, and a large project's server has no memory to spare for it.
    """
    from kundun_diagnostics.worker import Worker

    if not (project.is_in_use and project.settings(Settings).enable_diagnostics):
        return None
    with project.indexer.view() as index:
        if not index.is_complete:
            return SCAN_POLL_SECONDS
        is_large = index.file_count > MOST_FILES_FOR_A_SPARE
    spares = project.state(SpareWorkers)
    if not (spares or is_large):
        project.foreground.give_way()
        spares.append(Worker(Rulebook(project)))
    return None


class RecentResults(dict[tuple[str, int, int], FileResult]):
    """What a server found in the texts of changes, which are checked again after every edit."""

    def __init__(self, _: Project) -> None:
        pass


class Checker:
    """Checks texts during one call. Use it in a `with` block, which ends its worker."""

    def __init__(self, project: Project, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self._spares = project.state(SpareWorkers)
        self._recent = project.state(RecentResults)
        self._worker: Worker | None = None
        self._crashes: dict[str, list[str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._worker and (error or self._worker.is_fork or self._spares):
            self._worker.stop()
        elif self._worker:
            self._spares.append(self._worker)

    def check(
        self, document: Document, symbols: Callable[[], Sequence[Symbol]] = tuple
    ) -> FileResult:
        """Check a text. `symbols` is called only if something is found."""
        rules = self.rulebook.rules_for(document)
        answers = dict(self._answers(document, [rule.code for rule in rules]))
        failures = {code: answer for code, answer in answers.items() if isinstance(answer, str)}
        found = [
            (rule, place)
            for rule in rules
            if not isinstance(places := answers[rule.code], str)
            for place in sorted(places, key=lambda place: (place.line, place.doubtful))
        ]
        return FileResult(_findings(document, symbols(), found) if found else {}, failures)

    def check_once(self, document: Document) -> FileResult:
        """Check a text that has no stored findings, unless the same rules did so lately."""
        key = document.path, hash(document.text), self.rulebook.recipe(document.language)
        if (result := self._recent.get(key)) is None:
            result = self.check(document)
            if len(self._recent) >= RECENT_RESULTS:
                self._recent.clear()
            if not result.failures:
                self._recent[key] = result
        return result

    def _answers(self, document: Document, codes: list[str]) -> Iterator[tuple[str, Answer]]:
        from kundun_diagnostics.worker import WorkerLost

        for code, reasons in self._crashes.items():
            if len(reasons) >= CRASHES_PER_RULE and code in codes:
                codes.remove(code)
                yield code, reasons[-1]
        # One answer for all rules is quicker. If that is lost, each is asked, to name the cause.
        if len(codes) > 1:
            with suppress(WorkerLost):
                yield from zip(codes, self._ask(document, codes), strict=True)
                return
        for code in codes:
            try:
                yield code, self._ask(document, [code])[0]
            except WorkerLost as loss:
                self._crashes.setdefault(code, []).append(str(loss))
                yield code, str(loss)

    def _ask(self, document: Document, codes: list[str]) -> list[Answer]:
        worker = self._live_worker()
        worker.send((document, codes))
        return worker.receive(self.rulebook.settings.seconds_per_rule)

    def _live_worker(self) -> Worker:
        from kundun_diagnostics.worker import Worker

        if self._worker is None:
            with suppress(IndexError):
                self._worker = self._spares.pop()
        if self._worker is None or not self._worker.is_alive:
            self._worker = Worker(self.rulebook)
        return self._worker


def _findings(
    document: Document, symbols: Sequence[Symbol], found: list[tuple[Rule, Place]]
) -> dict[str, Finding]:
    """Return one finding per rule and line, by a fingerprint that survives a shift of lines."""
    from kundun_diagnostics.ignores import Ignores

    lines = document.text.split("\n")
    ignores, holders = Ignores(lines), holders_by_line(symbols)
    findings: dict[str, Finding] = {}
    flagged: set[tuple[str, int]] = set()
    repeats: Counter[object] = Counter()
    for rule, place in found:
        line = min(max(place.line, 1), len(lines))
        if (rule.code, line) in flagged or ignores.silences(rule.code, line):
            continue
        flagged.add((rule.code, line))
        source = lines[line - 1].strip()[:SOURCE_CHARACTERS]
        symbol = holders[line].qualified_name if line in holders else None
        identity = (rule.code, symbol, "".join(source.split()))
        repeats[identity] += 1
        fingerprint = hashlib.sha256(ascii((identity, repeats[identity])).encode()).hexdigest()[:16]
        findings[fingerprint] = Finding(
            relative_path=document.path,
            line=line,
            column=max(place.column, 1),
            severity="info" if place.doubtful else rule.severity,
            code=rule.code,
            message=with_fault(rule.message, place.fault or " or ".join(rule.faults)),
            source=source,
            symbol=symbol,
        )
    return findings
