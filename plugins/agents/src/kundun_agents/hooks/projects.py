"""Which project, which of its worktrees and which of its files an event is about."""

from contextlib import suppress
from pathlib import Path

from kundun.api import Host, KundunError, NoProject, Project, native_path
from kundun_agents.hooks.events import HookEvent
from kundun_agents.hooks.tool_input import Edit, edits_in

MAX_FILES = 20


def project_of(host: Host, event: HookEvent) -> Project:
    """Of a workspace's projects, return the one with the edited file, else the first in use."""
    projects = []
    for folder in event.folders:
        with suppress(NoProject):
            projects.append(_in_use_around(host, host.project(start=Path(folder))))
    projects = projects or [host.project()]
    path = next((edit.path for edit in edits_in(event.tool_input)), "")
    place = Path(*map(native_path, [*event.folders[:1], path]))
    projects = [_in_worktree_of(host, project, place) for project in projects]
    for project in projects if path and projects[1:] else ():
        with suppress(KundunError):
            project.relative(path)
            return project
    return max(projects, key=lambda project: project.is_in_use)


def edits_by_path(project: Project, event: HookEvent) -> dict[str, list[Edit]]:
    """Return the edits within the project. A relative path starts at the client's folder."""
    by_path: dict[str, list[Edit]] = {}
    folder = event.folders[0] if event.folders else project.root
    for edit in edits_in(event.tool_input):
        with suppress(KundunError, ValueError):  # outside the project
            path = project.relative(str(Path(folder, edit.path)))
            if path in by_path or len(by_path) < MAX_FILES:
                by_path.setdefault(path, []).append(edit)
    return by_path


def _in_use_around(host: Host, project: Project) -> Project:
    """Return the project that indexes an inner repository which has no Kundun of its own."""
    outer = project
    with suppress(KundunError):  # past the outermost project, or at one whose config is broken
        while not outer.is_in_use:
            inner, outer = outer, host.project(start=outer.root.parent)
            if outer.root not in inner.root.parents:  # the user has named the root
                return project
        folder = project.root.relative_to(outer.root).as_posix()
        if outer is not project and outer.indexer.would_read(f"{folder}/README", ""):
            return outer
    return project


def _in_worktree_of(host: Host, project: Project, place: Path) -> Project:
    """Return the project as checked out around a place, since agents move between worktrees."""
    own = next(iter(_checkouts(project.root)), None)
    for checkout in _checkouts(place) if own and place.is_absolute() else ():
        if own is None or checkout == own:
            break
        with suppress(NoProject):
            other = host.project(checkout / project.root.relative_to(own))
            if other.stores.main_root == project.stores.main_root:
                return other
    return project


def _checkouts(place: Path) -> list[Path]:
    """Return the top folders of the git checkouts that hold a place, the innermost first."""
    with suppress(OSError, ValueError):
        real = place.resolve()
        return [folder for folder in (real, *real.parents) if (folder / ".git").exists()]
    return []
