"""Providers, the job and shares. While the plugin is off, they import nothing more."""

from collections.abc import Callable
from typing import Any

from kundun.api import Cleanup, Health, Job, Project, SearchProvider, Section, deferred
from kundun_semantic.settings import settings_of

OFF_SECONDS = 30.0


def _if_enabled(function: str, otherwise: object) -> Callable[..., Any]:
    def run(project: Project, *arguments: object) -> Any:
        if not settings_of(project).enabled:
            return otherwise
        return deferred(f"kundun_semantic.{function}")(project, *arguments)

    return run


PROVIDERS = (
    SearchProvider(name="semantic", search=_if_enabled("search:code", ()), weight=0.3),
    SearchProvider(name="semantic", corpus="memories", search=_if_enabled("search:memories", ())),
)
JOBS = (Job(name="semantic", run=_if_enabled("filling:take_turn", OFF_SECONDS), delay=3),)
SECTIONS = (
    Section(Health, _if_enabled("shares:health", {})),
    Section(Cleanup, _if_enabled("shares:cleanup", {})),
)
