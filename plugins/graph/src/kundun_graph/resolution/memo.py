"""Remember results so that an answer never depends on what was asked before.

Code is full of cycles, and chains can be too long for the stack. Either gives an empty result at
the point where it is met, so what is computed around that point depends on where the question
began. A result is therefore reused only where computing it again would give the same.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

MAX_DEPTH = 48
NO_CYCLE: frozenset[Hashable] = frozenset()
Result = tuple[Any, ...]
Work = Callable[..., Result]


class Entry(Struct):
    """A finished result.

    height: how many levels its computation took.
    cyclic: the keys in the cycles that it met. While one of them is open, it would come out
            differently.
    """

    result: Result
    height: int
    cyclic: frozenset[Hashable]


class Frame(Struct):
    """A computation under way.

    earliest: the number of the first open key that it rests on, as in Tarjan's algorithm.
    deepest:  the greatest depth that it has reached.
    """

    earliest: int
    deepest: int
    cyclic: frozenset[Hashable] = NO_CYCLE

    def rest_on(self, deepest: int, cyclic: frozenset[Hashable]) -> None:
        if deepest > self.deepest:
            self.deepest = deepest
        if cyclic and not cyclic <= self.cyclic:
            self.cyclic = self.cyclic | cyclic if self.cyclic else cyclic


class Memo:
    def __init__(self) -> None:
        self._entries: dict[Hashable, Entry] = {}
        self._frames = [Frame(0, 0)]
        # The keys being computed, and those finished inside a cycle that is still being computed.
        self._open: dict[Hashable, tuple[int, Result]] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def result(self, work: Work, graph: object, arguments: tuple[Hashable, ...]) -> Result:
        """Return what `work` gives for the graph and some arguments."""
        key, depth, asker = (work, arguments), len(self._frames), self._frames[-1]
        entry = self._entries.get(key)
        if entry is None or depth + entry.height > MAX_DEPTH:
            # One that met the depth limit holds only at the depth where it began.
            entry = self._entries.get((depth, key))
        if self._open and (opened := self._open.get(key)):
            number, result = opened
            asker.earliest = min(asker.earliest, number)
            asker.rest_on(depth, frozenset((key,)))
            return result
        if entry and (not entry.cyclic or entry.cyclic.isdisjoint(self._open)):
            if depth > 1:
                asker.rest_on(depth + entry.height, entry.cyclic)
            return entry.result
        if depth > MAX_DEPTH:
            asker.deepest = depth
            return ()
        return self._compute(key, graph)

    def _compute(self, key: tuple[Work, tuple[Hashable, ...]], graph: object) -> Result:
        work, arguments = key
        number, depth = len(self._open), len(self._frames)
        frame, asker = Frame(number, depth), self._frames[-1]
        self._open[key] = number, ()
        self._frames.append(frame)
        try:
            result = work(graph, *arguments)
        except BaseException:
            self._close(number)
            raise
        finally:
            self._frames.pop()
        if frame.earliest < number:
            self._open[key] = number, result
            frame.rest_on(depth, frozenset((key,)))
            asker.earliest = min(asker.earliest, frame.earliest)
        else:
            self._close(number)
            entry = Entry(result, frame.deepest - depth, frame.cyclic)
            self._entries[(depth, key) if frame.deepest > MAX_DEPTH else key] = entry
        if depth > 1:
            asker.rest_on(frame.deepest, frame.cyclic)
        return result

    def _close(self, number: int) -> None:
        while len(self._open) > number:
            self._open.popitem()

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Compute as if nothing were under way."""
        suspended = self._frames, self._open
        self._frames, self._open = [Frame(0, 0)], {}
        try:
            yield
        finally:
            self._frames, self._open = suspended
