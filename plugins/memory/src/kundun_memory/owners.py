"""Which project's store holds a memory: the current project's, or the user's.

The user's store is that of a project with no code, in Kundun's data folder. So it is migrated,
snapshotted, exported and restored as any other is.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Literal, Protocol, TypeVar

import apsw
import attrs

from kundun.api import Git, KundunError, Project, describe
from kundun_memory import store
from kundun_memory.model import FIRST_USER_ID
from kundun_memory.selection import EVERY

Scope = Literal["project", "user"]
T = TypeVar("T")


class HasId(Protocol):
    @property
    def id(self) -> int: ...


P = TypeVar("P", bound=HasId)


def is_user_store(project: Project) -> bool:
    return project.root == store.user_root()


def user_stores(project: Project) -> list[Project]:
    """Return the user's store, if there is one beside this project's. Asking creates nothing."""
    root = store.user_root()
    return [project.host.project(root)] if root.is_dir() and root != project.root else []


def tracked_at(project: Project, place: Path) -> set[Path]:
    """Return the files at a place that came with a repository, and so may not be the user's words.

    What the user brings into their own store counts as theirs.
    """
    if is_user_store(project) or not place.exists():
        return set()
    folder = place if place.is_dir() else place.parent
    listed = Git(folder).run("ls-files", "-z", "--recurse-submodules", "--", str(place)) or ""
    return {folder / name for name in listed.split("\0") if name}


@contextmanager
def visiting(project: Project, other: Project) -> Iterator[Project]:
    """Use another project within the current call, which gets its notes. No first scan starts."""
    if other is project:
        yield project
        return
    with other.scope(attrs.evolve(project.caller, wait_limit=0)) as call:
        yield other
    for note in call.notes:
        project.note(f"Your memories for every project: {note}" if is_user_store(other) else note)


@contextmanager
def in_scope(project: Project, scope: Scope) -> Iterator[Project]:
    """Use the project that keeps the memories of a scope."""
    owner = project
    if scope == "user":
        store.user_root().mkdir(parents=True, exist_ok=True, mode=0o700)
        owner = project.host.project(store.user_root())
    with visiting(project, owner):
        yield owner


def from_each(project: Project, stores: Iterable[Project], read: Callable[[Project], T]) -> list[T]:
    """Read from several stores. Another's that cannot be read is left out, with a note."""
    results = []
    for other in stores:
        try:
            with visiting(project, other):
                results.append(read(other))
        except (KundunError, apsw.Error, OSError) as error:
            if other is project:
                raise
            project.note(f"The memories of {other.root} were left out. {describe(error)}")
    return results


def from_both(project: Project, read: Callable[[Project], Iterable[T]]) -> list[T]:
    """Return what `read` finds in the project's store, and then in the user's."""
    stores = [project, *user_stores(project)]
    return [item for items in from_each(project, stores, lambda s: [*read(s)]) for item in items]


def in_own_store(run: Callable[[Project, P], T]) -> Callable[[Project, P], T]:
    """Have an operation on a memory run in the store that holds the memory."""

    @wraps(run)
    def routed(project: Project, given: P) -> T:
        with visiting(project, owner_of(project, given.id)) as owner:
            return run(owner, given)

    return routed


def owner_of(project: Project, memory_id: int) -> Project:
    if memory_id < FIRST_USER_ID or store.count(project.knowledge.db, EVERY.among([memory_id])):
        return project
    return next(iter(user_stores(project)), project)
