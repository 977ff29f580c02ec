"""Find plugins and call their hooks. No other module talks to pluggy."""

import copy
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from types import ModuleType
from typing import Any, Self, TypeVar

import pluggy
from msgspec import Struct

from kundun.system.entry_points import EntryPoint, entry_points
from kundun.values.errors import KundunError, describe, did_you_mean

T = TypeVar("T")
CORE = "core"
NOT_DECLARATIONS = {"kundun_event", "kundun_service", "kundun_hookspecs"}
PROJECT_FAULTS = {"damaged_store", "disk_full", "invalid_config", "read_only", "store_busy"}
NO_WRAPPERS = "Hook wrappers are not supported, so this hook is never called. Return declarations."

hookspec = pluggy.HookspecMarker("kundun")
hookimpl = pluggy.HookimplMarker("kundun")
HOOK_MARK = "kundun_impl"  # the attribute that `hookimpl` sets


class PluginFailure(Struct, frozen=True, kw_only=True):
    plugin: str
    during: str
    reason: str

    def __str__(self) -> str:
        return f"{self.plugin} ({self.during}): {self.reason}"


def _stdout_kept_clean() -> AbstractContextManager[object]:
    """Redirect stdout, so that what a plugin prints on import stays out of JSON and MCP output."""
    is_main = threading.current_thread() is threading.main_thread()
    return redirect_stdout(sys.stderr) if is_main else nullcontext()


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> pluggy.HookimplOpts | None:
        """Pass quickly over the classes and constants that a plugin's module imports."""
        if isinstance(plugin, ModuleType) and not hasattr(vars(plugin).get(name), HOOK_MARK):
            return None
        return super().parse_hookimpl_opts(plugin, name)


class Plugins:
    """The plugins of this process. One that fails is left out and remembered by name."""

    def __init__(self, extra: Mapping[str, object] | None = None) -> None:
        self._manager = _Manager("kundun")
        self._declared: dict[tuple[str, str], list[Any]] = {}
        self._failures: dict[tuple[str, str], PluginFailure] = {}
        self._entry_points: dict[str, EntryPoint] = {}
        self._have_added_specs: set[str] = set()
        self.disabled: frozenset[str] = frozenset()
        # The core's own plugin goes first: it brings the specs that the others are checked against.
        for entry in sorted(entry_points("kundun"), key=_core_first):
            self._entry_points.setdefault(entry.name, entry)
            with self.isolated(entry.name, "loading"), _stdout_kept_clean():
                self._register(entry.load(), entry.name)
            if entry.name == CORE:
                self._add_hookspecs()
        for name, plugin in (extra or {}).items():
            with self.isolated(name, "loading"):
                self._register(plugin, name)

    def _register(self, plugin: object, name: str) -> None:
        try:
            self._manager.register(plugin, name)
        except pluggy.PluginValidationError:
            self._manager.unregister(name=name)  # pluggy keeps the hooks it had seen so far
            raise

    def _add_hookspecs(self) -> None:
        for plugin, module in self.each("kundun_hookspecs", object):
            if plugin not in self._have_added_specs:
                self._have_added_specs.add(plugin)
                with self.isolated(plugin, "kundun_hookspecs"):
                    self._manager.add_hookspecs(module)  # type: ignore[arg-type]

    def constants(self, name: str) -> dict[str, Any]:
        """Return a constant such as `COMMANDS`, for each plugin whose entry module has it."""
        modules = self._manager.list_name_plugin()
        return {
            plugin: getattr(module, name) for plugin, module in modules if hasattr(module, name)
        }

    def asked(self, hook: str) -> list[str]:
        """Return the plugins whose declarations for a hook are loaded already."""
        return [plugin for plugin, answered in list(self._declared) if answered == hook]

    def without(self, names: Collection[str]) -> Self:
        """Return a view in which these plugins are switched off. The core never is."""
        view = copy.copy(self)
        installed = {*self.names, *self._entry_points} - {CORE}
        view.disabled = self.disabled | installed.intersection(names)
        return view

    @property
    def names(self) -> list[str]:
        """The plugins that loaded and are switched on."""
        return [name for name, _ in self._manager.list_name_plugin() if name not in self.disabled]

    @property
    def modules(self) -> list[str]:
        """The entry modules of the installed plugins."""
        return [entry.module for entry in self._entry_points.values()]

    @property
    def failures(self) -> list[PluginFailure]:
        """What has failed so far. Call `check` first to see what would."""
        failures = list(self._failures.values())
        return [failure for failure in failures if failure.plugin not in self.disabled]

    def distribution(self, plugin: str) -> str | None:
        entry = self._entry_points.get(plugin)
        return entry.distribution if entry else None

    def fail(self, plugin: str, during: str, reason: str) -> None:
        self._failures[plugin, during] = PluginFailure(plugin=plugin, during=during, reason=reason)

    def blame(self, plugin: str, during: str, error: BaseException) -> None:
        """Record an exception, unless the project's state caused it: that can be repaired."""
        if not (isinstance(error, KundunError) and error.code in PROJECT_FAULTS):
            self.fail(plugin, during, describe(error))

    @contextmanager
    def isolated(self, plugin: str, during: str) -> Iterator[None]:
        """Record an exception of the block against a plugin, instead of raising it."""
        try:
            yield
        except (Exception, SystemExit) as error:
            self.blame(plugin, during, error)

    def each(
        self,
        hook: str,
        kind: type[T],
        first: Collection[str] = (),
        only: Collection[str] | None = None,
    ) -> Iterator[tuple[str, T]]:
        """Yield a hook's declarations with their plugin, asking plugins only as far as needed.

        The plugins in `first` go ahead of the rest, which may save their imports. With `only`,
        no others are asked.
        """
        implementations = self._implementations(hook)
        for hook_impl in sorted(implementations, key=lambda impl: impl.plugin_name not in first):
            if only is not None and hook_impl.plugin_name not in only:
                continue
            for declaration in self._declarations(hook, hook_impl):
                if isinstance(declaration, kind):
                    yield hook_impl.plugin_name, declaration

    def collect(self, hook: str, kind: type[T]) -> list[T]:
        """Return every plugin's declarations of one kind, for a hook that takes no arguments."""
        return [declaration for _, declaration in self.each(hook, kind)]

    def collect_afresh(self, hook: str, kind: type[T]) -> list[T]:
        """Return what `collect` does, asking again: for a hook whose answer changes over time."""
        answers: list[tuple[str, Any]] = self.notify(hook)
        return [item for _, items in answers for item in items or () if isinstance(item, kind)]

    def notify(self, hook: str, **arguments: object) -> list[tuple[str, object]]:
        """Call a hook in every plugin, whatever the others raise, and return each one's result."""
        results = []
        for hook_impl in self._implementations(hook):
            with self.isolated(hook_impl.plugin_name, hook):
                given = [arguments[name] for name in hook_impl.argnames]
                results.append((hook_impl.plugin_name, hook_impl.function(*given)))
        return results

    def hooks(self, plugin: str) -> list[str]:
        """Return the hooks that declare something, among those that a plugin implements."""
        callers = self._manager.get_hookcallers(self._manager.get_plugin(plugin)) or []
        return [caller.name for caller in callers if caller.name not in NOT_DECLARATIONS]

    def specifications(self) -> dict[str, Callable[..., object]]:
        """Return the hookspec of each hook that declares something."""
        self._add_hookspecs()
        callers: dict[str, pluggy.HookCaller] = vars(self._manager.hook)
        declaring = {name: callers[name].spec for name in callers.keys() - NOT_DECLARATIONS}
        return {name: spec.function for name, spec in sorted(declaring.items()) if spec}

    def check(self) -> list[PluginFailure]:
        """Call every declaring hook and look for unusable ones, then return all failures."""
        self._add_hookspecs()
        callers: dict[str, pluggy.HookCaller] = vars(self._manager.hook)
        known = [name for name, caller in callers.items() if caller.has_spec()]
        for name, caller in callers.items():
            for hook_impl in caller.get_hookimpls():
                if _is_wrapper(hook_impl):
                    self.fail(hook_impl.plugin_name, name, NO_WRAPPERS)
                elif name not in known and not hook_impl.optionalhook:
                    reason = f"There is no hook of this name. {did_you_mean(name, known)}"
                    self.fail(hook_impl.plugin_name, name, reason.strip())
        for name in sorted(set(known) - NOT_DECLARATIONS):
            for hook_impl in self._implementations(name):
                if not hook_impl.argnames:
                    self._declarations(name, hook_impl)
        return self.failures

    def _implementations(self, hook: str) -> list[pluggy.HookImpl]:
        caller: pluggy.HookCaller | None = getattr(self._manager.hook, hook, None)
        return [
            hook_impl
            for hook_impl in (caller.get_hookimpls() if caller else ())
            if hook_impl.plugin_name not in self.disabled and not _is_wrapper(hook_impl)
        ]

    def _declarations(self, hook: str, implementation: pluggy.HookImpl) -> list[Any]:
        key = (implementation.plugin_name, hook)
        if key not in self._declared:
            declared: list[Any] = []
            with self.isolated(*key), _stdout_kept_clean():
                result: Any = implementation.function()
                declared = list(result or ())
            self._declared.setdefault(key, declared)
        return self._declared[key]


def _core_first(entry: EntryPoint) -> tuple[bool, str]:
    return not entry.module.startswith("kundun."), entry.name


def _is_wrapper(hook_impl: pluggy.HookImpl) -> bool:
    """Return whether a hook is a wrapper. Hooks are called one by one, so none can be wrapped."""
    return hook_impl.wrapper or hook_impl.hookwrapper
