"""Providers, the job and shares. While the plugin is off, they import nothing more."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from kundun.api import Cleanup, Health, Job, Project, SearchProvider, Section
from kundun_semantic.settings import settings_of

T = TypeVar("T")
OFF_SECONDS = 30.0


def _if_enabled(module: str, function: str, otherwise: T) -> Callable[..., T]:
    def run(project: Project, *arguments: Any) -> T:
        if not settings_of(project).enabled:
            return otherwise
        result: T = getattr(import_module(f"kundun_semantic.{module}"), function)(
            project, *arguments
        )
        return result

    return run


PROVIDERS = (
    SearchProvider(name="semantic", search=_if_enabled("search", "code", ()), weight=0.5),
    SearchProvider(
        name="semantic", corpus="memories", search=_if_enabled("search", "memories", ())
    ),
)
JOBS = (Job(name="semantic", run=_if_enabled("filling", "take_turn", OFF_SECONDS), delay=3),)
SECTIONS = (
    Section(Health, _if_enabled("shares", "health", {})),
    Section(Cleanup, _if_enabled("shares", "cleanup", {})),
)
