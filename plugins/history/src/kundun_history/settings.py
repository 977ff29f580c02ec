"""This plugin's config keys."""

import attrs

from kundun.api import param


@attrs.frozen(kw_only=True)
class LogSettings:
    depth: int = param(
        5_000,
        help="How many of the latest commits to read. 0 reads none.",
        minimum=0,
        maximum=100_000,
    )


@attrs.frozen(kw_only=True)
class HistorySettings:
    history: LogSettings = LogSettings()
