"""One project, as an operation sees it."""

from __future__ import annotations

import hashlib
import json
import os
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from kundun.config.consent import Consent
from kundun.config.parsed import ParsedFiles
from kundun.config.values import Config, InvalidConfig, parse_config, with_changes
from kundun.declarations.sections import Section, merge
from kundun.project.calls import CURRENT_CALL, Call, Caller
from kundun.runtime.dispatch import Outcome, dispatch
from kundun.store.database import Store
from kundun.store.events import Event, EventLog
from kundun.store.faults import DAMAGE
from kundun.store.stores import Stores
from kundun.system import paths
from kundun.system.files import write_atomically
from kundun.system.git import Git
from kundun.values import limits
from kundun.values.conversion import structure_arguments
from kundun.values.errors import describe
from kundun.values.replies import Reply, to_reply

if TYPE_CHECKING:
    from kundun.index.analysing.languages import Languages
    from kundun.index.indexer import Indexer
    from kundun.index.reading.reader import Index
    from kundun.runtime.host import Host

T = TypeVar("T")


def timestamp(moment: datetime) -> str:
    """The one stored form of a time, which sorts as text: `2026-01-31T09:30:00.000Z`."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Project:
    """A root folder with its config, stores and index. Safe to share between threads."""

    def __init__(self, host: Host, root: Path) -> None:
        self.host = host
        self.plugins = host.plugins
        self.root = root
        self.git = Git(root)
        self.stores = Stores(self)
        self.events = EventLog(self.stores.activity)
        self.role: str | None = None  # what `serving` was given, while it lasts
        self._config: Config | None = None
        self._warned_about: Config | None = None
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
        """A path that a user gave, as replies spell it. One outside the root is refused."""
        return paths.relative_to_root(self.root, path)

    def path(self, relative: str) -> Path:
        """A place in the project that is safe to read or write: no link leads to it."""
        return paths.inside(self.root, relative)

    def data_path(self, *parts: str) -> Path:
        """A file under `.kundun/`, whose folders then exist."""
        return self.stores.data_path(*parts)

    @cached_property
    def user_folder(self) -> Path:
        """This project's place in the user's data folder. Linked worktrees share it."""
        home = self.stores.main_root
        return paths.user_folder() / "projects" / hashlib.sha256(os.fsencode(home)).hexdigest()[:16]

    @property
    def consent(self) -> Consent:
        return Consent(self.user_folder)

    # Config

    @cached_property
    def parsed_files(self) -> ParsedFiles:
        return ParsedFiles(paths.inside(self.root, paths.DATA_FOLDER, "cache", "parsed.json"))

    @property
    def config(self) -> Config:
        """The config as it is on disk now. Raises InvalidConfig."""
        values = self._config_values()
        if self._config is None or self._config.values != values:
            earlier, self._config = self._config, Config(values, self.plugins)
            if earlier and earlier.core.database_path != self._config.core.database_path:
                self.knowledge.relocate()
        return self._config

    def _config_values(self) -> Mapping[str, Any]:
        try:
            file = self.root / paths.CONFIG_FILE
            return dict(self.parsed_files.get(file, parse_config, limits.CONFIG_BYTES))
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise InvalidConfig(f"the file cannot be read. {error.strerror}.") from None

    def settings(self, cls: type[T]) -> T:
        """The current values of a class that `kundun_settings` declares."""
        return self.config.settings(cls)

    def config_warnings(self) -> list[str]:
        """The config's warnings, given once in a process."""
        config, warned = self.config, self._warned_about
        self._warned_about = config
        return [] if config is warned else config.warnings

    def update_config(self, changes: Mapping[str, object]) -> None:
        """Set dotted keys, or remove them with None. A wrong value changes nothing."""
        values = with_changes(self._config_values(), changes)
        Config(values, self.plugins)
        text = json.dumps(values, indent=2, ensure_ascii=False)
        write_atomically(self.root / paths.CONFIG_FILE, text + "\n")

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
        from kundun.index.indexer import Indexer

        return self.state(Indexer)

    @property
    def languages(self) -> Languages:
        """Detection, extraction and fingerprints for any text."""
        return self.indexer.languages()

    def state(self, factory: Callable[[Project], T]) -> T:
        """The one object that `factory` makes for this project in this process: a cache."""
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
        """Serve a client's call. This is for adapters; plugins use `call`."""
        return dispatch(self, self.host.operation(name, local=caller.is_local), arguments, caller)

    def offers(self, name: str) -> bool:
        """Whether some plugin has this operation."""
        return self.host.find_operation(name) is not None

    def call(self, name: str, /, **arguments: object) -> Reply:
        """Run an operation as part of the current call, and return its reply keys."""
        operation = self.host.operation(name)
        with self.scope():
            parameters = structure_arguments(operation.parameters, arguments, local=True)
            return dict(to_reply(operation.run(self, parameters)))

    def gather(self, request: object, only: Collection[str] | None = None) -> Reply:
        """The shares of all plugins, or `only` of those named. One that fails leaves a note."""
        answer: Reply = {}
        with self.scope():
            for plugin, section in self.plugins.each("kundun_sections", Section, only=only):
                if section.request is not type(request):
                    continue
                try:
                    merge(answer, to_reply(section.build(self, request)))
                except DAMAGE:
                    raise
                except Exception as error:
                    self.plugins.fail(plugin, type(request).__name__, describe(error))
                    self.note(f"The {plugin} plugin's part is missing. {describe(error)}")
        return answer

    @contextmanager
    def scope(self, caller: Caller | None = None) -> Iterator[Call]:
        """Be inside a call: the current one, else a new one for `caller`."""
        if current := self._call:
            yield current
            return
        call = Call(self, caller or Caller())
        token = CURRENT_CALL.set(call)
        try:
            with call.resources:
                self.stores.reopen_replaced()
                yield call
        finally:
            CURRENT_CALL.reset(token)
            self.parsed_files.save()
        self.stores.after_call()

    @property
    def _call(self) -> Call | None:
        call = CURRENT_CALL.get()
        return call if call and call.project is self else None

    @property
    def caller(self) -> Caller:
        return self._call.caller if self._call else Caller()

    def note(self, text: str) -> None:
        """Tell the caller something beside the answer: under `notes`, or on stderr."""
        if self._call:
            self._call.notes.append(text)

    def progress(self, done: int, total: int, message: str) -> None:
        if self.caller.progress:
            self.caller.progress(done, total, message)

    # Events

    def emit(self, type: str, /, **data: object) -> None:
        """Store an event for every process, and announce it in this one. Never raises."""
        event = Event(type=type, at=self.timestamp(), data=to_reply(data))
        self.events.append(event)
        self.plugins.notify("kundun_event", project=self, event=event)

    def announce(self, type: str, /, **data: object) -> None:
        """Tell the plugins of this process alone."""
        event = Event(type=type, at=self.timestamp(), data=data)
        self.plugins.notify("kundun_event", project=self, event=event)

    def log(self, source: str, message: str) -> None:
        self.announce("log", source=source, message=message)

    def report(
        self,
        source: str,
        message: str,
        severity: Literal["warning", "error"] = "error",
        **details: object,
    ) -> None:
        """Put a fault on record for health and the logs."""
        self.emit(f"health.{severity}", source=source, message=message, **details)

    # Lifetime

    def serving(self, role: str) -> AbstractContextManager[None]:
        """Keep the index current and run the plugins' jobs, as `mcp`, `daemon` or `watch`."""
        from kundun.runtime.serving import serving

        return serving(self, role)

    def close(self) -> None:
        self.stores.close()
