"""The answer to `kundun why`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from kundun.api import KundunError, Location, Project, mask_secrets
from kundun_contracts.memories import Memories
from kundun_contracts.routes import Routes
from kundun_history.cochange import co_changes
from kundun_history.log import MOST_FILES
from kundun_history.results import CoChangedFile, Explanation, PastCommit
from kundun_history.reverts import reverted_among
from kundun_history.tracing import Step, Tracer
from kundun_history.versions import read_log

SHA_CHARACTERS = 10
SUBJECT_CHARACTERS = 200
BODY_CHARACTERS = 400
CO_CHANGED_FILES = 5
TRAILER = re.compile(r"^(?:[\w-]+-by|Change-Id):.*", re.IGNORECASE | re.MULTILINE)


def explain(project: Project, target: str, limit: int) -> Explanation:
    location = _locate(project, target)
    if project.git.run("rev-parse", "--git-dir") is None:
        project.note(f"There is no history to read. {project.git.failure()}")
    elif project.git.run("rev-parse", "--is-shallow-repository") == "true":
        project.note("This is a shallow clone, so the oldest commit may not be the real first.")
    tracer = Tracer(project)
    steps = list(islice(tracer.steps(location), limit + 1))
    if steps[limit:]:
        project.note("There are older commits: raise `limit`.")
    elif tracer.stopped_at:
        project.note(
            f"The search was stopped at {tracer.stopped_at[:10]}. There may be older commits."
        )
    elif not steps and project.git.head():
        project.note("No commit has this code yet.")
    del steps[limit:]
    reverted = reverted_among(project.git, [step.commit for step in steps])
    memories = project.service(Memories)
    return Explanation(
        target=location.target,
        commits=[_shown(step, step.commit.sha in reverted) for step in steps],
        changes_with=_co_changed_files(project, location, steps),
        related_memories=memories.about([location.span], with_commits=False) if memories else (),
    )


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


def _co_changed_files(
    project: Project, location: Location, steps: Sequence[Step]
) -> list[CoChangedFile]:
    """Return the files that were in several of the code's commits, or else in its file's."""
    shas = "\n".join(step.commit.sha for step in steps)
    options = ("--no-renames", "--no-walk", "--stdin")
    commits = (read_log(project.git, *options, input=shas) if steps else None) or ()
    focused = (commit for commit in commits if len(commit.revisions) <= MOST_FILES)
    counts = Counter(revision.path for commit in focused for revision in commit.revisions)
    own = location.file.path
    found = [
        CoChangedFile(path, count)
        for path, count in counts.most_common()
        if count > 1 and path != own and project.index.file(path)
    ]
    if not found and steps:
        found = [
            CoChangedFile(other.path, other.together)
            for other in co_changes(project, [own])
            if other.together >= max(2, other.commits / 2) and project.index.file(other.path)
        ]
    return found[:CO_CHANGED_FILES]
