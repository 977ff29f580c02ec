"""Which records a knowledge store holds, so that two copies of it can be compared."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress

import apsw
from msgspec import Struct

REMOVED = "\U0010ffff"  # a version that sorts after every other


class RecordKind(Struct, frozen=True, kw_only=True):
    """A kind of record that a plugin keeps in the knowledge store.

    A snapshot is kept for as long as it holds a record, or a version of one, that no newer
    snapshot does. Answer the `Restore` request too, to take such records back.

    versions: SQL that gives each record's key, which is the same in every copy, and a text that
              sorts later after each edit, such as a timestamp.
    removed:  SQL that gives the keys of records that were removed on purpose.
    """

    noun: str
    plural: str
    versions: str
    removed: str | None = None


Versions = Mapping[tuple[RecordKind, str], str]


def versions_in(db: apsw.Connection, kinds: Iterable[RecordKind]) -> Versions:
    """Return the version of each record, by its kind and key."""
    versions: dict[tuple[RecordKind, str], str] = {}
    for kind in kinds:
        if kind.removed:
            with suppress(apsw.SQLError):  # an older store, or one without that plugin's tables
                versions |= {(kind, str(key)): REMOVED for (key,) in db.execute(kind.removed)}
        with suppress(apsw.SQLError):
            versions |= {(kind, str(key)): str(at) for key, at in db.execute(kind.versions)}
    return versions


def missing_from(store: Versions, copy: Versions) -> Versions:
    """Return the records of a copy that a store lacks, or has in an earlier version."""
    return {
        record: version
        for record, version in copy.items()
        if version != REMOVED and (record not in store or store[record] < version)
    }


def count_by_kind(versions: Versions) -> Counter[RecordKind]:
    return Counter(kind for (kind, _), version in versions.items() if version != REMOVED)
