"""Record a commit as a memory that is anchored to what it touched."""

from collections.abc import Iterator, Sequence

from kundun.api import Host, NoParameters, Project, changes_since, mask_secrets
from kundun_contracts.memories import CommitRecord, Memories
from kundun_guard.check import is_guarded

MOST_FILES = 20
MOST_SYMBOLS_PER_FILE = 5
TITLE_CHARACTERS = 200
BODY_CHARACTERS = 2_000
REBASE_FOLDERS = ("rebase-merge", "rebase-apply")


def capture_commit(host: Host, _: NoParameters) -> None:
    project = host.project()
    git = project.git
    commit = git.run("log", "-1", "--format=%h%x00%P %at%x00%s%x00%b", "HEAD", "--")
    # A merge lists no files: its commits are the news.
    options = ("-r", "-z", "--root", "--relative", "--name-only", "--no-commit-id")
    paths = (git.run("diff-tree", *options, "HEAD", "--") or "").split("\0")[:-1]
    if not (commit and paths and is_guarded(project)) or _is_replaying(project):
        return
    sha, identity, subject, body = commit.split("\0", 3)
    with project.scope(host.caller):
        record = CommitRecord(
            title=mask_secrets(subject)[:TITLE_CHARACTERS] or f"Commit {sha}",
            content=f"Commit {sha}. {mask_secrets(body)[:BODY_CHARACTERS]}".strip(),
            # Amending keeps the parents and the author's time, so it replaces the memory.
            key=f"commit {identity[-60:].strip()}",
            about=list(_targets(project, paths[:MOST_FILES])),
        )
        if memories := project.service(Memories):
            memories.record_commit(record)


def _is_replaying(project: Project) -> bool:
    """Return whether a rebase is under way. Its commits are on record already."""
    folder = project.git.run("rev-parse", "--absolute-git-dir") or ""
    return any((project.root / folder / name).exists() for name in REBASE_FOLDERS)


def _targets(project: Project, paths: Sequence[str]) -> Iterator[str]:
    # Just after a commit, what is staged for its files is what it holds.
    changes = {change.path: change for change in changes_since(project, "HEAD~", staged=True) or ()}
    for path in paths:
        changed = changes[path].symbols if path in changes else []
        kept = [change for change in changed if change.status != "removed"]
        if not 0 < len(kept) <= MOST_SYMBOLS_PER_FILE:
            yield f"modifies:{path}"
            continue
        for symbol, status in kept:
            relation = "introduces" if status == "added" else "modifies"
            yield f"{relation}:{path}::{symbol.qualified_name}"
