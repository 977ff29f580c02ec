"""The change that `impact` looks at."""

from kundun.api import FileChange, KundunError, Project, changes_since

MAX_FILES = 300


def uncommitted_changes(project: Project) -> list[FileChange]:
    changes = changes_since(project)
    if changes is None:
        raise KundunError(
            "This project is in no git repository, so it has no uncommitted change.",
            "Name a target instead.",
            code="no_repository",
        )
    if len(changes) > MAX_FILES:
        project.note(f"Of {len(changes):,} changed files, {MAX_FILES} were looked at.")
    return sorted(changes, key=lambda change: change.status == "added")[:MAX_FILES]
