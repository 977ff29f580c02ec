"""Runs diagnostics rules and stores their findings."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Event, Job, Migration, Operation, Project, Resource, Section, hookimpl, lazy

COMMANDS = ("diagnostics",)


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_diagnostics.operations import LIST_FINDINGS, RUN_DIAGNOSTICS

    return [RUN_DIAGNOSTICS, LIST_FINDINGS]


@hookimpl
def kundun_resources() -> Iterable[Resource]:
    from kundun_diagnostics.operations import RESOURCE

    return [RESOURCE]


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun.api import Check, Cleanup, CodeContext, Find, Health, Metrics, Summary

    builders = {
        CodeContext: "code_context",
        Summary: "summary",
        Find: "find",
        Check: "check",
        Health: "health",
        Metrics: "metrics",
        Cleanup: "cleanup",
    }
    return [
        Section(request, lazy(f"kundun_diagnostics.sections:{name}"))
        for request, name in builders.items()
    ]


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_diagnostics.settings import Settings

    return [Settings]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_diagnostics.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_jobs() -> Iterable[Job]:
    backlog = lazy("kundun_diagnostics.backlog:check_some")
    spare = lazy("kundun_diagnostics.checker:start_spare_worker")
    return [
        Job(name="diagnostics", run=backlog, roles=("daemon",)),
        Job(name="diagnostics-worker", run=spare, roles=("mcp",), delay=1.5),
    ]


@hookimpl
def kundun_event(project: Project, event: Event) -> None:
    if event.type == "index.left_out":
        from kundun_diagnostics.findings import forget

        with project.stores.index_writer.writing() as db:
            forget(db, event.data["paths"])


@hookimpl
def kundun_hookspecs() -> Iterable[object]:
    from kundun_diagnostics import hookspecs

    return [hookspecs]
