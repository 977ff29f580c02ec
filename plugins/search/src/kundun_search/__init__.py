"""Ranked and exact code search."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Operation, SearchProvider, Section, hookimpl


@hookimpl
def kundun_search_providers() -> Iterable[SearchProvider]:
    from kundun_search.providers import PROVIDERS

    return PROVIDERS


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_search.operations import OPERATIONS

    return OPERATIONS


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_search.operations import SECTIONS

    return SECTIONS
