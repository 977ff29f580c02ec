"""The hook by which other plugins deliver alerts."""

from collections.abc import Callable, Iterable

from kundun.api import Project, Reply, hookspec

Channel = tuple[str, Callable[[Project, Reply], None]]


@hookspec
def kundun_alert_channels() -> Iterable[Channel]:
    """Return pairs of a name and a function that delivers one item of `list_alerts`.

    Called when the first alert is raised. `alerts.channels` switches a channel off by its name.
    If one raises, that is reported and the others still deliver. A channel that sends anything
    off the machine asks `project.consent` first.
    """
    return ()
