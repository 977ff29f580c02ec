"""`TeamMemories` as operations, which plugins written for 0.1 reach through `Project.call`."""

from typing import Any

import attrs

from kundun.api import NoParameters, Operation, Project, Reply, param
from kundun_contracts.memories import TeamMemories


@attrs.frozen(kw_only=True)
class TextParameters:
    text: str = param(help="A team memory's Markdown.")


@attrs.frozen(kw_only=True)
class ApplyParameters(TextParameters):
    as_copy: bool = param(False, help="Store it as a new memory, beside the one of its uid.")


@attrs.frozen(kw_only=True)
class UidParameters:
    uid: str = param(help="The memory's uid.", max_length=64)


def _team(project: Project) -> TeamMemories:
    from kundun_memory.team import TeamService

    return TeamService(project)


def list_team_memories(project: Project, _: NoParameters) -> Reply:
    return {"memories": _team(project).shared(), "private": _team(project).private_uids()}


def withdraw_team_memory(project: Project, given: UidParameters) -> Reply:
    _team(project).withdraw(given.uid)
    return {}


TEAM: list[Operation[Any, Any]] = [
    Operation(
        name="list_team_memories",
        summary="The memories that are marked for the team, and the uids of the private ones.",
        parameters=NoParameters,
        run=list_team_memories,
        local=True,
    ),
    Operation(
        name="read_team_memory",
        summary="Check a team memory's text, and give it in its standard form.",
        parameters=TextParameters,
        run=lambda project, given: _team(project).read(given.text),
        local=True,
    ),
    Operation(
        name="apply_team_memory",
        summary="Store a team memory's text. What it replaces stays in the history.",
        parameters=ApplyParameters,
        run=lambda project, given: _team(project).apply(given.text, as_copy=given.as_copy),
        effect="write",
        local=True,
    ),
    Operation(
        name="withdraw_team_memory",
        summary="Delete, recoverably, a memory that the team has deleted.",
        parameters=UidParameters,
        run=withdraw_team_memory,
        effect="write",
        local=True,
    ),
]
