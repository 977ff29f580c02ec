"""Where the team folder is: in the project, or in a separate repository."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kundun.api import KundunError, Project
from kundun_sync.folder import NAME, TeamFolder
from kundun_sync.remote import Remote, address_of, scratch_repository
from kundun_sync.settings import SyncSettings

REPOSITORY_KEY = "sync.repository"


class Place(NamedTuple):
    """A team folder. `publish` makes what was written to it reach the team."""

    name: str
    folder: TeamFolder
    publish: Callable[[], None] = lambda: None


@contextmanager
def open_place(project: Project) -> Iterator[Place]:
    settings = project.settings(SyncSettings).sync
    if not settings.repository:
        folder = TeamFolder(project.root)
        if folder.is_sparse():  # a push would write over revisions that it cannot see
            raise KundunError(
                f"This sparse checkout leaves out {NAME}/, so nothing was compared.",
                f"Run `git sparse-checkout add {NAME}`.",
                code="sparse_checkout",
            )
        yield Place(NAME, folder)
        return
    project.consent.require(REPOSITORY_KEY, settings.repository, "send team memories there")
    remote = Remote(address_of(settings.repository, project.root), settings.branch)
    with scratch_repository() as clone:
        remote.check_out(clone)
        yield Place(
            name=f"{settings.repository} ({settings.branch})",
            folder=TeamFolder(clone),
            publish=lambda: remote.push(clone, _identity(project)),
        )


def _identity(project: Project) -> dict[str, str]:
    """Return the user's git identity, which may be set for the project's repository alone."""
    values = {key: project.git.run("config", key) for key in ("user.name", "user.email")}
    return {key: value for key, value in values.items() if value}
