"""Keep the tables equal to the latest commits of `git log`."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import apsw

from kundun.api import Git, Index, Project, mask_secrets, read_regular, words_of
from kundun_history.settings import HistorySettings
from kundun_history.versions import Commit, read_log

POLL_SECONDS = 15.0
INDEX_POLL_SECONDS = 1.0
MESSAGE_CHARACTERS = 2_000
# A commit that changes more files is a reformatting or an import, and says nothing about any one.
MOST_FILES = 30
GRAFT_FILE_BYTES = 10_000_000


class State(NamedTuple):
    """`grafts` is a hash of all that gives a commit other parents than those it names."""

    head: str | None
    depth: int | None
    grafts: str | None = None


def current_state(git: Git, depth: int) -> State:
    files = ("--git-path", "shallow", "--git-path", "info/grafts")
    replacements = ("--glob=refs/replace", "--symbolic", "--glob=refs/replace")
    if (output := git.run("rev-parse", "HEAD^{commit}", *files, *replacements)) is None:
        return State(None, depth)
    head, shallow, grafts, *replaced = output.split("\n")
    digest = zlib.crc32(" ".join(replaced).encode())
    for name in (shallow, grafts):
        with suppress(OSError):
            digest = zlib.crc32(read_regular(git.folder / name, GRAFT_FILE_BYTES)[0], digest)
    return State(head, depth, str(digest))


def stored_state(db: apsw.Connection) -> State | None:
    rows = db.execute("SELECT head, depth, grafts FROM history_state").fetchall()
    return next(map(State._make, rows), None)


def follow_head(project: Project) -> float:
    """Read new commits in a server's background, once the first index is complete."""
    with project.indexer.view() as index:
        if not index.is_complete or project.indexer.paused:
            return INDEX_POLL_SECONDS
        update(project, index)
    return POLL_SECONDS


def update_for_command(project: Project, index: Index) -> None:
    """Read new commits for a command, but not for a project's first answer.

    A server's other callers do not wait for git: `follow_head` reads for them.
    """
    caller = project.caller
    if (project.role and caller.transport != "cli") or caller.wait_limit == 0:
        return
    if stored_state(index.db):
        update(project, index)
    else:
        with index.writing() as db:
            db.execute("INSERT OR IGNORE INTO history_state (id) VALUES (1)")


def update(project: Project, index: Index) -> None:
    """Add the commits since the last read. If what came before has changed, read all again."""
    git, old = project.git, stored_state(index.db)
    depth = project.settings(HistorySettings).history.depth
    if (new := current_state(git, depth)) == old:
        return
    head = new.head
    base = old.head if old and old._replace(head=head) == new else None
    if base and not (head and git.run("merge-base", "--is-ancestor", base, head) is not None):
        base = None
    commits = _read(git, f"{base}..{head}" if base else head, depth) if head and depth else []
    with index.writing() as db:
        if stored_state(db) == old:  # or another process has come first
            _store(db, commits, keep=depth - len(commits) if base else 0)
            db.execute("REPLACE INTO history_state VALUES (1, ?, ?, ?)", new)


def _read(git: Git, revisions: str, depth: int) -> list[Commit]:
    """Return commits oldest first. If git fails or takes too long, there are none."""
    # Without renames, git reads only trees.
    return (read_log(git, "--no-renames", f"-{depth}", revisions, "--") or [])[::-1]


def _store(db: apsw.Connection, commits: Sequence[Commit], keep: int) -> None:
    """Append commits, after dropping all but the newest `keep` of those that are stored."""
    newest = db.execute("SELECT coalesce(max(id), 0) FROM history_commits").get
    db.execute(
        """
        DELETE FROM history_words WHERE rowid <= :last;
        DELETE FROM history_changes WHERE commit_id <= :last;
        DELETE FROM history_commits WHERE id <= :last
        """,
        {"last": newest - keep},
    )
    numbered = list(enumerate(commits, newest + 1))
    db.executemany(
        "INSERT INTO history_commits VALUES (?, ?, ?)",
        [(number, commit.sha, len(commit.revisions)) for number, commit in numbered],
    )
    focused = [(n, commit) for n, commit in numbered if 0 < len(commit.revisions) <= MOST_FILES]
    db.executemany(
        "INSERT OR IGNORE INTO history_changes VALUES (?, ?)",
        [(number, file.path) for number, commit in focused for file in commit.revisions],
    )
    db.executemany(
        "INSERT INTO history_words (rowid, message) VALUES (?, ?)",
        [(number, _words(commit.message)) for number, commit in focused],
    )


def _words(message: str) -> str:
    return " ".join(words_of(mask_secrets(message[:MESSAGE_CHARACTERS])))
