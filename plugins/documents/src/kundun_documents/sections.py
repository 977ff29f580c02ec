"""What documents add to other plugins' answers."""

from collections.abc import Callable, Sequence
from typing import Any

from kundun.api import (
    Check,
    CheckResult,
    CodeContext,
    CodeContextResult,
    Project,
    Section,
    Span,
    count_of,
    to_json,
    to_reply,
)
from kundun_contracts.documents import Documents, GoneNames, Passage
from kundun_contracts.sources import NoteText

REPLY_CHARACTERS = 1_500


class DocumentService(Documents):
    def __init__(self, project: Project) -> None:
        self._project = project

    def about(
        self, spans: Sequence[Span], skip: Callable[[str], bool] = lambda path: False
    ) -> list[Passage]:
        from kundun_documents.passages import passages_about

        return passages_about(self._project, spans, skip)

    def gone_names(self, notes: Sequence[NoteText], seconds: float) -> GoneNames:
        from kundun_documents.drift import gone_names

        return gone_names(self._project, notes, seconds)


def code_context(project: Project, request: CodeContext) -> CodeContextResult:
    passages = DocumentService(project).about(request.spans)
    shown, room = [], REPLY_CHARACTERS
    for passage in map(to_reply, passages):
        if (room := room - len(to_json(passage))) < 0:
            break
        shown.append(passage)
    if left_out := passages[len(shown) :]:
        first = f"{left_out[0].relative_path}:{left_out[0].line}"
        project.note(
            f"Left out: {count_of(len(left_out), 'passage')} of documents, from {first} on."
        )
    return CodeContextResult(extra={"documents": shown} if shown else {})


def check(project: Project, request: Check) -> CheckResult:
    if request.violations_only:
        return CheckResult()
    from kundun_documents.drift import drift_caused_by

    return CheckResult(drift=drift_caused_by(project, request.changes))


SECTIONS: list[Section[Any]] = [Section(CodeContext, code_context), Section(Check, check)]
