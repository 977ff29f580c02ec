"""Providers, the job and sections. While the plugin is off, they import nothing more."""

from kundun.api import (
    Cleanup,
    CleanupResult,
    Health,
    HealthResult,
    Hit,
    Job,
    Project,
    SearchProvider,
    SearchQuery,
    Section,
)
from kundun_semantic.settings import settings_of

OFF_SECONDS = 30.0


def _search_code(project: Project, query: SearchQuery) -> list[Hit]:
    if not settings_of(project).enabled:
        return []
    from kundun_semantic.search import code

    return code(project, query)


def _search_memories(project: Project, query: SearchQuery) -> list[Hit]:
    if not settings_of(project).enabled:
        return []
    from kundun_semantic.search import memories

    return memories(project, query)


def _embed_some(project: Project) -> float:
    if not settings_of(project).enabled:
        return OFF_SECONDS
    from kundun_semantic.backfill import embed_some

    return embed_some(project)


def _health(project: Project, request: Health) -> HealthResult:
    if not settings_of(project).enabled:
        return HealthResult()
    from kundun_semantic.sections import health

    return health(project, request)


def _cleanup(project: Project, request: Cleanup) -> CleanupResult:
    if not settings_of(project).enabled:
        return CleanupResult()
    from kundun_semantic.sections import cleanup

    return cleanup(project, request)


PROVIDERS = (
    SearchProvider(name="semantic", search=_search_code, weight=0.3),
    SearchProvider(name="semantic", corpus="memories", search=_search_memories),
)
JOBS = (Job(name="semantic", run=_embed_some, delay=3),)
SECTIONS = (Section(Health, _health), Section(Cleanup, _cleanup))
