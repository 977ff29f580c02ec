"""Providers, the job and sections. While the plugin is off, they import nothing more."""

from collections.abc import Callable
from typing import TypeVar

from kundun.api import (
    Cleanup,
    CleanupResult,
    Health,
    HealthResult,
    Job,
    Project,
    SearchProvider,
    Section,
    lazy,
)
from kundun_semantic.settings import settings_of

T = TypeVar("T")
OFF_SECONDS = 30.0


def _if_enabled(name: str, otherwise: T) -> Callable[..., T]:
    """Return a function that runs the one of this name, or while it is off returns `otherwise`."""
    function = lazy(name)

    def run(project: Project, *arguments: object) -> T:
        result: T = function(project, *arguments) if settings_of(project).enabled else otherwise
        return result

    return run


PROVIDERS = (
    SearchProvider(
        name="semantic", search=_if_enabled("kundun_semantic.search:code", ()), weight=0.3
    ),
    SearchProvider(
        name="semantic",
        corpus="memories",
        search=_if_enabled("kundun_semantic.search:memories", ()),
    ),
)
JOBS = (
    Job(
        name="semantic",
        run=_if_enabled("kundun_semantic.backfill:embed_some", OFF_SECONDS),
        delay=3,
    ),
)
SECTIONS = (
    Section(Health, _if_enabled("kundun_semantic.sections:health", HealthResult())),
    Section(Cleanup, _if_enabled("kundun_semantic.sections:cleanup", CleanupResult())),
)
