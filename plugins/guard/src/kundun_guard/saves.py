"""Follow saves, and raise an alert for those that a memory warns of."""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from itertools import chain, islice

from kundun.api import FileChange, Project, Violation, changes_since, path_matcher
from kundun_guard.alerts import Alert, raise_alert
from kundun_guard.approaches import failed_code, resemblance
from kundun_guard.parameters import ALLOW_MARK
from kundun_guard.rules import guarding_memories, is_code, judged, violations
from kundun_guard.settings import AlertSettings, GuardSettings
from kundun_guard.verdict import touched_memories

POLL_SECONDS = 0.5
ALERTS_PER_FILE = 10
EVERY_FILE = ""


class SaveMonitor:
    """Raises alerts for saved files.

    It follows stored events, since any process may index a save.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._last_event = project.events.last_id()
        self._saved_at: dict[str, datetime] = {EVERY_FILE: project.now()}

    def poll(self) -> float:
        project = self._project
        settings = project.settings(GuardSettings).alerts
        self._note_saves()
        quiet_since = project.now() - timedelta(seconds=settings.debounce_seconds)
        idle = {path for path, at in self._saved_at.items() if at <= quiet_since}
        if idle and settings.enabled:
            # Within one commit, further saves of the same code are no news.
            head = project.git.head() or ""
            for change in self._changes(idle, settings):
                for alert, source in islice(_alerts(project, change), ALERTS_PER_FILE):
                    raise_alert(project, alert, source or head)
        self._saved_at = {path: at for path, at in self._saved_at.items() if path not in idle}
        return POLL_SECONDS

    def _note_saves(self) -> None:
        for event in self._project.events.after(self._last_event):
            self._last_event = event.id or 0
            if event.type == "index.completed":
                paths = [*event.data["changed"], *event.data["removed"]]
                if len(paths) < event.data["count"]:  # too many to be named
                    paths.append(EVERY_FILE)
                self._saved_at |= dict.fromkeys(paths, self._project.now())

    def _changes(self, idle: Collection[str], settings: AlertSettings) -> list[FileChange]:
        project = self._project
        changes = changes_since(project)
        if changes is None:  # with no commit to compare with, all of a saved file is new
            changes = [FileChange(project, "", False, "added", path, path) for path in idle if path]
        included = path_matcher(settings.include or ["*"])
        excluded = path_matcher(settings.exclude)
        due = [
            change
            for change in changes
            if (change.path if change.path in self._saved_at else EVERY_FILE) in idle
            if included(change.path) and not excluded(change.path)
        ]
        return judged(project, due)


def _alerts(project: Project, change: FileChange) -> Iterator[tuple[Alert, str]]:
    """Yield alerts with the line that caused them, if one did.

    A memory gives only its most severe kind.
    """
    alerted = set()
    for broken in violations(project, [change]):
        alerted.add(broken.memory_id)
        yield _of_violation(broken), broken.source
    for alert in chain(_resemblances(project, change), _warnings(project, change)):
        if alert.memory_id not in alerted:
            alerted.add(alert.memory_id)
            yield alert, ""


def _of_violation(broken: Violation) -> Alert:
    is_rule = broken.kind == "rule"
    return Alert(
        kind="rule" if is_rule else "failed_approach",
        memory_id=broken.memory_id or 0,
        title=broken.title,
        relative_path=broken.relative_path,
        line=broken.line,
        message="Breaks a rule" if is_rule else "Repeats a failed approach",
        provenance=broken.provenance,
    )


def _resemblances(project: Project, change: FileChange) -> Iterator[Alert]:
    lines = dict(change.added_lines)
    for memory in guarding_memories(project) if is_code(project, change) else ():
        line = resemblance(failed_code(memory), change) if memory.outcome == "failed" else None
        if line and ALLOW_MARK not in lines[line]:
            yield Alert(
                kind="failed_approach",
                memory_id=memory.id,
                title=memory.title,
                relative_path=change.path,
                line=line,
                message="Resembles a failed approach",
                provenance=memory.provenance,
            )


def _warnings(project: Project, change: FileChange) -> Iterator[Alert]:
    """Yield the risks and the failures that are on record for the changed code."""
    for memory in touched_memories(project, [change]):
        has_failed = memory.outcome == "failed"
        if memory.is_warning:
            yield Alert(
                kind="failed_approach" if has_failed else "risk",
                memory_id=memory.id,
                title=memory.title,
                relative_path=change.path,
                line=min(dict(change.added_lines), default=1),
                message="Touches code where an approach failed" if has_failed else "Touches a risk",
                provenance=memory.provenance,
            )
