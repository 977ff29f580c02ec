"""Run rules in another process: a thread cannot be stopped inside a runaway regular expression."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from kundun.api import Document, KundunError, Place, Plugins, Rule, describe
from kundun_diagnostics.rulebook import HOOK, Rulebook

Finder = Callable[[Document], Iterable[Place]]
Answer = list[Place] | str  # the places, or why there are none
START_SECONDS = 60
REASON_CHARACTERS = 300


class WorkerLost(Exception):
    """The rule that was running hung or ended the process. The message says which."""


class Worker:
    def __init__(self, rulebook: Rulebook) -> None:
        # Forking saves the imports, and is safe only while this process has one thread.
        self.is_fork = sys.platform == "linux" and threading.active_count() == 1
        # A spawned Python would first import from the current folder, which may be the project's.
        os.environ["PYTHONSAFEPATH"] = "1"
        context: Any = multiprocessing.get_context("fork" if self.is_fork else "spawn")
        given = {
            code: rule.find
            for code, rule in rulebook.installed.items()
            if self.is_fork or rulebook.release(rule) is None
        }
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(far_end, given, not self.is_fork), daemon=True
        )
        self._process.start()
        far_end.close()
        try:
            self.receive(START_SECONDS)
        except WorkerLost:
            raise KundunError(
                "The process that runs diagnostics rules could not start.",
                "Check that the machine has free memory, and run `kundun plugins`.",
                code="worker_failed",
            ) from None

    @property
    def is_alive(self) -> bool:
        return not self._pipe.closed and bool(self._process.is_alive())

    def ask(self, document: Document, codes: Sequence[str]) -> None:
        """Start these rules. `receive` then gives their answers in order."""
        with suppress(OSError):  # a dead worker is noticed when its pipe is read
            self._pipe.send((document, codes))

    def receive(self, seconds: float) -> Answer:
        try:
            if self._pipe.poll(seconds):
                answer: Answer = self._pipe.recv()
                return answer
            reason = f"It took more than {seconds:g} seconds."
        except (EOFError, OSError):
            reason = "It crashed its process."
        self.stop()
        raise WorkerLost(reason)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Connection, given: Mapping[str, Finder], loads_plugins: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    finders = dict(given)
    for rule in Plugins().collect(HOOK, Rule) if loads_plugins else ():
        finders.setdefault(rule.code, rule.find)
    with suppress(EOFError, OSError):
        pipe.send([])
        while True:
            document, codes = pipe.recv()
            for code in codes:
                pipe.send(_answer(finders[code], document))


def _answer(find: Finder, document: Document) -> Answer:
    try:
        return [Place(int(one.line), int(one.column), bool(one.doubtful)) for one in find(document)]
    except (Exception, SystemExit) as error:
        return describe(error)[:REASON_CHARACTERS]


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
