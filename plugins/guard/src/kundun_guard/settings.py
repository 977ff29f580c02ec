"""The config keys of the guard."""

import attrs

from kundun.api import param


@attrs.frozen(kw_only=True)
class AlertSettings:
    enabled: bool = param(True, help="Raise alerts while `kundun watch` or the daemon runs.")
    include: tuple[str, ...] = param(
        (), help="Gitignore-style patterns of the files to watch. Empty means all."
    )
    exclude: tuple[str, ...] = param((), help="Patterns of files that raise no alert.")
    debounce_seconds: float = param(
        1, help="How long a file must rest before it is judged.", minimum=0, maximum=3_600
    )
    repeat_after_hours: float = param(
        24, help="How long an alert is not raised again.", minimum=0, maximum=8_760
    )
    channels: dict[str, bool] = param(
        attrs.Factory(dict),
        help="A channel set to false is silent: `desktop`, `file`, `log`, `events` or a plugin's.",
    )


@attrs.frozen(kw_only=True)
class GuardSettings:
    alerts: AlertSettings = AlertSettings()
