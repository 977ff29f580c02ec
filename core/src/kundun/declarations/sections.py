"""Joint answers: one plugin asks, and each that has something to say adds its share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import attrs

from kundun.project.changes import FileChange
from kundun.project.project import Project
from kundun.values.places import Span

Q = TypeVar("Q")


@attrs.frozen(eq=False)
class Section(Generic[Q]):
    """A share of the answer to one class of request. A plugin may define further classes.

    `build` returns reply keys. Among shares, lists are joined and mappings are merged.
    """

    request: type[Q]
    build: Callable[[Project, Q], Mapping[str, Any]]


class CodeContext(NamedTuple):
    """What is known about some code: `relatedMemories`, `relatedTasks`, `diagnostics`."""

    spans: Sequence[Span]


class Summary(NamedTuple):
    """The project at a glance."""


class Brief(NamedTuple):
    """What happened since the last hand-off's timestamp, or None when there was none."""

    since: str | None


class Find(NamedTuple):
    """Whatever matches a question, under one key for each kind of thing."""

    query: str
    limit: int


class Check(NamedTuple):
    """A verdict on a change."""

    changes: Sequence[FileChange]


class Health(NamedTuple):
    """Measured state: `{"components": {name: Component}}`. Must not refresh the index."""


class Component(NamedTuple):
    status: Literal["ok", "warning", "error"]
    detail: str


class Metrics(NamedTuple):
    """Current counts, such as `memoryCount`. Must not refresh the index."""


class Cleanup(NamedTuple):
    """Remove what is over, and count it. A dry run changes nothing and counts the same."""

    dry_run: bool


class Doctor(NamedTuple):
    """Look for faults, mend the safe ones if asked, and return `{"problems": [Problem]}`."""

    fix: bool


class Problem(NamedTuple):
    area: str
    problem: str
    mend: str
    fixed: bool = False


def merge(answer: dict[str, Any], share: Mapping[str, Any]) -> None:
    for key, value in share.items():
        if isinstance(answer.get(key), dict):
            merge(answer[key], value)
        elif isinstance(answer.get(key), list):
            answer[key] += value
        else:
            answer[key] = value
