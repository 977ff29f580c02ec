"""Results on disk, which hold for as long as the code that computed them is installed."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from typing import Any, TypeVar

from msgspec import DecodeError

from kundun.api import DiskCache, File, Project
from kundun_graph.resolution.packing import CODECS, Codec, NotPlain, pack, unpack

T = TypeVar("T")
LIBRARIES = ("kundun_contracts", "kundun_treesitter")  # plugins share them, and they are none
SOURCE_ENDINGS = (".py", ".scm", ".so", ".pyd")


def stored(
    cache: DiskCache,
    key: str,
    work: Callable[[], Iterable[T]],
    file: File | None = None,
    *,
    codecs: Mapping[str, Codec] = CODECS,
    keep_if: Callable[[], bool] = lambda: True,
) -> tuple[T, ...]:
    """Return what `work` yields or once did. Only plain data is kept."""
    if blob := cache.get(key, file):
        with suppress(DecodeError, LookupError, TypeError, AttributeError):
            return unpack(blob, codecs)
    found = tuple(work())
    with suppress(NotPlain):
        if keep_if():
            cache.put(key, pack(found, codecs), file)
    return found


def code_version(project: Project) -> str:
    """Return, through `project.state`, a value that changes with any plugin's code.

    Version numbers would not do: they stay the same while someone writes a plugin.
    """
    packages = {module.partition(".")[0] for module in project.plugins.modules}
    sources = [status for name in sorted({*packages, *LIBRARIES}) for status in _sources_of(name)]
    program = os.stat(sys.executable).st_mtime_ns  # a frozen one holds the code itself
    return sha256(ascii((program, sources)).encode()).hexdigest()[:16]


def _sources_of(package: str) -> Iterator[tuple[Any, ...]]:
    with suppress(ImportError, OSError, ValueError):
        spec = find_spec(package)
        if spec and spec.submodule_search_locations:
            for folder in spec.submodule_search_locations:
                yield from _sources_in(folder)
        elif spec and spec.origin:
            yield spec.origin, os.stat(spec.origin).st_mtime_ns


def _sources_in(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith(SOURCE_ENDINGS):
            yield entry.path, entry.stat().st_size, entry.stat().st_mtime_ns
        elif entry.name != "__pycache__" and entry.is_dir(follow_symlinks=False):
            yield from _sources_in(entry.path)
