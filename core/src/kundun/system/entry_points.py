"""The entry points of one group, as the installed distributions declare them.

Every command needs them, and importing `importlib.metadata` takes a tenth of a command's time.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from importlib import import_module
from typing import NamedTuple

METADATA_ENDINGS = (".dist-info", ".egg-info")


class EntryPoint(NamedTuple):
    """A module or an object in it. `distribution` is a name and a version."""

    name: str
    module: str
    attribute: str
    distribution: str

    def load(self) -> object:
        path = self.attribute.split(".") if self.attribute else ()
        return reduce(getattr, path, import_module(self.module))


def entry_points(group: str) -> Iterator[EntryPoint]:
    for distribution, folder in _distributions():
        section = None
        for line in map(str.strip, _declarations(folder).splitlines()):
            if line.startswith("["):
                section = line.strip("[]")
            elif section == group and "=" in line and not line.startswith("#"):
                name, _, target = line.partition("=")
                module, _, attribute = target.partition("[")[0].partition(":")
                yield EntryPoint(name.strip(), module.strip(), attribute.strip(), distribution)


def _distributions() -> list[tuple[str, str]]:
    """Return each distribution with its metadata folder. Of two namesakes, the first counts."""
    found: dict[str, tuple[str, str]] = {}
    for place in sys.path:
        with suppress(OSError):
            for folder in os.listdir(place or os.curdir):
                if folder.endswith(METADATA_ENDINGS):
                    name, _, version = folder.rpartition(".")[0].partition("-")
                    distribution = f"{name.replace('_', '-')} {version}".strip()
                    found.setdefault(name.lower(), (distribution, os.path.join(place, folder)))
    return list(found.values())


def _declarations(folder: str) -> str:
    with suppress(OSError), open(os.path.join(folder, "entry_points.txt"), "rb") as file:
        return file.read().decode(errors="replace")
    return ""
