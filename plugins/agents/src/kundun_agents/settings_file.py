"""Another program's file: edited as text, and saved in the encoding and line ends that it had."""

import difflib
import os
from contextlib import suppress
from pathlib import Path

from kundun.api import KundunError, SavedText, read_regular, write_atomically
from kundun_agents.edits import ITS_FOLDER, WHOLE_FILE
from kundun_agents.parameters import FileEdit

MAX_BYTES = 50_000_000


class SettingsFile:
    """A settings file. `added` names what Kundun created: its keys, or the file and its folder."""

    def __init__(self, path: Path, added: set[str]) -> None:
        self.path = path
        self.added = added
        self.existed = path.exists()
        try:
            self._saved = SavedText(read_regular(path, MAX_BYTES)[0] if self.existed else b"")
        except (OSError, UnicodeError) as error:
            raise self.unreadable(error) from None
        self.text = self._original = self._saved.text

    def unreadable(self, error: Exception) -> KundunError:
        return KundunError(
            f"{self.path} cannot be edited safely: {error}.",
            "Fix it and try again. No file was changed.",
            code="unreadable_settings",
        )

    @property
    def is_changed(self) -> bool:
        return self.text != self._original

    @property
    def _is_emptied(self) -> bool:
        return WHOLE_FILE in self.added and self.text.strip() in ("", "{}")

    def describe(self, *, with_diff: bool) -> FileEdit:
        diff = self._diff() if with_diff else None
        if self._is_emptied:
            return FileEdit(str(self.path), "delete", diff)
        return FileEdit(str(self.path), "update" if self.existed else "create", diff)

    def _diff(self) -> str:
        before, name = self._original.splitlines(), str(self.path)
        after = [] if self._is_emptied else self.text.splitlines()
        return "\n".join(difflib.unified_diff(before, after, name, name, lineterm="", n=1))

    def save(self) -> None:
        if self._is_emptied:
            self.path.unlink()
            for level, folder in enumerate(self.path.parents, 1):
                if ITS_FOLDER * level in self.added:
                    with suppress(OSError):  # only while empty
                        os.rmdir(folder)
            self.added.clear()
            return
        if not self.existed:
            self.added.add(WHOLE_FILE)
        write_atomically(self.path, self._saved.encode(self.text))
