"""The commits that made some code what it is, kept for as long as no later one touches it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import Git, Location, Project, mask_secrets
from kundun_history.cache import Answers, AuditedGit
from kundun_history.log import MOST_FILES, State, current_state
from kundun_history.results import PastCommit
from kundun_history.reverts import is_revert, reverted_among
from kundun_history.tracing import Place, Step, Tracer
from kundun_history.versions import read_log

SHA_CHARACTERS = 10
SUBJECT_CHARACTERS = 200
BODY_CHARACTERS = 400
MOST_NEW_COMMITS = 200
TRAILER = re.compile(r"^(?:[\w-]+-by|Change-Id):.*", re.IGNORECASE | re.MULTILINE)


class Story(NamedTuple):
    """The part of an answer that git alone decides."""

    commits: list[PastCommit]
    files: dict[str, int]
    has_older: bool
    stopped_at: str | None


def story_of(project: Project, location: Location, limit: int) -> Story:
    git, answers = AuditedGit(project.git.folder), Answers(project)
    state, own = current_state(git, limit), Place(location.file.path, location.span.symbol)
    # Most code is still where HEAD has it, and then its place there need not be found.
    if (known := _known(answers, git, own, state)) and known.commits:
        return known
    tracer = Tracer(project, git)
    if (place := tracer.committed_place(location)) is None:
        return Story([], {}, False, None)
    if place != own:
        known = _known(answers, git, place, state)
    if known:
        return known
    steps = tracer.steps(place, limit + 1)
    has_older = len(steps) > limit
    del steps[limit:]
    reverted = reverted_among(git, [step.commit for step in steps])
    commits = [_shown(step, step.commit.sha in reverted) for step in steps]
    story = Story(commits, _files_in(git, steps), has_older, tracer.stopped_at)
    if tracer.is_final and not git.has_failed and git.head() == state.head:
        paths = sorted({visited.path for visited in tracer.places})
        answers.put("story", place, state._replace(head=None), answer=(state.head, paths, story))
    return story


def _known(answers: Answers, git: Git, place: Place, state: State) -> Story | None:
    question = "story", place, state._replace(head=None)
    if not (state.head and (answer := answers.get(*question))):
        return None
    head, paths, story = answer
    if head != state.head:
        if not _leaves_alone(git, head, state.head, paths):
            return None
        answers.put(*question, answer=(state.head, paths, story))
    commits, *rest = story
    return Story(list(map(PastCommit._make, commits)), *rest)


def _leaves_alone(git: Git, old: str, new: str, paths: Sequence[str]) -> bool:
    """Return whether HEAD has only gained commits, of which none changes some files or reverts."""
    if git.run("merge-base", "--is-ancestor", old, new) is None:
        return False
    gained = read_log(git, "--no-renames", f"-{MOST_NEW_COMMITS}", f"{old}..{new}", "--")
    if gained is None or len(gained) == MOST_NEW_COMMITS or any(map(is_revert, gained)):
        return False
    changed = {revision.path for commit in gained for revision in commit.revisions}
    # A merge may change a file by itself, and the log leaves merges out.
    return (
        changed.isdisjoint(paths) and git.run("diff", "--name-only", old, new, "--", *paths) == ""
    )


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
