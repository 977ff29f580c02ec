"""Sections: one plugin makes a request, and each that has something to say contributes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import apsw
from msgspec import Struct

from kundun.declarations.results import (
    BriefResult,
    CheckResult,
    CleanupResult,
    CodeContextResult,
    DoctorResult,
    FindResult,
    HealthResult,
    MetricsResult,
    SummaryResult,
)
from kundun.project.changes import FileChange
from kundun.project.project import Project
from kundun.values.contributions import Result
from kundun.values.places import Span

Q = TypeVar("Q")


class Section(Struct, Generic[Q], frozen=True, eq=False):
    """A plugin's contribution to one class of request. A plugin may define further classes.

    `build` returns the request's `result_type`. A result of another shape, or an exception, is
    left out of the answer and reported with the plugin's name.
    """

    request: type[Q]
    build: Callable[[Project, Q], Result | Mapping[str, Any]]


class CodeContext(NamedTuple):
    """What is known about some code. Diagnostics take time, so an asker may do without."""

    spans: Sequence[Span]
    with_diagnostics: bool = True

    @property
    def result_type(self) -> type[CodeContextResult]:
        return CodeContextResult


class Summary(NamedTuple):
    """The project at a glance."""

    @property
    def result_type(self) -> type[SummaryResult]:
        return SummaryResult


class Brief(NamedTuple):
    """What happened since the last hand-off's timestamp, which is None if there was none."""

    since: str | None

    @property
    def result_type(self) -> type[BriefResult]:
        return BriefResult


class Find(NamedTuple):
    """A request for whatever matches a query. `knowledge_only` leaves out code and findings."""

    query: str
    limit: int
    knowledge_only: bool = False

    @property
    def result_type(self) -> type[FindResult]:
        return FindResult


class Check(NamedTuple):
    """What is wrong with a change. A git hook, which must be quick, wants `violations_only`."""

    changes: Sequence[FileChange]
    violations_only: bool = False

    @property
    def result_type(self) -> type[CheckResult]:
        return CheckResult


class Health(NamedTuple):
    """The measured state of each component. A section must not refresh the index."""

    @property
    def result_type(self) -> type[HealthResult]:
        return HealthResult


class Metrics(NamedTuple):
    """A request for current counts. A section must not refresh the index."""

    @property
    def result_type(self) -> type[MetricsResult]:
        return MetricsResult


class Cleanup(NamedTuple):
    """Remove what has expired, and count it. A dry run changes nothing and counts the same."""

    dry_run: bool

    @property
    def result_type(self) -> type[CleanupResult]:
        return CleanupResult


class Doctor(NamedTuple):
    """Look for problems and, if asked, fix those that are safe to fix."""

    fix: bool

    @property
    def result_type(self) -> type[DoctorResult]:
        return DoctorResult


class Restore(NamedTuple):
    """Add to the knowledge store what a copy of it holds, and lose nothing that is there.

    source:  a snapshot, in memory and in today's format.
    revives: whether records that were removed on purpose come back too.
    """

    source: apsw.Connection
    revives: bool = False

    @property
    def result_type(self) -> type[Result]:
        return Result
