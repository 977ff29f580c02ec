"""The calls that somebody waits for. Work in the background gives way to them."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

POLL_SECONDS = 0.005
QUIET_SECONDS = 0.1  # calls come in bursts, and one is read and answered outside `calling`


class GivenUp(BaseException):
    """Work in the background must end now. No handler of faults is to catch it on its way out."""


class Foreground:
    """The calls under way. Python runs one thread at a time, so any other work would slow them."""

    def __init__(self) -> None:
        self._calls: set[object] = set()
        self._quiet_from = 0.0
        self.stopping = threading.Event()

    @contextmanager
    def calling(self) -> Iterator[None]:
        call = object()
        self._calls.add(call)
        try:
            yield
        finally:
            self._quiet_from = time.monotonic() + QUIET_SECONDS
            self._calls.discard(call)

    def give_way(self, unless: Callable[[], object] = lambda: False) -> None:
        """Wait until no call is under way. A `Job` does so between its small steps.

        The job's turn is given up if the server stops, or once `unless` holds, as it should when
        a call waits for what the job has locked.
        """
        while not (self.stopping.is_set() or unless()):
            if not self._calls and time.monotonic() >= self._quiet_from:
                return
            self.stopping.wait(POLL_SECONDS)
        raise GivenUp
