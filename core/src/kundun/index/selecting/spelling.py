"""On macOS and Windows a file has many names, and an event may give any of them."""

import re
from collections.abc import Iterable
from unicodedata import normalize

SHORT_NAME = re.compile(r"~\d")  # as in PROGRA~1


def fold(path: str) -> str:
    """Return what a path's spellings share, whatever their letter case and Unicode form."""
    return normalize("NFC", path).casefold()


def has_short_name(path: str) -> bool:
    return bool(SHORT_NAME.search(path))


class Spellings:
    """The names that each folder has been seen to hold, since a removed file cannot be asked."""

    def __init__(self) -> None:
        self._names: dict[str, tuple[str, ...]] = {}

    def remember(self, folder: str, names: Iterable[str]) -> None:
        self._names[folder] = tuple({*self._names.get(folder, ()), *names})

    def meanings(self, paths: Iterable[str]) -> set[str]:
        """Return these paths and all that they may stand for. Only their last names may differ."""
        meanings = set(paths)
        reported: dict[str, set[str]] = {}
        for path in meanings:
            folder, _, name = path.rpartition("/")
            reported.setdefault(folder, set()).add(fold(name))
        for folder, folded in reported.items():
            if any(map(has_short_name, folded)):
                meanings.add(folder)
            prefix = f"{folder}/" if folder else ""
            known = self._names.get(folder, ())
            meanings.update(prefix + name for name in known if fold(name) in folded)
        return meanings
