"""Search code and memories by meaning. Off until the config enables it."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Event, Job, Operation, Project, SearchProvider, Section, hookimpl

COMMANDS = ("embed",)


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_semantic.settings import SemanticSettings

    return [SemanticSettings]


@hookimpl
def kundun_search_providers() -> Iterable[SearchProvider]:
    from kundun_semantic.declarations import PROVIDERS

    return PROVIDERS


@hookimpl
def kundun_jobs() -> Iterable[Job]:
    from kundun_semantic.declarations import JOBS

    return JOBS


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_semantic.declarations import SECTIONS

    return SECTIONS


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_semantic.operations import EMBED

    return [EMBED]


@hookimpl
def kundun_event(project: Project, event: Event) -> None:
    if event.type == "index.left_out":
        from kundun_semantic.catalog import forget_summaries

        forget_summaries(project)
