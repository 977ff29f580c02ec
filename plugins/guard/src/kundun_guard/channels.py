"""The ways in which an alert is delivered."""

import html
import json
import os
import sys
from typing import TYPE_CHECKING

from kundun.api import Project, Reply, write_atomically
from kundun_guard.alerts import recent_alerts
from kundun_guard.hookspecs import Channel
from kundun_guard.rendering import alert_line

if TYPE_CHECKING:
    from desktop_notifier import DesktopNotifierSync

ALERTS_IN_FILE = 50


def to_file(project: Project, _: Reply) -> None:
    text = json.dumps(recent_alerts(project, ALERTS_IN_FILE), indent=2, ensure_ascii=False)
    write_atomically(project.data_path("alerts.json"), text + "\n")


def to_log(project: Project, alert: Reply) -> None:
    project.log("alerts", alert_line(alert))


def to_events(project: Project, alert: Reply) -> None:
    """Emit `alert.raised`, which also tells MCP clients that the alerts resource has changed."""
    project.emit("alert.raised", **alert)


def to_desktop(project: Project, alert: Reply) -> None:
    message = alert_line(alert)
    if sys.platform == "linux":
        if not os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
            return
        message = html.escape(message, quote=False)  # notification servers read markup
    project.state(_notifier).send(f"Kundun: {project.name}", message)


def _notifier(_: Project) -> "DesktopNotifierSync":
    from desktop_notifier import DesktopNotifierSync

    return DesktopNotifierSync(app_name="Kundun", app_icon=None)


CHANNELS: list[Channel] = [
    ("file", to_file),
    ("log", to_log),
    ("events", to_events),
    ("desktop", to_desktop),
]
