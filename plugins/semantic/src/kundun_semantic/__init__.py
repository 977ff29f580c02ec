"""Search code and memories by meaning. Off until the config enables it."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Job, Operation, SearchProvider, Section, hookimpl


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
