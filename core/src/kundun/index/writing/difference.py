"""How the disk differs from the index, and what a scan did about it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import apsw
import attrs

from kundun.index.schema import under
from kundun.index.selecting.walk import Found


class FileError(NamedTuple):
    path: str
    message: str


@attrs.define
class Changes:
    new: list[str] = attrs.Factory(list)
    changed: list[str] = attrs.Factory(list)
    removed: list[str] = attrs.Factory(list)
    errors: list[FileError] = attrs.Factory(list)

    def __len__(self) -> int:
        return len(self.new) + len(self.changed) + len(self.removed)


class Difference(NamedTuple):
    """The files whose stamp is not the stored one, and the stored paths that are gone."""

    suspects: dict[str, Found]
    gone: list[str]

    @property
    def is_empty(self) -> bool:
        return not (self.suspects or self.gone)


def compare(db: apsw.Connection, found: Mapping[str, Found], starts: Sequence[str]) -> Difference:
    """Compare below each of `starts`, where an empty path is the root."""
    stored: dict[str, int] = {}
    for table in ("files", "skipped_files"):
        query = f"SELECT relative_path, stamp FROM {table}"
        if "" in starts:
            stored.update(db.execute(query))
        else:
            places = [{"under": start} for start in starts]
            stored.update(db.executemany(f"{query} WHERE {under('relative_path')}", places))
    suspects = {path: file for path, file in found.items() if stored.pop(path, None) != file.stamp}
    return Difference(suspects, list(stored))
