"""The answer to `kundun why`."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import Git, KundunError, Location, Project, mask_secrets
from kundun_contracts.memories import Memories
from kundun_contracts.routes import Routes
from kundun_history.cache import Answers, AuditedGit
from kundun_history.cochange import co_changes
from kundun_history.log import MOST_FILES, current_state
from kundun_history.results import CoChangedFile, Explanation, PastCommit
from kundun_history.reverts import reverted_among
from kundun_history.tracing import Step, Tracer
from kundun_history.versions import read_log

SHA_CHARACTERS = 10
SUBJECT_CHARACTERS = 200
BODY_CHARACTERS = 400
CO_CHANGED_FILES = 5
TRAILER = re.compile(r"^(?:[\w-]+-by|Change-Id):.*", re.IGNORECASE | re.MULTILINE)


class Story(NamedTuple):
    """The part of an answer that git alone decides."""

    commits: list[PastCommit]
    files: dict[str, int]
    has_older: bool
    stopped_at: str | None


def explain(project: Project, target: str, limit: int) -> Explanation:
    location = _locate(project, target)
    if project.git.run("rev-parse", "--git-dir") is None:
        project.note(f"There is no history to read. {project.git.failure()}")
    elif project.git.run("rev-parse", "--is-shallow-repository") == "true":
        project.note("This is a shallow clone, so the oldest commit may not be the real first.")
    story = _story(project, location, limit)
    if story.has_older:
        project.note("There are older commits: raise `limit`.")
    elif story.stopped_at:
        project.note(
            f"The search was stopped at {story.stopped_at[:10]}. There may be older commits."
        )
    elif not story.commits and project.git.head():
        project.note("No commit has this code yet.")
    memories = project.service(Memories)
    return Explanation(
        target=location.target,
        commits=story.commits,
        changes_with=_co_changed_files(project, location, story),
        related_memories=memories.about([location.span], with_commits=False) if memories else (),
    )


def _story(project: Project, location: Location, limit: int) -> Story:
    """Return the code's commits. A whole story is kept for as long as HEAD is the same."""
    git, answers = AuditedGit(project.git.folder), Answers(project)
    tracer = Tracer(project, git)
    place, state = tracer.committed_place(location), current_state(git, limit)
    if known := answers.get("story", place, state):
        return Story(*known)._replace(commits=list(map(PastCommit._make, known[0])))
    steps = tracer.steps(place, limit + 1)
    has_older, steps = len(steps) > limit, steps[:limit]
    reverted = reverted_among(git, [step.commit for step in steps])
    commits = [_shown(step, step.commit.sha in reverted) for step in steps]
    story = Story(commits, _files_in(git, steps), has_older, tracer.stopped_at)
    if tracer.has_read_all and not git.has_failed and git.head() == state.head:
        answers.put("story", place, state, answer=story)
    return story


def _locate(project: Project, target: str) -> Location:
    try:
        return project.index.locate_one(target)
    except KundunError:
        routes = project.service(Routes)
        if routes and len(handlers := routes.handlers(target)) == 1:
            return handlers[0]
        raise


def _shown(step: Step, is_reverted: bool) -> PastCommit:
    subject, _, rest = mask_secrets(step.commit.message[: 10 * BODY_CHARACTERS]).partition("\n")
    body = " ".join(TRAILER.sub("", rest).split())
    return PastCommit(
        sha=step.commit.sha[:SHA_CHARACTERS],
        subject=subject[:SUBJECT_CHARACTERS],
        date=step.commit.date[:10],
        reverted=is_reverted,
        change=step.kind,
        was=step.was.target if step.was else None,
        body=body[:BODY_CHARACTERS] + ("…" if len(body) > BODY_CHARACTERS else ""),
    )


def _files_in(git: Git, steps: Sequence[Step]) -> dict[str, int]:
    """Return the files that were in several of these commits, the commonest first."""
    shas = "\n".join(step.commit.sha for step in steps)
    options = ("--no-renames", "--no-walk", "--stdin")
    commits = (read_log(git, *options, input=shas) if steps else None) or ()
    focused = (commit for commit in commits if len(commit.revisions) <= MOST_FILES)
    counts = Counter(revision.path for commit in focused for revision in commit.revisions)
    return {path: count for path, count in counts.most_common() if count > 1}


def _co_changed_files(project: Project, location: Location, story: Story) -> list[CoChangedFile]:
    """Return the files that were in several of the code's commits, or else in its file's."""
    own = location.file.path
    found = [
        CoChangedFile(path, count)
        for path, count in story.files.items()
        if path != own and project.index.file(path)
    ]
    if not found and story.commits:
        found = [
            CoChangedFile(other.path, other.together)
            for other in co_changes(project, [own])
            if other.together >= max(2, other.commits / 2) and project.index.file(other.path)
        ]
    return found[:CO_CHANGED_FILES]
