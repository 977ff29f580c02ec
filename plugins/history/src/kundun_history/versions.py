"""A file's versions in git: the commits that changed it, and each one's text and definitions."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kundun.api import Git, Project, Symbol, decode

# `--raw` names both blobs, so each commit is compared with its own parent, on whatever branch.
RAW = ("-z", "--raw", "--no-abbrev", "--relative", "--no-merges", "--encoding=UTF-8")
FORMAT = "--format=%x00%x00%H %aI %B"


class Revision(NamedTuple):
    """One file's change in a commit. The blob of an absent file is empty."""

    old_path: str
    path: str
    old_blob: str
    blob: str


class Commit(NamedTuple):
    sha: str
    date: str
    message: str
    revisions: list[Revision]

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def read_log(git: Git, *arguments: str, input: str = "") -> list[Commit] | None:
    """Return the commits that `git log` lists, or None if it fails."""
    if (output := git.run("log", *RAW, FORMAT, *arguments, input=input.encode())) is None:
        return None
    commits = []
    for entry in filter(None, output.split("\0\0")):
        heading, *fields = entry.strip("\0").split("\0")
        if heading:
            sha, date, message = f"{heading} ".split(" ", 2)
            commits.append(Commit(sha, date, message.strip(), list(_revisions(iter(fields)))))
    return commits


def _revisions(fields: Iterator[str]) -> Iterator[Revision]:
    for field in fields:
        *_, old_blob, blob, status = field.split()
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        yield Revision(old_path, path, *(sha if sha.strip("0") else "" for sha in (old_blob, blob)))


class Version:
    """A file's text at some time."""

    def __init__(self, project: Project, path: str, text: str) -> None:
        self._languages = project.languages
        self.path = path
        self.text = text

    @cached_property
    def symbols(self) -> list[Symbol]:
        return self._languages.extract(self.path, self.text).symbols if self.text else []

    def named(self, name: str) -> list[Symbol]:
        """Return the definitions of a qualified name. Overloads are several."""
        may_have = name.rpartition(".")[2] in self.text
        return [s for s in self.symbols if s.qualified_name == name] if may_have else []

    def source(self, symbol: Symbol) -> str:
        lines = self.text.split("\n", symbol.end_line)
        return "\n".join(lines[symbol.first_line - 1 : symbol.end_line])

    def fingerprint(self, symbol: Symbol | None) -> str:
        return self._languages.fingerprint(self.path, self.text, symbol)


class Blobs:
    """Reads blobs from git, several at a time. An unreadable blob has an empty text."""

    def __init__(self, project: Project, git: Git) -> None:
        self._project = project
        self._git = git
        self._texts: dict[str, str | None] = {"": ""}
        self._versions: dict[tuple[str, str], Version] = {}
        self._present: set[str] = set()

    def load(self, blobs: list[str]) -> None:
        wanted = [blob for blob in dict.fromkeys(blobs) if blob not in self._texts]
        self._texts |= dict.fromkeys(wanted)
        contents = self._git.read_objects(wanted, self._project.config.core.max_file_bytes)
        self._present.update(contents)
        for blob, content in contents.items():
            if content is not None and "\0" not in (text := decode(content)):
                self._texts[blob] = text

    @property
    def has_gaps(self) -> bool:
        """Whether a partial clone lacks a blob that was asked for."""
        return any(text is None and blob not in self._present for blob, text in self._texts.items())

    def can_read(self, revision: Revision) -> bool:
        """False where a loaded blob is too large or binary, or a partial clone lacks it."""
        return None not in (self._texts[revision.old_blob], self._texts[revision.blob])

    def version(self, path: str, blob: str) -> Version:
        if (path, blob) not in self._versions:
            self.load([blob])
            self._versions[path, blob] = Version(self._project, path, self._texts[blob] or "")
        return self._versions[path, blob]
