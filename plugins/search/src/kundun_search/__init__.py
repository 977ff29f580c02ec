"""Ranked and exact code search."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Operation, Project, SearchProvider, Section, hookimpl

COMMANDS = ("search",)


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


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.code import CodeSearch
    from kundun_contracts.words import WordIndex

    if interface is CodeSearch:
        from kundun_search.service import SearchService

        return SearchService(project)
    if interface is WordIndex:
        from kundun_search.word_index import WordIndexService

        return WordIndexService(project)
    return None
