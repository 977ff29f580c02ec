"""A Kundun process: its plugins, and the projects that it has open."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kundun.declarations.operations import Command, Operation
from kundun.project.calls import Caller
from kundun.project.project import Project
from kundun.system.paths import find_root
from kundun.system.plugins import Plugins
from kundun.values.errors import NotFound, did_you_mean


class Host:
    """What a `Command` is given.

    named_root: the value of `--project-root`.
    wants_json: whether `--json` was given, for a command that prints for itself.
    caller:     the user at the terminal, for `Project.scope` and `Project.dispatch`.
    """

    def __init__(
        self,
        plugins: Plugins | None = None,
        *,
        named_root: str | Path | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.plugins = plugins or Plugins()
        self.named_root = named_root
        self.clock = clock
        self.wants_json = False
        self.caller = Caller(transport="cli")
        self._projects: dict[Path, Project] = {}
        self._operations: dict[str, Operation[Any, Any]] = {}

    def project(self, root: str | Path | None = None, *, start: Path | None = None) -> Project:
        """The project at `root`, else the user's choice, else the one that holds `start`.

        Raises NoProject. Nothing is read or written until the project is used.
        """
        found = find_root(root or self.named_root, start)
        return self._projects.get(found) or self._projects.setdefault(found, Project(self, found))

    def declarations(self, first: str = "") -> Iterator[Operation[Any, Any] | Command[Any, Any]]:
        """Operations and commands, importing each plugin's only when it is reached."""
        for _, declared in self.plugins.each("kundun_operations", object, first):
            if isinstance(declared, Operation):
                self._operations.setdefault(declared.name, declared)
            if isinstance(declared, Operation | Command):
                yield declared

    def operations(self) -> list[Operation[Any, Any]]:
        """Every operation. Of two with one name the first counts, and the other is reported."""
        found: dict[str, Operation[Any, Any]] = {}
        for plugin, operation in self.plugins.each("kundun_operations", Operation):
            if found.setdefault(operation.name, operation) is not operation:
                self.plugins.fail(plugin, operation.name, "Another operation has this name.")
        return list(found.values())

    def find_operation(self, name: str) -> Operation[Any, Any] | None:
        unseen = self.declarations(first=name)
        while name not in self._operations and next(unseen, None):
            pass
        return self._operations.get(name)

    def operation(self, name: str, *, local: bool = True) -> Operation[Any, Any]:
        operation = self.find_operation(name)
        if operation and (local or not operation.local):
            return operation
        known = [other.name for other in self.operations() if local or not other.local]
        raise NotFound(
            f"There is no operation `{name[:80]}`.",
            did_you_mean(name, known) or "`kundun plugins` lists what is installed.",
            code="unknown_operation",
        )

    def close(self) -> None:
        while self._projects:
            self._projects.popitem()[1].close()
