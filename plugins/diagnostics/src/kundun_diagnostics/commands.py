"""The commands that would check this project properly. They are suggested, and never run."""

import shlex
from collections.abc import Collection

from kundun.api import Index, Project
from kundun_contracts.toolchains import Package, Toolchain

NESTED_PACKAGES = 3
MANIFEST_DEPTH = 2
OTHERS_ROLES = ("vendored", "generated", "doc")


def suggested_commands(project: Project, languages: Collection[str]) -> list[str]:
    suggested = []
    for members, manifest, commands in project.plugins.collect("kundun_toolchains", Toolchain):
        for folder in [] if set(members).isdisjoint(languages) else _folders(project, manifest):
            prefix = f"cd {shlex.quote('./' + folder)} && " if folder else ""
            suggested += [prefix + command for command in commands(Package(project, folder))]
    return suggested


def _folders(project: Project, manifest: str | None) -> list[str]:
    """Return the root or, where it has no manifest, the first few folders near it that have one."""
    if manifest is None or (project.root / manifest).is_file():
        return [""]
    nested = [
        file.path.rpartition("/")[0]
        for file in project.index.files_ending(manifest)
        if file.path.count("/") <= MANIFEST_DEPTH
        and file.role not in ("test", "example", "vendored")
    ]
    return nested[:NESTED_PACKAGES] or [""]


def languages_present(index: Index, paths: Collection[str] | None = None) -> set[str]:
    """Return the languages of the project's own code, or of that among some paths."""
    if paths is None:
        return index.language_names(skipped_roles=OTHERS_ROLES)
    files = filter(None, map(index.file, paths))
    return {file.language for file in files if file.language and file.role not in OTHERS_ROLES}
