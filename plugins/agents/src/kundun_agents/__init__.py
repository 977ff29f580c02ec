"""Client set-up and hooks for coding agents."""

from collections.abc import Iterable
from typing import Any

from kundun.api import (
    Brief,
    Command,
    Event,
    Migration,
    Operation,
    Project,
    Section,
    hookimpl,
    lazy,
)

COMMANDS = ("install", "uninstall", "instructions", "hook", "hooks")
PROTECTS_USER = True


@hookimpl
def kundun_operations() -> Iterable[Command[Any, Any] | Operation[Any, Any]]:
    from kundun_agents import answers, commands

    return [*commands.COMMANDS, answers.LIST_HOOK_ANSWERS]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_agents.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_event(project: Project, event: Event) -> None:
    if event.type == "index.completed" and event.data.get("removed"):
        from kundun_agents.excluded import forget_after_scan

        forget_after_scan(project, event)


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    return [Section(Brief, lazy("kundun_agents.hooks.handoff:brief"))]
