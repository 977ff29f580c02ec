"""The passages that come with code in a reply."""

from kundun.api import CodeContext, CodeContextResult, Project, count_of, to_json, to_reply
from kundun_contracts.documents import Passage
from kundun_documents.passages import Closeness, passages_about

REPLY_CHARACTERS = 1_500
KEPT_SESSIONS = 100


class ToldRules:
    """The general rules that each model has been given, by its MCP session."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_session: dict[str, set[Passage]] = {}

    def of_caller(self) -> set[Passage]:
        """Return a set to add to. A program, which reads JSON, is told everything each time."""
        caller = self._project.caller
        if not (caller.is_mcp and caller.wants_text and caller.session_id):
            return set()
        if len(self._by_session) > KEPT_SESSIONS:
            self._by_session.clear()
        return self._by_session.setdefault(caller.session_id, set())


def code_context(project: Project, request: CodeContext) -> CodeContextResult:
    """A passage that names the code always comes. One that only governs it comes once."""
    told = project.state(ToldRules).of_caller()
    shown, left_out, room = [], [], REPLY_CHARACTERS
    for closeness, passage in passages_about(project, request.spans, skip=lambda path: False):
        if closeness == Closeness.GOVERNS and passage in told:
            # It is still named, since a session may serve sub-agents and outlast a conversation.
            project.note(f"{passage.relative_path} applies here too.")
            continue
        room -= len(to_json(to_reply(passage)))
        if room < 0:
            left_out.append(passage)
        else:
            shown.append(passage)
    told.update(shown)
    if left_out:
        first = f"{left_out[0].relative_path}:{left_out[0].line}"
        project.note(
            f"Left out: {count_of(len(left_out), 'passage')} of documents, from {first} on."
        )
    return CodeContextResult(extra={"documents": to_reply(shown)} if shown else {})
