"""Brings the project's instruction files and decision records to the code that they are about."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Operation, Project, Section, hookimpl

COMMANDS = ("drift",)


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_documents.operations import CHECK_DOCUMENTS

    return [CHECK_DOCUMENTS]


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_documents.sections import SECTIONS

    return SECTIONS


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.documents import Documents

    if interface is Documents:
        from kundun_documents.sections import DocumentService

        return DocumentService(project)
    return None
