"""The commands that would check this project properly. They are suggested, and never run."""

import json
import shlex
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from kundun.api import KundunError, Project, decode, limits, read_regular
from kundun_diagnostics.findings import BELOW

NESTED_PACKAGES = 3
MANIFEST_DEPTH = 2
SCRIPTS = (
    *("lint", "typecheck", "type-check", "check-types", "analyse", "analyze", "phpstan", "psalm"),
    *("check", "test", "build"),
)
NPM_PLACEHOLDER = "no test specified"
LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
# A word in the name of the package that brings each command.
PHP_TOOLS = {
    "stan": "vendor/bin/phpstan analyse",
    "psalm": "vendor/bin/psalm",
    "php-cs-fixer": "vendor/bin/php-cs-fixer fix --dry-run",
}
PYTHON_TOOLS = {"ruff": "ruff check .", "mypy": "mypy .", "pytest": "pytest"}


class Package:
    """A folder of the project, seen through the files that describe it."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project = project
        self.folder = folder

    def has(self, name: str) -> bool:
        """Whether this folder or the root, where a workspace keeps it, has such a file."""
        return any((self._project.root / one / name).is_file() for one in (self.folder, ""))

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


def _php(package: Package) -> Iterator[str]:
    required = [*package.table("composer.json", "require-dev")]
    used = [
        command
        for word, command in PHP_TOOLS.items()
        if any(name.endswith(word) for name in required)
    ]
    yield from used or PHP_TOOLS.values()
    scripts = package.table("composer.json", "scripts")
    yield from (f"composer {name}" for name in SCRIPTS if name in scripts)


def _node(package: Package) -> Iterator[str]:
    runner = next((tool for lock, tool in LOCK_FILES.items() if package.has(lock)), "npm")
    scripts = package.table("package.json", "scripts")
    for name in SCRIPTS:
        if name in scripts and NPM_PLACEHOLDER not in str(scripts[name]):
            yield f"{runner} run {name}"


def _go(_: Package) -> Iterator[str]:
    yield from ("go test ./...", "go test -race ./...", "go vet ./...", "golangci-lint run")


def _dotnet(_: Package) -> Iterator[str]:
    yield from ("dotnet build", "dotnet test", "dotnet format --verify-no-changes")


def _native(package: Package) -> Iterator[str]:
    yield from ("clang-tidy", "cppcheck")
    sanitizers = "-fsanitize=address,undefined"
    if package.has("CMakeLists.txt"):
        yield f"cmake -B build-asan -DCMAKE_C_FLAGS={sanitizers} -DCMAKE_CXX_FLAGS={sanitizers}"
    elif package.has("meson.build"):
        yield "meson setup build-asan -Db_sanitize=address,undefined"
    elif package.has("Makefile"):
        yield f"make CFLAGS={sanitizers} CXXFLAGS={sanitizers} LDFLAGS={sanitizers}"


def _python(package: Package) -> Iterator[str]:
    settings = package.text("pyproject.toml")
    yield from (command for word, command in PYTHON_TOOLS.items() if word in settings)


# The languages, the file that marks a package of theirs, and that package's commands.
ECOSYSTEMS: tuple[tuple[set[str], str | None, Callable[[Package], Iterator[str]]], ...] = (
    ({"php"}, "composer.json", _php),
    ({"go"}, "go.mod", _go),
    ({"typescript", "javascript", "vue", "svelte"}, "package.json", _node),
    ({"csharp"}, None, _dotnet),
    ({"c", "cpp"}, None, _native),
    ({"python"}, "pyproject.toml", _python),
)


def suggested_commands(project: Project, languages: Collection[str]) -> list[str]:
    suggested = []
    for members, manifest, commands in ECOSYSTEMS:
        for folder in [] if members.isdisjoint(languages) else _folders(project, manifest):
            prefix = f"cd {shlex.quote('./' + folder)} && " if folder else ""
            suggested += [prefix + command for command in commands(Package(project, folder))]
    return suggested


def _folders(project: Project, manifest: str | None) -> list[str]:
    """The root or, where it has no manifest, the first few folders near it that have one."""
    if manifest is None or (project.root / manifest).is_file():
        return [""]
    nested = [
        file.path.rpartition("/")[0]
        for file in project.index.files_ending(manifest)
        if file.path.count("/") <= MANIFEST_DEPTH
        and file.role not in ("test", "example", "vendored")
    ]
    return nested[:NESTED_PACKAGES] or [""]


def languages_present(project: Project, path: str | None = None) -> set[str]:
    rows = project.index.db.execute(
        f"""
        SELECT DISTINCT language FROM files
         WHERE role NOT IN ('vendored', 'generated', 'doc') AND language NOT NULL
           AND (:path ISNULL OR {BELOW})
        """,
        {"path": path},
    )
    return {language for (language,) in rows}
