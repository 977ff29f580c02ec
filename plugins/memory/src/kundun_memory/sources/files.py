"""Finding the sources, and the files that each has."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from kundun.api import InvalidArgument, Project, did_you_mean
from kundun_contracts.sources import KnowledgeSource
from kundun_memory.anchors.excluded import own_exclusions


def sources_of(project: Project) -> Iterable[tuple[str, KnowledgeSource]]:
    """Return each source with the name of its plugin."""
    return project.plugins.each("kundun_knowledge_sources", KnowledgeSource)


def source_named(project: Project, name: str) -> KnowledgeSource:
    sources = {source.name: source for _, source in sources_of(project)}
    if source := sources.get(name.strip().lower()):
        return source
    raise InvalidArgument(
        f"There is no source `{name}`. {did_you_mean(name, sources)}".strip(),
        f"Name one of: {', '.join(sources)}.",
    )


class Paths:
    """Spells files for people: from the root, which is alike in each worktree, or from `~`."""

    def __init__(self, project: Project) -> None:
        folders = {Path.home(): "~/", project.stores.main_root: "", project.root: ""}
        self._prefixes = [(f"{folder.as_posix()}/", folders[folder]) for folder in folders][::-1]
        self._is_excluded = own_exclusions(project)

    def shown(self, file: Path) -> str:
        path = file.as_posix()
        for prefix, replacement in self._prefixes:
            if f"{path}/".startswith(prefix):
                return replacement + path[len(prefix) :]
        return path

    def is_excluded(self, file: Path) -> bool:
        """Whether Kundun is told to leave it alone. Many have git ignore their notes."""
        path = self.shown(file)
        return not (path.startswith("~/") or os.path.isabs(path)) and self._is_excluded(path)


def files_at(source: KnowledgeSource, place: Path) -> list[Path]:
    """Return the file, or a folder's files at any depth. No link to a folder is followed."""
    if not place.is_dir():
        return [place] if os.path.lexists(place) else []
    return sorted(
        Path(folder, name)
        for folder, _, names in os.walk(place)
        for name in names
        if fnmatchcase(name.lower(), source.files.lower()) and not name.startswith(".")
    )


def usual_files(project: Project, source: KnowledgeSource) -> list[Path]:
    paths = Paths(project)
    files = (file for place in source.places(project) for file in files_at(source, place))
    return [file for file in files if not paths.is_excluded(file)]
