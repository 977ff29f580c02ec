"""The operations behind the settings screen. Neither can grant consent: only `kundun trust` can."""

import typing
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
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
    structure_arguments,
)

# A wrong value for one of these would lock the page out, so that it could not undo the change.
FILE_ONLY = ("databasePath", "desktop.enabled", "desktop.localApiHost")
PORT, DISABLED_PLUGINS = "desktop.localApiPort", "disabledPlugins"
NEED_RESTART = (PORT, "desktop.launchMcpAutomatically", DISABLED_PLUGINS)
OWN_PLUGINS = ("control_center", "daemon")
SYSTEM_PORTS = range(1, 1024)
# The Fetch standard's "bad ports" above those
BLOCKED_PORTS = {1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6679, 6697}
BLOCKED_PORTS |= {*range(6665, 6670), 10080}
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


def _value_in(settings: object, key: str) -> Any:
    value: Any = settings
    for name in key.split("."):
        field = next(field for field in parameters_of(type(value)) if field.key == name)
        value = getattr(value, field.name)
    return value


class RunningSettings:
    """The values that this process's daemon started with, of the keys that need a restart."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._values: dict[str, Any] = {}

    def take(self) -> None:
        self._values = self._configured()

    def outdated(self) -> list[str]:
        configured = self._configured()
        return [key for key, value in self._values.items() if configured.get(key) != value]

    def _configured(self) -> dict[str, Any]:
        declared = _declared(self._project)
        keys = (key for key in NEED_RESTART if key in declared)
        return {key: _value_in(self._project.settings(declared[key][0]), key) for key in keys}


def _refuse_lockout(cls: type, key: str, given: object) -> None:
    """Raise if the pages could no longer be opened with this value, and so not take it back."""
    nested: Any = reduce(lambda inner, name: {name: inner}, reversed(key.split(".")), given)
    value = None
    with suppress(InvalidArgument):  # saving it says what is wrong
        value = _value_in(structure_arguments(cls, nested, local=True), key)
    if key == PORT and (value in SYSTEM_PORTS or value in BLOCKED_PORTS):
        reason = "the system reserves" if value in SYSTEM_PORTS else "browsers refuse to open"
        raise InvalidArgument(
            f"`{key}` cannot be {value}, a port that {reason}.", "Choose another, or 0 for any."
        )
    disabled = value if key == DISABLED_PLUGINS else None
    if needed := [name for name in disabled or () if name in OWN_PLUGINS]:
        raise InvalidArgument(
            f"`{key}` cannot name {' or '.join(needed)} here: the Control Center needs it.",
            "To switch it off anyway, edit kundun.config.json.",
        )


def get_settings(project: Project, _: NoParameters) -> dict[str, Any]:
    settings = [
        Setting(
            key=key,
            kind=KINDS.get(typing.get_origin(parameter.type) or parameter.type, "text"),
            value=_value_in(project.settings(cls), key),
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
    return {
        "settings": settings,
        "languages": {name: known.is_on(name) for name in sorted(parsed)},
        "needsRestart": project.state(RunningSettings).outdated(),
    }


def update_settings(project: Project, given: Changes) -> dict[str, Any]:
    declared = _declared(project)
    tables = tuple(
        key for key, (_, field) in declared.items() if typing.get_origin(field.type) is dict
    )
    for key, value in given.changes.items():
        if key in FILE_ONLY:
            raise InvalidArgument(f"`{key}` is not changed here.", "Edit kundun.config.json.")
        if key not in declared and key.rpartition(".")[0] not in tables:
            raise InvalidArgument(f"There is no setting `{key[:80]}`.", did_you_mean(key, declared))
        if key in (PORT, DISABLED_PLUGINS):
            _refuse_lockout(declared[key][0], key, value)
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
