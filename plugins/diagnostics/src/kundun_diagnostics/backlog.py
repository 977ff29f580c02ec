"""Checking many files in the daemon's background, so that a live page need not wait for that."""

from kundun.api import Project, count_of
from kundun_diagnostics.checker import Checker
from kundun_diagnostics.findings import Scope
from kundun_diagnostics.refresh import refresh, scope_of
from kundun_diagnostics.rulebook import Rulebook

FEW_FILES = 20  # a page checks so many by itself
RUN_SECONDS = 1.0
IDLE_SECONDS = 0.5


class Backlog:
    """Whether a page has asked for findings that are not there yet. Else the job does nothing."""

    def __init__(self, _: Project) -> None:
        self.is_wanted = False
        self.has_failed = False  # a page then checks by itself, and so shows the error


def hand_over(project: Project, scope: Scope) -> int:
    """Leave many unchecked files to the job, if the caller asks again by itself. Count them."""
    backlog = project.state(Backlog)
    if project.role != "daemon" or project.caller.scan_limit is None or backlog.has_failed:
        return 0
    pending = len(scope.unchecked(project.index))
    if pending <= FEW_FILES:
        return 0
    backlog.is_wanted = True
    project.note(f"Diagnostics are partial: {count_of(pending, 'file')} still being checked.")
    return pending


def check_some(project: Project) -> float:
    """Check files for a moment, and return the seconds until the next turn."""
    backlog = project.state(Backlog)
    if backlog.is_wanted:
        try:
            with Checker(project, Rulebook(project)) as checker:
                done = refresh(project, checker, scope_of(checker.rulebook), seconds=RUN_SECONDS)
        except Exception:
            backlog.has_failed = True
            raise
        backlog.is_wanted, backlog.has_failed = done.pending > 0, False
    return 0 if backlog.is_wanted else IDLE_SECONDS
