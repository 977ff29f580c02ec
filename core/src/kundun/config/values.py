"""`kundun.config.json`: one file, whose keys the core and the plugins declare."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import attrs

from kundun.config.settings import CoreSettings
from kundun.system.paths import CONFIG_FILE
from kundun.system.plugins import CORE, Plugins
from kundun.values.conversion import WrongValue, fold, structure
from kundun.values.errors import KundunError, did_you_mean
from kundun.values.parameters import Parameter, parameters_of
from kundun.values.rendering import printable

T = TypeVar("T")
MAX_WARNINGS = 20
DISABLED_PLUGINS = "disabledPlugins"


class InvalidConfig(KundunError):
    code = "invalid_config"

    def __init__(self, problem: str) -> None:
        super().__init__(
            f"In {CONFIG_FILE}: {problem}", "Correct it, or remove it for the default."
        )


def parse_config(text: str) -> dict[str, Any]:
    try:
        values = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InvalidConfig(
            f"the JSON breaks at {place} ({error.msg}). JSON has no comments or trailing commas."
        ) from None
    except (RecursionError, ValueError):
        raise InvalidConfig("a value is nested too deeply or is too long.") from None
    if not isinstance(values, dict):
        raise InvalidConfig("the top level must be an object, in braces.")
    return values


class Config:
    """Checked settings.

    values:  the file as it was written, unknown keys included.
    plugins: the installed plugins that it does not switch off. Those that enforce the user's
             rules stay on unless the user `allows` a key's value.
    """

    def __init__(
        self, values: Mapping[str, Any], plugins: Plugins, allows: Callable[[str, object], bool]
    ) -> None:
        self.values = values
        self._settings: dict[type, Any] = {}
        self.core = self.settings(CoreSettings)
        protects_user = plugins.constants("PROTECTS_USER")
        kept_on = [name for name in self.core.disabled_plugins if protects_user.get(name)]
        # Consent is kept in another file, which may change while this one does not.
        self.rests_on_consent = bool(kept_on)
        if kept_on and allows(DISABLED_PLUGINS, value_at(values, DISABLED_PLUGINS)):
            kept_on = []
        self.plugins = plugins.without(set(self.core.disabled_plugins) - set(kept_on))
        self.warnings = [*self._plugin_warnings(plugins, kept_on), *self._check_keys(plugins)]

    def _plugin_warnings(self, installed: Plugins, kept_on: Sequence[str]) -> Iterator[str]:
        for name in self.core.disabled_plugins[:MAX_WARNINGS]:
            if name not in self.plugins.disabled and name not in kept_on:
                offer = did_you_mean(name, set(installed.names) - {CORE})
                yield (
                    f"`disabledPlugins` names `{printable(name)}`, which is not a plugin that can "
                    f"be switched off. {offer}".strip()
                )
        if kept_on:
            yield (
                f"`disabledPlugins` would lift your rules, so {', '.join(kept_on)} stays on. "
                f"If you want it off, run `kundun trust {DISABLED_PLUGINS}`."
            )

    def _check_keys(self, installed: Plugins) -> list[str]:
        """Return a warning for each unknown key. Raises where a plugin's has a wrong value."""
        if not any(_unknown_keys(self.values, [CoreSettings])):
            return []  # which spares the import of the plugins' settings
        classes = installed.collect("kundun_settings", type)
        for cls in classes:
            self.settings(cls)
        return [
            f"{CONFIG_FILE} has the unknown key `{key}`. {did_you_mean(name, known)}".strip()
            for key, name, known in islice(_unknown_keys(self.values, classes), MAX_WARNINGS)
        ]

    def settings(self, cls: type[T]) -> T:
        if cls not in self._settings:
            try:
                self._settings[cls] = structure(cls, self.values)
            except WrongValue as error:
                raise InvalidConfig(error.sentence()) from None
        settings: T = self._settings[cls]
        return settings


def config_keys(classes: Sequence[type], prefix: str = "") -> Iterator[tuple[str, Parameter]]:
    """Yield every key that these settings classes declare, by its dotted name."""
    for cls in classes:
        for parameter in parameters_of(cls):
            if attrs.has(parameter.type):
                yield from config_keys([parameter.type], f"{prefix}{parameter.key}.")
            else:
                yield prefix + parameter.key, parameter


def with_changes(text: str, changes: Mapping[str, object]) -> str:
    """Return a config's text with dotted keys set, or removed by None. All else stays as it is."""
    from kundun.values.json_text import JsonText

    document = JsonText(text)
    for dotted, value in changes.items():
        path: list[str] = []
        found: Any = document.value
        for name in dotted.split("."):
            if not isinstance(found, dict):
                if value is not None:
                    document.set(path, {})
                found = {}
            path.append(next((key for key in found if fold(key) == fold(name)), name))
            is_there, found = path[-1] in found, found.get(path[-1])
        if value is not None:
            document.set(path, value)
        elif is_there:
            document.remove(path)
    return document.text


def value_at(values: Any, dotted: str) -> Any:
    """Return what the file says for a dotted key, or None."""
    for name in dotted.split("."):
        group = values if isinstance(values, Mapping) else {}
        values = {fold(key): value for key, value in group.items()}.get(fold(name))
    return values


def _unknown_keys(
    values: Mapping[str, Any], classes: Sequence[type], prefix: str = ""
) -> Iterator[tuple[str, str, list[str]]]:
    """Yield each unknown key in full, its last part, and the keys that could stand there."""
    declared = [parameter for cls in classes for parameter in parameters_of(cls)]
    for key, value in values.items():
        owners = [parameter for parameter in declared if fold(parameter.name) == fold(key)]
        groups: list[type] = [owner.type for owner in owners if attrs.has(owner.type)]
        if not owners and not key.startswith("$"):
            yield prefix + printable(key[:80]), key, [parameter.key for parameter in declared]
        elif groups and isinstance(value, dict):
            yield from _unknown_keys(value, groups, f"{prefix}{key}.")
