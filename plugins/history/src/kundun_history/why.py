"""The answer to `kundun why`."""

from kundun.api import KundunError, Location, Project
from kundun_contracts.memories import Memories
from kundun_contracts.routes import Routes
from kundun_history.cochange import co_changes
from kundun_history.operations import WhyParameters
from kundun_history.results import CoChangedFile, Explanation
from kundun_history.stories import Story, story_of

CO_CHANGED_FILES = 5


def explain_history(project: Project, given: WhyParameters) -> Explanation:
    location = _locate(project, given.target)
    if (is_shallow := project.git.run("rev-parse", "--is-shallow-repository")) is None:
        project.note(f"There is no history to read. {project.git.failure()}")
    elif is_shallow == "true":
        project.note("This is a shallow clone, so the oldest commit may not be the real first.")
    story = story_of(project, location, given.limit)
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


def _locate(project: Project, target: str) -> Location:
    try:
        return project.index.locate_one(target)
    except KundunError:
        routes = project.service(Routes)
        if routes and len(handlers := routes.handlers(target)) == 1:
            return handlers[0]
        raise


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
