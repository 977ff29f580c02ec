"""`.kundun-team/`: `<uid>.md` for each memory, and `<uid>.deleted` for each that was deleted."""

import os
import re
from pathlib import Path

from kundun.api import Git, KundunError, decode, read_regular, write_atomically
from kundun_sync.revisions import Revision, from_file, to_file

NAME = ".kundun-team"
FILE_NAME = r"([a-z0-9][a-z0-9-]{5,63})\.(?:md|deleted)"
FILE_BYTES = 900_000
MERGE_MARKER = r"(?m)^(?:<{7}|>{7})(?: |$)"


class TeamFolder:
    """The team's side, in a git working tree that anyone may have written to."""

    def __init__(self, root: Path) -> None:
        self._git = Git(root)
        self.path = root / NAME
        if self.path.is_symlink() or self.path.is_file():
            raise KundunError(
                f"{NAME} is a link or a file, so Kundun will not use it.",
                "Remove it.",
                code="unsafe_path",
            )

    def list(self) -> tuple[dict[str, str], list[str]]:
        """Return the file name of each uid, and the Markdown files that are not named for a uid."""
        files, strays = {}, []
        # A merge can leave both files of one uid. `.md` sorts last, so the edit is not lost.
        for name in sorted(os.listdir(self.path)) if self.path.exists() else ():
            if match := re.fullmatch(FILE_NAME, name):
                files[match[1]] = name
            elif name.lower().endswith(".md") and name.lower() != "readme.md":
                strays.append(name)
        return files, strays

    def read(self, name: str) -> Revision:
        try:
            content = decode(read_regular(self.path / name, FILE_BYTES)[0])
        except OSError as error:
            raise KundunError(f"It cannot be read. {error.strerror}.") from None
        revision = from_file(content)
        if not revision.is_intact and re.search(MERGE_MARKER, content):
            raise KundunError("It has merge markers.", "Finish the merge in git.")
        return revision

    def is_sparse(self) -> bool:
        """Return whether git keeps some of the team's files out of this checkout."""
        listing = self._git.run("ls-files", "-t", "-z", "--", NAME) or ""
        hidden = (entry[2:] for entry in listing.split("\0") if entry.startswith("S "))
        return any(not (self.path.parent / name).exists() for name in hidden)

    def write(self, uid: str, revision: Revision) -> None:
        if not re.fullmatch(FILE_NAME, f"{uid}.md"):
            raise KundunError(
                f"The store has a team memory whose uid, `{uid[:80]}`, is no file name.",
                "Kundun did not write that store. Purge the memory, or remove `.kundun/`.",
                code="unsafe_path",
            )
        kept, dropped = ("deleted", "md") if revision.text is None else ("md", "deleted")
        write_atomically(self.path / f"{uid}.{kept}", to_file(revision))
        (self.path / f"{uid}.{dropped}").unlink(missing_ok=True)
