"""Client set-up and hooks for coding agents."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Command, Migration, hookimpl

DELIVERIES = """
CREATE TABLE hook_deliveries (
    conversation TEXT NOT NULL,
    memory_id INTEGER NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (conversation, memory_id)
) WITHOUT ROWID
"""


@hookimpl
def kundun_operations() -> Iterable[Command[Any, Any]]:
    from kundun_agents.commands import COMMANDS

    return COMMANDS


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    return [Migration(name="deliveries", store="activity", apply=DELIVERIES)]
