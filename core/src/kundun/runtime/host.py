"""A Kundun process: its plugins, and the projects that it has open."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import Struct

from kundun.declarations.operations import Operation
from kundun.project.project import Project
from kundun.runtime.contributions import contributions
from kundun.runtime.dispatch import dispatch
from kundun.system.console import Console
from kundun.system.paths import CONFIG_FILE, NoProject, find_root, user_folder
from kundun.system.plugins import Plugins
from kundun.values.caller import Caller
from kundun.values.contributions import Contribution, Request, Result
from kundun.values.errors import KundunError, NotFound, did_you_mean
from kundun.values.replies import Outcome

USER_PROJECT = "user"
P = TypeVar("P")
R = TypeVar("R")
Q = TypeVar("Q", bound=Result)


class Command(Struct, Generic[P, R], frozen=True, kw_only=True, eq=False):
    """A program for the command line alone: a server, or anything that may have no project.

    A command that returns None has printed for itself. One that is `extensible` gives way to
    longer ones, as `install` does to `install git`. One that is `forwardable`, as an `Operation`
    may be, reads and prints only through `Host.console`. One that `works_when_disabled` is run
    although its plugin is switched off, since a refusal would fail the program that started it.
    """

    command: str
    summary: str
    details: str = ""
    parameters: type[P]
    run: Callable[[Host, P], R]
    render: Callable[[R], str] | None = None
    exit_code: Callable[[R], int] | None = None
    ignores_unknown_options: bool = False
    extensible: bool = False
    forwardable: bool = False
    works_when_disabled: bool = False


class Host:
    """What a `Command` is given.

    named_root: the value of `--project-root`.
    wants_json: whether `--json` was given, for a command that prints for itself.
    caller:     the user at the terminal, for `Project.scope` and `Project.dispatch`.
    console:    that user's standard streams.
    served_roots: the folders that `kundun mcp --projects` serves.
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
        self.served_roots: list[Path] = []
        self.caller = Caller(transport="cli")
        self.console = Console()
        self.while_serving: Callable[[Project], AbstractContextManager[object]] = nullcontext
        self._projects: dict[Path, Project] = {}

    def project(self, root: str | Path | None = None, *, start: Path | None = None) -> Project:
        """Return the project at `root`, else the user's choice, else the one that holds `start`.

        Raises NoProject. Nothing is read or written until the project is used.
        """
        found = find_root(root or self.named_root, start)
        if project := self._projects.get(found):
            return project
        return self._projects.setdefault(found, Project(self, found))  # another thread may be first

    def user_project(self) -> Project | None:
        """Return the project without code that keeps the user's own knowledge, if there is any."""
        root = user_folder().resolve() / USER_PROJECT
        return self.project(root) if root.is_dir() else None

    @property
    def enabled_plugins(self) -> Plugins:
        """The plugins that the user's project has switched on. Outside a project, all."""
        try:
            return self.project().plugins
        except NoProject:
            return self.plugins

    # Declarations

    def declarations(self, first: str = "") -> Iterator[Operation[Any, Any] | Command[Any, Any]]:
        """Yield operations and commands, importing each plugin's only when it is reached.

        Those plugins go ahead that have a command which starts with the word `first`.
        """
        commands = self.plugins.constants("COMMANDS")
        likely = [plugin for plugin, first_words in commands.items() if first in first_words]
        for _, declared in self.plugins.each("kundun_operations", object, likely):
            if isinstance(declared, Operation | Command):
                yield declared

    def operations(self, plugins: Plugins | None = None) -> list[Operation[Any, Any]]:
        """Return every operation. Of two with one name the first counts, and the other fails."""
        found: dict[str, Operation[Any, Any]] = {}
        for plugin, operation in (plugins or self.plugins).each("kundun_operations", Operation):
            if found.setdefault(operation.name, operation) is not operation:
                self.plugins.fail(plugin, operation.name, "Another operation has this name.")
        return list(found.values())

    def find_operation(
        self, name: str, plugins: Plugins | None = None
    ) -> Operation[Any, Any] | None:
        loaded = self.plugins.asked("kundun_operations")
        declared = (plugins or self.plugins).each("kundun_operations", Operation, first=loaded)
        return next((operation for _, operation in declared if operation.name == name), None)

    def operation(
        self, name: str, *, local: bool = True, plugins: Plugins | None = None
    ) -> Operation[Any, Any]:
        operation = self.find_operation(name, plugins)
        if operation and (local or not operation.local):
            return operation
        self.require_enabled(self.find_operation(name), plugins or self.plugins)
        known = [other.name for other in self.operations(plugins) if local or not other.local]
        raise NotFound(
            f"There is no operation `{name[:80]}`.",
            did_you_mean(name, known) or "`kundun plugins` lists what is installed.",
            code="unknown_operation",
        )

    def admit(self, declared: Operation[Any, Any] | Command[Any, Any]) -> None:
        """Called before a command runs. The host of a forwarded command may decline it."""

    def require_enabled(self, declaration: object, plugins: Plugins) -> None:
        """Raise if an operation or a command belongs to a plugin that is switched off."""
        for plugin in plugins.disabled:
            owned = self.plugins.each("kundun_operations", object, only=[plugin])
            if any(declared is declaration for _, declared in owned):
                raise KundunError(
                    f"This needs the {plugin} plugin, which is switched off.",
                    f"Remove it from `disabledPlugins` in {CONFIG_FILE}.",
                    code="plugin_disabled",
                )

    # What a project asks for

    def dispatch(
        self, project: Project, name: str, arguments: Mapping[str, object], caller: Caller
    ) -> Outcome:
        operation = self.operation(name, local=caller.is_local, plugins=project.plugins)
        return dispatch(project, operation, arguments, caller)

    def offers(self, project: Project, name: str) -> bool:
        return self.find_operation(name, project.plugins) is not None

    def contributions(self, project: Project, request: Request[Q]) -> list[Contribution[Q]]:
        return contributions(project, request)

    @contextmanager
    def serving(self, project: Project, role: str) -> Iterator[None]:
        from kundun.runtime.serving import serving

        with serving(project, role, self._take_due_snapshots), self.while_serving(project):
            yield

    def _take_due_snapshots(self) -> None:
        for project in list(self._projects.values()):
            project.stores.snapshots.take_due()

    def close(self) -> None:
        while self._projects:
            _, project = self._projects.popitem()
            project.close()
