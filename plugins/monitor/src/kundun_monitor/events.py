"""`kundun events`."""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import attrs

from kundun.api import Event, Operation, Project, limit_param, param, table, to_json

CHATTER = (".heartbeat", ".progress")
BATCH = 500


@attrs.frozen(kw_only=True)
class EventParameters:
    type: str = param(
        "",
        help="Only types that start like this. Heartbeats and progress show only when asked for.",
        hint="Prefix",
        max_length=100,
    )
    limit: int = limit_param(30)


class Events(NamedTuple):
    events: list[Event]


def _newest_first(project: Project, prefix: str) -> Iterator[Event]:
    for offset in count(0, BATCH):
        if not (batch := project.events.recent(BATCH, prefix, offset)):
            return
        yield from (event for event in batch if prefix or not event.type.endswith(CHATTER))


def get_recent_events(project: Project, given: EventParameters) -> Events:
    return Events(list(islice(_newest_first(project, given.type), given.limit)))


def render(result: Events) -> str:
    rows = [(event.at, event.type, to_json(event.data)[:120]) for event in result.events[::-1]]
    return table(rows) or "No such event is on record."


GET_RECENT_EVENTS = Operation(
    name="get_recent_events",
    summary="List what clients and processes did lately.",
    parameters=EventParameters,
    run=get_recent_events,
    render=render,
    command="events",
    tools="standard",
)
