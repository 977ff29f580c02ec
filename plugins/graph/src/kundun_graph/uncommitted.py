"""The change that `impact` looks at."""

from kundun.api import FileChange, KundunError, Project, changes_to_review

MAX_FILES = 300


def changes_in_question(project: Project, base: str | None) -> list[FileChange]:
    try:
        changes = changes_to_review(project, base)
    except KundunError as error:
        if error.code != "no_repository":
            raise
        cause = "This project is in no git repository, so it has no change to look at."
        raise KundunError(cause, "Name a target instead.", code=error.code) from None
    if not changes:
        since = f"this branch left {base}" if base else "the last commit"
        project.note(f"Nothing has changed since {since}. Name a target instead.")
    if len(changes) > MAX_FILES:
        project.note(f"Of {len(changes):,} changed files, {MAX_FILES} were looked at.")
    return sorted(changes, key=lambda change: change.status == "added")[:MAX_FILES]
