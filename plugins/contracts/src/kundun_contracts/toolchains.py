"""How a language pack suggests the commands that test and lint a project. None is ever run."""

import json
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from kundun.api import File, Index, KundunError, Project, decode, limits, read_regular

# The names under which manifests usually keep such commands.
CHECK_SCRIPTS = (
    *("lint", "typecheck", "type-check", "check-types", "analyse", "analyze", "phpstan", "psalm"),
    *("check", "test", "build"),
)
GRADLE_FILES = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")


class Package:
    """A folder of the project, seen through the files that describe it."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project = project
        self.folder = folder

    def has(self, name: str) -> bool:
        """Whether this folder or the root, where a workspace keeps it, has such a file."""
        return any((self._project.root / folder / name).is_file() for folder in (self.folder, ""))

    def text(self, name: str) -> str:
        with suppress(OSError, KundunError):
            path = self._project.path(f"{self.folder}/{name}".lstrip("/"))
            return decode(read_regular(path, limits.CONFIG_BYTES)[0])
        return ""

    def table(self, manifest: str, key: str) -> Mapping[str, Any]:
        """An object at the top of a JSON manifest. A broken manifest has none."""
        with suppress(ValueError, RecursionError, AttributeError):
            if isinstance(table := json.loads(self.text(manifest)).get(key), dict):
                return table
        return {}


class Toolchain(NamedTuple):
    """The commands for a package in one of `languages`. `manifest` is the file that marks one."""

    languages: tuple[str, ...]
    manifest: str | None
    commands: Callable[[Package], Iterable[str]]


def jvm_test_command(index: Index, files: Sequence[File]) -> str:
    """Return a Maven or Gradle command, assuming that a test class is named after its file."""
    classes = [PurePosixPath(file.path).stem for file in files]
    if index.file("pom.xml"):
        return shlex.join(["mvn", "test", f"-Dtest={','.join(classes)}"])
    if not any(map(index.file, GRADLE_FILES)):
        return ""
    program = "./gradlew" if index.file("gradlew") else "gradle"
    return shlex.join([program, "test", *(word for name in classes for word in ("--tests", name))])
