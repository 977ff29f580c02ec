"""The config's `include` and `exclude`."""

import posixpath
import re
from collections.abc import Iterable
from unicodedata import normalize

from kundun.index.selecting.ignore import RuleSet, parse_rules
from kundun.system.paths import CONFIG_FILE, DATA_FOLDER

WILDCARD = re.compile(r"[*?\[]")


class Selection:
    """The paths that the config selects. Only patterns need pathspec: names are kept in sets."""

    def __init__(self, include: Iterable[str], exclude: Iterable[str]) -> None:
        included = {entry.lstrip("/") for entry in _tidy(include)}
        self.is_all = not included or not included.isdisjoint((".", ""))
        self._included = included
        self._include_rules = _rules(f"/{entry}" for entry in included if WILDCARD.search(entry))
        self._stems = list(map(_stem, included))
        # Below these, a pattern may match in any folder.
        self._open_stems = tuple(
            f"{_stem(entry)}/".lstrip("/") for entry in included if WILDCARD.search(entry)
        )
        excluded = _tidy(exclude)
        self._excluded = {".git", CONFIG_FILE, *excluded}
        self._exclude_rules = _rules(
            entry for entry in excluded if "/" in entry or WILDCARD.search(entry)
        )

    def excludes(self, path: str, name: str, is_folder: bool) -> bool:
        if name in self._excluded or name.startswith(DATA_FOLDER):
            return True
        return bool(self._exclude_rules and self._exclude_rules.verdict(path, name, is_folder))

    def includes(self, path: str, name: str, is_folder: bool) -> bool:
        rules = self._include_rules
        return path in self._included or bool(rules and rules.verdict(path, name, is_folder))

    def includes_any(self, files: Iterable[str]) -> bool:
        """Return whether one of these files, or a folder that holds one, is included."""
        level, is_folder = set(files), False
        while level:
            names = ((path, path.rpartition("/")[2]) for path in level)
            if self.is_all or any(self.includes(path, name, is_folder) for path, name in names):
                return True
            level, is_folder = {path.rpartition("/")[0] for path in level} - {""}, True
        return False

    def leads_to_included(self, folder: str) -> bool:
        prefix = f"{folder}/"
        return prefix.startswith(self._open_stems) or any(
            f"{stem}/".startswith(prefix) for stem in self._stems
        )


def _stem(entry: str) -> str:
    """Return a path as it is, and of a pattern the folders before its first wildcard."""
    return WILDCARD.split(f"{entry}/")[0].rpartition("/")[0]


def _tidy(entries: Iterable[str]) -> list[str]:
    """Normalise the entries, each in both Unicode forms: a file system may keep either."""
    paths = (posixpath.normpath(entry.strip().replace("\\", "/")) for entry in entries)
    return [
        spelling
        for path in paths
        for spelling in {path, normalize("NFC", path), normalize("NFD", path)}
    ]


def _rules(patterns: Iterable[str]) -> RuleSet | None:
    text = "\n".join(patterns)
    return RuleSet(parse_rules(text)) if text else None
