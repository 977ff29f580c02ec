"""How a language pack's resolver finds the file that an import names.

Paths start at the project's root, which is the empty string. Nothing here loads a parser.
"""

import posixpath
from collections.abc import Iterable, Iterator

from kundun.api import File, Index


def join(*parts: str) -> str:
    """Return a path without `.` and `..` steps."""
    joined = posixpath.normpath(posixpath.join(*parts))
    return "" if joined == "." else joined


def beside(file: File, path: str) -> str:
    """Return a path that is written from a file's folder."""
    return join(posixpath.dirname(file.path), path)


def folders_above(folder: str) -> Iterator[str]:
    """Yield a folder and those that hold it, the root last."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def files_above(index: Index, file: File, name: str) -> Iterator[File]:
    """Yield the files of a name in a file's folder and above it, the nearest first."""
    folders = folders_above(posixpath.dirname(file.path))
    return filter(None, (index.file(posixpath.join(folder, name)) for folder in folders))


def first_file(index: Index, *paths: str) -> list[File]:
    """Return the first of these that exists, or no file."""
    return next(([file] for file in map(index.file, paths) if file), [])


def files_ending(index: Index, tail: str) -> list[File]:
    """Return `Index.files_ending`, which reads every path, once for all that import the same."""
    return index.derived((files_ending, tail), lambda: index.files_ending(tail))


def nearest(file: File, candidates: Iterable[File]) -> list[File]:
    """Return the first of the candidates that share most folders with a file, or no file."""
    folders = list(folders_above(posixpath.dirname(file.path)))

    def shared_folders(candidate: File) -> int:
        return sum(1 for folder in folders if candidate.path.startswith(f"{folder}/"))

    closest = max(candidates, key=shared_folders, default=None)
    return [closest] if closest else []
