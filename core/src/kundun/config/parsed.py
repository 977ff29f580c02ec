"""Remember what small files parse to, because importing their parsers would slow every command."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from kundun import __version__
from kundun.system.files import inode_of, is_racy, read_regular, stamp_at, write_atomically
from kundun.values.text import decode

CACHE_BYTES = 16_000_000


class ParsedFiles:
    """A cache of JSON values by file. One that came with a clone is passed over."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._entries: dict[str, tuple[int, Any]] = {}  # a stamp and a value, by path
        self._unsaved = False
        with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
            raw, _ = read_regular(cache, CACHE_BYTES)
            saved = dict(json.loads(raw)[self._cache_key()])
            self._entries = {path: (stamp, value) for path, (stamp, value) in saved.items()}

    def _cache_key(self) -> str:
        return f"{__version__} {inode_of(self._cache.parent)}"

    def get(self, path: Path, parse: Callable[[str], Any], limit: int) -> Any:
        """Parse a file's text, unless it is as it was. Raises OSError like `read_regular`."""
        stamp = stamp_at(path)
        saved_stamp, value = self._entries.get(str(path), (None, None))
        if saved_stamp == stamp:
            return value
        started = time.time_ns()
        raw, status = read_regular(path, limit)
        value = parse(decode(raw))
        if not is_racy(status, started):
            self._entries[str(path)] = stamp, value
            self._unsaved = True
        return value

    def save(self) -> None:
        if self._unsaved and self._cache.parent.is_dir():
            self._unsaved = False
            kept = {
                path: entry for path, entry in self._entries.copy().items() if Path(path).exists()
            }
            with suppress(OSError, RecursionError):
                write_atomically(self._cache, json.dumps({self._cache_key(): kept}))
