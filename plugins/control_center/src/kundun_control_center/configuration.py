"""The operations behind the settings screen. Neither can grant consent: only `kundun trust` can."""

import typing
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from kundun.api import (
    Extractor,
    InvalidArgument,
    NoParameters,
    Operation,
    Parameter,
    Project,
    config_keys,
    did_you_mean,
    param,
    parameters_of,
)

# A wrong value for one of these would lock the page out, so that it could not undo the change.
FILE_ONLY = ("databasePath", "desktop.enabled", "desktop.localApiHost")
NEED_RESTART = ("desktop.localApiPort", "desktop.launchMcpAutomatically")
KINDS = {bool: "switch", int: "number", float: "number", str: "text", tuple: "list", dict: "table"}


@attrs.frozen(kw_only=True)
class Changes:
    changes: dict[str, Any] = param(help="New values by dotted key. Null restores the default.")


class Setting(NamedTuple):
    key: str
    kind: str
    value: Any
    default: Any
    help: str
    choices: Sequence[str] = ()
    file_only: bool = False
    needs_restart: bool = False


def _declared(project: Project) -> dict[str, tuple[type, Parameter]]:
    classes = project.plugins.collect("kundun_settings", type)
    return {key: (cls, parameter) for cls in classes for key, parameter in config_keys([cls])}


def _current(project: Project, cls: type, key: str) -> Any:
    value: Any = project.settings(cls)
    for name in key.split("."):
        field = next(field for field in parameters_of(type(value)) if field.key == name)
        value = getattr(value, field.name)
    return value


def get_settings(project: Project, _: NoParameters) -> dict[str, Any]:
    settings = [
        Setting(
            key=key,
            kind=KINDS.get(typing.get_origin(parameter.type) or parameter.type, "text"),
            value=_current(project, cls, key),
            default=parameter.default,
            help=parameter.options.help,
            choices=parameter.choices,
            file_only=key in FILE_ONLY,
            needs_restart=key in NEED_RESTART,
        )
        for key, (cls, parameter) in _declared(project).items()
    ]
    known = project.languages
    parsed = {
        extractor.language for extractor in project.plugins.collect("kundun_extractors", Extractor)
    }
    return {"settings": settings, "languages": {name: known.is_on(name) for name in sorted(parsed)}}


def update_settings(project: Project, given: Changes) -> dict[str, Any]:
    declared = _declared(project)
    tables = tuple(
        key for key, (_, field) in declared.items() if typing.get_origin(field.type) is dict
    )
    for key in given.changes:
        if key in FILE_ONLY:
            raise InvalidArgument(f"`{key}` is not changed here.", "Edit kundun.config.json.")
        if key not in declared and key.rpartition(".")[0] not in tables:
            raise InvalidArgument(f"There is no setting `{key[:80]}`.", did_you_mean(key, declared))
    if given.changes:
        project.update_config(given.changes)
        project.emit("config.updated", keys=list(given.changes))
    return {
        "changed": list(given.changes),
        "needsRestart": [key for key in given.changes if key in NEED_RESTART],
    }


OPERATIONS: list[Operation[Any, Any]] = [
    Operation(
        name="get_settings",
        summary="List every config key with its value, its default and its help.",
        parameters=NoParameters,
        run=get_settings,
    ),
    Operation(
        name="update_settings",
        summary="Change keys of kundun.config.json. One wrong value changes nothing.",
        details="A value that reaches outside the project has no effect until `kundun trust KEY`.",
        parameters=Changes,
        run=update_settings,
        effect="write",
    ),
]
