"""The core's own declarations, made through the hooks that every plugin uses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from kundun.system.plugins import hookimpl

if TYPE_CHECKING:
    from kundun.declarations.jobs import Job
    from kundun.declarations.operations import Operation, Resource
    from kundun.declarations.sections import Section
    from kundun.runtime.host import Command
    from kundun.store.migrations import Migration


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any] | Command[Any, Any]]:
    from kundun.commands import cleanup, doctor, facts, indexing, init, plugins, scan, trust

    return [
        init.INIT,
        scan.SCAN,
        *indexing.OPERATIONS,
        cleanup.CLEANUP,
        doctor.DOCTOR,
        plugins.PLUGINS,
        facts.FACTS,
        trust.TRUST,
    ]


@hookimpl
def kundun_resources() -> Iterable[Resource]:
    from kundun.commands.indexing import RECENT_CHANGES

    return [RECENT_CHANGES]


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun.commands.sections import SECTIONS

    return SECTIONS


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun.config.settings import CoreSettings

    return [CoreSettings]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun.store.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_jobs() -> Iterable[Job]:
    from kundun.commands import cleanup, scan
    from kundun.runtime.preloading import PRELOAD_JOB

    return [PRELOAD_JOB, cleanup.CLEANUP_JOB, scan.AUTO_SCAN_JOB]


@hookimpl
def kundun_hookspecs() -> Iterable[object]:
    from kundun import hookspecs

    return [hookspecs]
