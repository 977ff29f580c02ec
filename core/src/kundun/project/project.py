"""One project, as an operation sees it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, cast

from kundun.config.consent import Consent
from kundun.config.file import ConfigFile
from kundun.config.parsed import ParsedFiles
from kundun.config.values import Config
from kundun.index.languages import Languages
from kundun.index.reading.view import Index
from kundun.project.calls import CURRENT_CALL, Call
from kundun.project.foreground import Foreground
from kundun.store.database import Store
from kundun.store.events import Event
from kundun.store.lock import exclusive
from kundun.store.stores import Stores
from kundun.system import paths
from kundun.system.git import Git, asking_git_once
from kundun.system.plugins import Plugins
from kundun.values.caller import Caller
from kundun.values.contributions import Contribution, Request, Result, merge
from kundun.values.errors import KundunError
from kundun.values.masking import mask_secrets
from kundun.values.replies import Outcome
from kundun.values.timestamps import timestamp

if TYPE_CHECKING:
    from kundun.index.indexer import Indexer

T = TypeVar("T")
R = TypeVar("R", bound=Result)


class Runtime(Protocol):
    """What a project asks of its `Host`, which knows the declarations and the other projects."""

    plugins: Plugins
    clock: Callable[[], datetime]
    served_roots: list[Path]

    def dispatch(
        self, project: Project, name: str, arguments: Mapping[str, object], caller: Caller
    ) -> Outcome: ...

    def offers(self, project: Project, name: str) -> bool: ...

    def project(self, root: Path) -> Project: ...

    def user_project(self) -> Project | None: ...

    def contributions(self, project: Project, request: Request[R]) -> list[Contribution[R]]: ...

    def serving(self, project: Project, role: str) -> AbstractContextManager[None]: ...


class Project:
    """A root folder with its config, stores and index. Safe to share between threads."""

    def __init__(self, host: Runtime, root: Path) -> None:
        self.host = host
        self.root = root
        self.git = Git(root)
        self._config = ConfigFile(root, host.plugins)
        self.stores = Stores(
            root,
            self._config,
            now=self.timestamp,
            note=self.note,
            listener=self._notify,
            before_write=self._refuse_if_cancelled,
        )
        self.events = self.stores.events
        self.role: str | None = None  # what `serving` was given, while it lasts
        self.foreground = Foreground()
        self._state: dict[object, Any] = {}
        self._state_lock = threading.RLock()

    # Places

    @property
    def name(self) -> str:
        return self.config.core.project_name or self.root.name

    @property
    def is_in_use(self) -> bool:
        """Whether Kundun has kept anything here. Asking creates nothing."""
        return (self.stores.main_root / paths.DATA_FOLDER).is_dir()

    def relative(self, path: str) -> str:
        """Return a path that a user gave, as replies spell it. One outside the root is refused."""
        return paths.relative_to_root(self.root, path)

    def path(self, relative: str) -> Path:
        """Return a place in the project that is safe to read or write: no link leads to it."""
        return paths.inside(self.root, relative)

    def data_path(self, *parts: str) -> Path:
        """Return a file under `.kundun/`, whose folders then exist."""
        return self.stores.data_path(*parts)

    @property
    def user_folder(self) -> Path:
        """This project's place in the user's data folder. Linked worktrees share it."""
        return self.stores.user_folder

    @property
    def consent(self) -> Consent:
        return Consent(self.user_folder)

    # Config

    @property
    def parsed_files(self) -> ParsedFiles:
        return self._config.parsed_files

    @property
    def plugins(self) -> Plugins:
        """The installed plugins that this project's config does not switch off."""
        return self._config.plugins

    @property
    def config(self) -> Config:
        """The config as it is on disk now. Raises InvalidConfig."""
        return self._config.current

    def settings(self, cls: type[T]) -> T:
        """Return the current values of a class that `kundun_settings` declares."""
        return self.config.settings(cls)

    def config_warnings(self) -> list[str]:
        """Return the config's warnings: to every command, and once to a server's clients."""
        is_forwarded = self.role and self.caller.transport == "cli"
        return self.config.warnings if is_forwarded else self._config.new_warnings()

    def update_config(self, changes: Mapping[str, object]) -> None:
        """Set dotted keys, or remove them with None. A wrong value changes nothing."""
        with exclusive(self.data_path("runtime", "config.lock"), lambda: True):
            self._config.update(changes)

    # Data

    @property
    def knowledge(self) -> Store:
        """What people and agents wrote down. An acknowledged write is never lost."""
        return self.stores.knowledge

    @property
    def activity(self) -> Store:
        """Busy, expendable records. Write with `record`, which never fails a call."""
        return self.stores.activity

    @property
    def index(self) -> Index:
        """The index, brought up to date at a call's first use and then held still.

        Use it before `knowledge.writing()`, so that no scan runs while others wait to write.
        """
        call = self._call
        if call is None:
            raise RuntimeError("The index is read inside a call or a `Project.scope`.")
        if call.index is None:
            from kundun.project.freshness import catch_up

            if self.knowledge.in_transaction:
                raise RuntimeError("Use `project.index` before `project.knowledge.writing()`.")
            catch_up(self.indexer, call)
            call.index = call.resources.enter_context(self.indexer.view())
        return call.index

    @property
    def indexer(self) -> Indexer:
        """Scans, and the index's state without a refresh."""
        return self.state(Project._make_indexer)

    def _make_indexer(self) -> Indexer:
        from kundun.index.indexer import Indexer

        return Indexer(self.stores, self._config)

    @property
    def languages(self) -> Languages:
        """Detection, extraction and fingerprints for any text."""
        return self.indexer.languages()

    def state(self, factory: Callable[[Project], T]) -> T:
        """Return the object that `factory` makes for this project, made once in each process."""
        with self._state_lock:
            if factory not in self._state:
                self._state[factory] = factory(self)
            state: T = self._state[factory]
            return state

    def now(self) -> datetime:
        return self.host.clock()

    def timestamp(self) -> str:
        return timestamp(self.now())

    # Calls

    def dispatch(self, name: str, arguments: Mapping[str, object], caller: Caller) -> Outcome:
        """Serve a client's call. This is for adapters; plugins use `ask` and `service`."""
        return self.host.dispatch(self, name, arguments, caller)

    def offers(self, name: str) -> bool:
        """Return whether some plugin has this operation."""
        return self.host.offers(self, name)

    def contributions(self, request: Request[R]) -> list[Contribution[R]]:
        """Return each plugin's checked result. One that fails is left out, with a note."""
        return self.host.contributions(self, request)

    def ask(self, request: Request[R]) -> R:
        """Return all contributions to a request, merged."""
        results = (contribution.value for contribution in self.contributions(request))
        return reduce(merge, results, request.result_type())

    def service(self, interface: Callable[..., T]) -> T | None:
        """Return what some plugin offers for an abstract class, or None if no plugin does."""
        offers = self.plugins.notify("kundun_service", project=self, interface=interface)
        for plugin, offer in offers:
            if isinstance(interface, type) and isinstance(offer, interface):
                return cast(T, offer)
            if offer is not None:
                reason = f"It offers a {type(offer).__name__} for {interface.__name__}."
                self.plugins.fail(plugin, "kundun_service", reason)
        return None

    @contextmanager
    def scope(self, caller: Caller | None = None) -> Iterator[Call]:
        """Enter the current call or, if there is none, a new one for `caller`.

        A caller's call goes ahead of background work, and asks git for HEAD and its config once.
        """
        if current := self._call:
            yield current
            return
        call = Call(self, caller or Caller())
        token = CURRENT_CALL.set(call)
        try:
            with call.resources:
                if caller:
                    call.resources.enter_context(self.foreground.calling())
                    call.resources.enter_context(asking_git_once())
                self.stores.reopen_replaced()
                yield call
        finally:
            CURRENT_CALL.reset(token)
            self.parsed_files.save()

    @property
    def _call(self) -> Call | None:
        call = CURRENT_CALL.get()
        return call if call and call.project is self else None

    @property
    def caller(self) -> Caller:
        return self._call.caller if self._call else Caller()

    def _refuse_if_cancelled(self) -> None:
        if self.caller.is_cancelled():
            raise KundunError("The call was cancelled, so nothing was saved.", code="cancelled")

    def note(self, text: str) -> None:
        """Tell the caller something beside the answer: under `notes`, or on stderr."""
        if self._call:
            self._call.notes.append(mask_secrets(text))

    def progress(self, done: int, total: int, message: str) -> None:
        if self.caller.progress:
            self.caller.progress(done, total, message)

    # Events

    def emit(self, type: str, /, **data: object) -> None:
        """Store an event for every process, and announce it in this one. Never raises."""
        self.events.emit(type, **data)

    def announce(self, type: str, /, **data: object) -> None:
        """Tell the plugins of this process alone."""
        self.events.announce(type, **data)

    def log(self, source: str, message: str) -> None:
        self.announce("log", source=source, message=mask_secrets(message))

    def report(
        self,
        source: str,
        message: str,
        severity: Literal["warning", "error"] = "error",
        **details: object,
    ) -> None:
        """Put a fault on record for health and the logs."""
        self.events.report(source, message, severity, **details)

    def _notify(self, event: Event) -> None:
        self.plugins.notify("kundun_event", project=self, event=event)

    # Lifetime

    def serving(self, role: str) -> AbstractContextManager[None]:
        """Keep the index current and run the plugins' jobs, as `mcp`, `daemon` or `watch`."""
        return self.host.serving(self, role)

    def close(self) -> None:
        self.stores.close()
