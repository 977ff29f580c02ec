"""Operations that may take longer than a page can wait. Each runs aside, and its reply is kept."""

import threading
import time
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from kundun.api import Caller, KundunError, Project, Reply

# It waits for any scan, since half an index would show sound code as broken.
CALLER = Caller(transport="http")
KEPT_CALLS = 8
# No version covers all that a reply depends on, so it also ages: the slower, the later.
REST_PER_SECOND = 10
SHORTEST_REST_SECONDS = 3.0
LONGEST_REST_SECONDS = 300.0


class Answer(NamedTuple):
    """The latest that a call gave. It has neither a reply nor an error until its first run ends.

    is_pending: a run for the present version is still under way.
    """

    reply: Reply | None = None
    error: KundunError | None = None
    is_pending: bool = False


class _Run(NamedTuple):
    answer: Answer = Answer()
    version: Hashable = None
    expires: float = 0.0


class _Call:
    def __init__(self, project: Project, operation: str, arguments: Mapping[str, object]) -> None:
        self._project = project
        self._operation = operation
        self._arguments = arguments
        self._last = _Run()
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def answer(self, version: Hashable, seconds: float) -> Answer:
        with self._lock:
            is_due = self._last.version != version or self._last.expires < time.monotonic()
            if is_due and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(
                    name="kundun-page", target=self._run, args=(version,), daemon=True
                )
                self._thread.start()
            thread = self._thread
        if thread:
            thread.join(seconds)
        last = self._last
        return last.answer._replace(is_pending=last.version != version)

    def _run(self, version: Hashable) -> None:
        started = time.monotonic()
        try:
            answer = Answer(self._project.dispatch(self._operation, self._arguments, CALLER).reply)
        except KundunError as error:
            answer = Answer(error=error)
        ended = time.monotonic()
        rest = max(SHORTEST_REST_SECONDS, REST_PER_SECOND * (ended - started))
        self._last = _Run(answer, version, ended + min(rest, LONGEST_REST_SECONDS))


class SlowCalls:
    """All open pages share these, so that one edit is judged once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._calls: dict[Hashable, _Call] = {}  # the least recently asked first
        self._lock = threading.Lock()

    def answer(
        self, operation: str, version: Hashable, seconds: float, /, **arguments: Hashable
    ) -> Answer:
        """Run a call anew if `version` is not that of its last run, and wait `seconds` at most."""
        key = (operation, *arguments.items())
        with self._lock:
            call = self._calls.pop(key, None) or _Call(self._project, operation, arguments)
            self._calls[key] = call
            if len(self._calls) > KEPT_CALLS:
                del self._calls[next(iter(self._calls))]
        return call.answer(version, seconds)
