"""Run rules in another process: a thread cannot be stopped inside a runaway regular expression."""

import gc
from collections.abc import Callable, Iterable, Mapping
from multiprocessing.connection import Connection

from kundun.api import Child, Document, KundunError, Place, Plugins, Rule, can_fork, describe
from kundun_diagnostics.rulebook import HOOK, Rulebook

Finder = Callable[[Document], Iterable[Place]]
Answer = list[Place] | str  # the places, or why there are none
START_SECONDS = 60
REASON_CHARACTERS = 300
OBJECTS_PER_COLLECTION = 100_000


class WorkerLost(Exception):
    """A rule hung or ended the process. The message says which."""


class Worker(Child):
    def __init__(self, rulebook: Rulebook) -> None:
        self.is_fork = can_fork()
        given = {
            code: rule.find
            for code, rule in rulebook.installed.items()
            if self.is_fork or rulebook.release(rule) is None
        }
        super().__init__(_serve, given, not self.is_fork)
        try:
            self.receive(START_SECONDS)
        except WorkerLost:
            raise KundunError(
                "The process that runs diagnostics rules could not start.",
                "Check that the machine has free memory, and run `kundun plugins`.",
                code="worker_failed",
            ) from None

    def receive(self, seconds: float) -> list[Answer]:
        """Return the answers to a document and the codes that were sent, in their order."""
        try:
            if self.pipe.poll(seconds):
                answers: list[Answer] = self.pipe.recv()
                return answers
            reason = f"It took more than {seconds:g} seconds."
        except (EOFError, OSError):
            reason = "It crashed its process."
        self.stop()
        raise WorkerLost(reason)


def _serve(pipe: Connection, given: Mapping[str, Finder], loads_plugins: bool) -> None:
    finders = dict(given)
    for rule in Plugins().collect(HOOK, Rule) if loads_plugins else ():
        finders.setdefault(rule.code, rule.find)
    gc.freeze()
    gc.disable()  # a tree is all cycles, and can go only once its file is done
    pipe.send([])
    while True:
        document, codes = pipe.recv()
        pipe.send([_answer(finders[code], document) for code in codes])
        if gc.get_count()[0] > OBJECTS_PER_COLLECTION:
            gc.collect()


def _answer(find: Finder, document: Document) -> Answer:
    try:
        return [
            Place(int(place.line), int(place.column), bool(place.doubtful), str(place.fault))
            for place in find(document)
        ]
    except (Exception, SystemExit) as error:
        return describe(error)[:REASON_CHARACTERS]
