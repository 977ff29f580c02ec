"""What the hooks told agents and which edits they stopped: the record, and `kundun hooks`."""

from typing import NamedTuple

import attrs

from kundun.api import Operation, Project, limit_param, next_page, offset_param, param

KEPT_ANSWERS = 5_000


class HookAnswer(NamedTuple):
    """`text` was added to the conversation or, if `refused`, given as the reason to refuse."""

    at: str
    conversation: str
    client: str
    event: str
    refused: bool
    text: str
    files: list[str]


class HookAnswers(NamedTuple):
    total: int
    refusals: int
    answers: list[HookAnswer]
    next_offset: int | None = None


@attrs.frozen(kw_only=True)
class Filters:
    conversation: str | None = param(None, help="Only this conversation.", max_length=200)
    refused: bool = param(False, help="Only the edits and the stops that were refused.")
    since: str = param("", help="Only from this timestamp on.", max_length=40)
    until: str | None = param(None, help="Only up to this timestamp.", max_length=40)
    limit: int = limit_param(20)
    offset: int = offset_param()


def record(project: Project, answer: HookAnswer) -> None:
    project.activity.record(
        f"""
        INSERT INTO hook_answers (at, conversation, client, event, refused, text, files)
        VALUES (:at, :conversation, :client, :event, :refused, :text, :files);
        DELETE FROM hook_answers WHERE id <= (SELECT max(id) FROM hook_answers) - {KEPT_ANSWERS}
        """,
        answer._asdict() | {"files": "\n".join(answer.files)},
    )


def list_hook_answers(project: Project, given: Filters) -> HookAnswers:
    db, values = project.activity.db, attrs.asdict(given)
    matching = """
        FROM hook_answers
       WHERE conversation = coalesce(:conversation, conversation) AND refused >= :refused
         AND at BETWEEN :since AND coalesce(:until, at)
    """
    total, refusals = db.execute(f"SELECT count(*), total(refused) {matching}", values).get
    rows = db.execute(
        f"""
        SELECT at, conversation, client, event, refused, text, files {matching}
         ORDER BY id DESC LIMIT :limit OFFSET :offset
        """,
        values,
    )
    stored = map(HookAnswer._make, rows)
    answers = [
        answer._replace(refused=bool(answer.refused), files=str(answer.files).splitlines())
        for answer in stored
    ]
    end = given.offset + len(answers)
    return HookAnswers(total, int(refusals), answers, end if end < total else None)


def render(result: HookAnswers) -> str:
    entries = [
        " ".join([answer.at, answer.client, answer.event, *answer.files])
        + (" REFUSED\n    " if answer.refused else "\n    ")
        + answer.text.replace("\n", "\n    ")
        for answer in result.answers
    ]
    if more := next_page(result.total, result.next_offset):
        entries.append(more)
    return "\n".join(entries) or "No hook has said anything yet."


LIST_HOOK_ANSWERS = Operation(
    name="list_hook_answers",
    summary="List what the hooks told agents, and which edits they stopped, newest first.",
    parameters=Filters,
    run=list_hook_answers,
    render=render,
    command="hooks",
    paged="answers",
)
