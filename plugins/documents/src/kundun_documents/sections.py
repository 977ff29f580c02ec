"""What documents add to other plugins' answers."""

from collections.abc import Callable, Sequence
from typing import Any

from kundun.api import (
    Check,
    CheckResult,
    CodeContext,
    Project,
    Section,
    Span,
    lazy,
)
from kundun_contracts.documents import Documents, GoneNames, Passage
from kundun_contracts.sources import NoteText


class DocumentService(Documents):
    def __init__(self, project: Project) -> None:
        self._project = project

    def about(self, spans: Sequence[Span], skip: Callable[[str], bool]) -> list[Passage]:
        from kundun_documents.passages import passages_about

        return [match.passage for match in passages_about(self._project, spans, skip)]

    def gone_names(self, notes: Sequence[NoteText], seconds: float) -> GoneNames:
        from kundun_documents.drift import gone_names

        return gone_names(self._project, notes, seconds)


def check(project: Project, request: Check) -> CheckResult:
    if request.violations_only:
        return CheckResult()
    from kundun_documents.drift import drift_caused_by

    return CheckResult(drift=drift_caused_by(project, request.changes))


SECTIONS: list[Section[Any]] = [
    Section(CodeContext, lazy("kundun_documents.replies:code_context")),
    Section(Check, check),
]
