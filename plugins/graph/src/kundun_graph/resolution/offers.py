"""Ask only the plugins that have something for a project, since asking one imports its parser."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Generic, TypeVar

from kundun.api import Project
from kundun_graph.resolution.files import Files
from kundun_graph.resolution.stored import code_version, stored

T = TypeVar("T")


class Offers(Generic[T]):
    """A hook's declarations. `serves` returns the families or languages that one is for."""

    def __init__(
        self,
        project: Project,
        files: Files,
        hook: str,
        kind: type[T],
        serves: Callable[[T], Iterable[str]],
    ) -> None:
        self._plugins = project.plugins
        self._files = files
        self._hook = hook
        self._kind = kind
        self._serves = serves
        self.version = ascii((project.state(code_version), self._plugins.names))

    @cached_property
    def served(self) -> tuple[tuple[str, str], ...]:
        """Return each plugin with each thing that it serves. The first process has to ask all."""

        def ask() -> Iterator[tuple[str, str]]:
            for plugin, declared in self._plugins.each(self._hook, self._kind):
                yield from ((plugin, name) for name in self._serves(declared))

        def none_failed() -> bool:
            return not self._plugins.failures

        cache = self._files.index.disk_cache("graph/offers", self.version)
        return stored(cache, self._hook, lambda: dict.fromkeys(ask()), keep_if=none_failed)

    def serving(self, wanted: Collection[str | None]) -> Iterator[tuple[str, T]]:
        """Yield all the declarations of the plugins that serve something wanted."""
        if plugins := {plugin for plugin, name in self.served if name in wanted}:
            yield from self._plugins.each(self._hook, self._kind, only=plugins)
