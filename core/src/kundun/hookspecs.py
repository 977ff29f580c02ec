"""The hooks that a plugin may implement.

Each is called when its declarations are first needed, so a plugin imports its own modules
inside the hook. If a hook raises, its declarations are left out, and `kundun plugins` and
health report why. Order has no meaning.
"""

from collections.abc import Iterable
from typing import Any

from kundun.declarations.jobs import Job
from kundun.declarations.operations import Operation, Prompt, Resource
from kundun.declarations.providers import SearchProvider
from kundun.declarations.resolvers import Resolver
from kundun.declarations.rules import Rule
from kundun.declarations.sections import Section
from kundun.project.project import Project
from kundun.runtime.host import Command
from kundun.store.events import Event
from kundun.store.migrations import Migration
from kundun.store.records import RecordKind
from kundun.system.plugins import hookspec
from kundun.values.languages import Extractor, Language


@hookspec
def kundun_languages() -> Iterable[Language]:
    """Return the languages that this plugin recognises. Called before every scan: stay light."""
    return ()


@hookspec
def kundun_extractors() -> Iterable[Extractor]:
    """Return this plugin's symbol extractors. Called before every scan: stay light."""
    return ()


@hookspec
def kundun_resolvers() -> Iterable[Resolver]:
    """Return how this plugin's languages map imports to files. Called to resolve references."""
    return ()


@hookspec
def kundun_rules() -> Iterable[Rule]:
    """Return this plugin's diagnostics rules. Called when diagnostics first run."""
    return ()


@hookspec
def kundun_search_providers() -> Iterable[SearchProvider]:
    """Return this plugin's ranked searches. Called before every scan, for the rows they need."""
    return ()


@hookspec
def kundun_operations() -> Iterable[Operation[Any, Any] | Command[Any, Any]]:
    """Return this plugin's operations and commands. Called until the one asked for is found."""
    return ()


@hookspec
def kundun_resources() -> Iterable[Resource]:
    """Return this plugin's MCP resources. Called when a client lists or reads one."""
    return ()


@hookspec
def kundun_prompts() -> Iterable[Prompt]:
    """Return this plugin's MCP prompts. Called when a client lists or gets one."""
    return ()


@hookspec
def kundun_sections() -> Iterable[Section[Any]]:
    """Return this plugin's sections. Called when the first request is made."""
    return ()


@hookspec
def kundun_service(project: Project, interface: type) -> object | None:
    """Return this plugin's implementation of an abstract class, or None if it has none.

    Called for each `Project.service`, so compare the class before importing anything. The first
    plugin to answer wins, and the errors of its methods reach whoever calls them.
    """


@hookspec
def kundun_settings() -> Iterable[type]:
    """Return attrs classes whose fields are this plugin's config keys. Called to check a config."""
    return ()


@hookspec
def kundun_migrations() -> Iterable[Migration]:
    """Return the steps that make this plugin's tables, oldest first. Called as a store opens."""
    return ()


@hookspec
def kundun_records() -> Iterable[RecordKind]:
    """Return the kinds of knowledge that this plugin keeps. Called for a snapshot: stay light."""
    return ()


@hookspec
def kundun_jobs() -> Iterable[Job]:
    """Return this plugin's recurring work. Called when a long-lived process starts to serve."""
    return ()


@hookspec
def kundun_event(project: Project, event: Event) -> None:
    """Handle an event of this process, in the thread that raised it.

    Called for every event, so test its type before importing anything. A failure is reported
    and never reaches the caller.
    """


@hookspec
def kundun_hookspecs() -> Iterable[object]:
    """Return modules that hold this plugin's own hookspecs. Called to check plugins.

    Implement another plugin's hook with `optionalhook=True`, since that plugin may be absent.
    """
    return ()
