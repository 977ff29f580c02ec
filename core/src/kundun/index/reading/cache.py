"""What calls share, so that a warm process unpacks nothing twice."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
CACHE_BYTES = 50_000_000
ENTRY_BYTES = 200


class Entry(NamedTuple):
    value: Any
    size_bytes: int


class FileCache:
    """A cache of unpacked file contents, shared by all calls. The oldest entries make room."""

    def __init__(self) -> None:
        self._entries: OrderedDict[object, Entry] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()
        self._derived: tuple[object, dict[object, Any]] = (None, {})

    def get(self, key: object, load: Callable[[], T], weigh: Callable[[T], int]) -> T:
        entry = self._entries.get(key)
        if entry is None:
            loaded = load()
            entry = Entry(loaded, weigh(loaded) + ENTRY_BYTES)
            with self._lock:
                if self._entries.setdefault(key, entry) is entry:
                    self._bytes += entry.size_bytes
                while self._bytes > CACHE_BYTES:
                    _, oldest = self._entries.popitem(last=False)
                    self._bytes -= oldest.size_bytes
        value: T = entry.value
        return value

    def derived(self, version: object, key: object, load: Callable[[], T]) -> T:
        """Return a value cached for this version of the index. Another version drops them all."""
        known, values = self._derived
        if known != version:
            self._derived = (version, values := {})
        if key not in values:
            values[key] = load()
        value: T = values[key]
        return value
