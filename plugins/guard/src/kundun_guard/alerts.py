"""The alerts that were raised, shared by every process that watches a project."""

import json
from datetime import timedelta
from typing import Literal, NamedTuple
from zlib import crc32

from kundun.api import Project, Reply, Resource, describe, timestamp, to_json, to_reply
from kundun_guard.parameters import AlertsParameters
from kundun_guard.settings import GuardSettings

Kind = Literal["rule", "failed_approach", "risk"]
KEPT_ALERTS = 2_000


class Alert(NamedTuple):
    kind: Kind
    memory_id: int
    title: str
    relative_path: str
    line: int
    message: str
    provenance: str | None = None


def raise_alert(project: Project, alert: Alert, occasion: str) -> None:
    """Store and deliver an alert, unless its memory and file had one on this occasion lately."""
    settings = project.settings(GuardSettings).alerts
    values = {
        "at": project.timestamp(),
        "since": timestamp(project.now() - timedelta(hours=settings.repeat_after_hours)),
        # A digest, since the occasion may be a line of a file that is ignored later.
        "occasion": to_json([alert.memory_id, alert.relative_path, crc32(occasion.encode())]),
        "alert": to_json(to_reply(alert)),
    }
    with project.activity.writing() as db:
        alert_id = db.execute(
            """
            INSERT INTO alerts (at, occasion, alert) SELECT :at, :occasion, :alert
             WHERE NOT EXISTS (SELECT 1 FROM alerts WHERE occasion = :occasion AND at > :since)
            RETURNING id
            """,
            values,
        ).get
        if alert_id is None:
            return
        db.execute("DELETE FROM alerts WHERE id <= ?", (alert_id - KEPT_ALERTS,))
    for name, send in project.plugins.collect("kundun_alert_channels", tuple):
        try:
            if settings.channels.get(name, True):
                send(project, {"id": alert_id, "at": values["at"], **to_reply(alert)})
        except Exception as error:
            project.report("alerts", f"The {name} channel failed. {describe(error)}", "warning")


def recent_alerts(project: Project, limit: int, after: int = 0) -> list[Reply]:
    """Return the latest alerts, newest first."""
    rows = project.activity.db.execute(
        "SELECT id, at, alert FROM alerts WHERE id > ? ORDER BY id DESC LIMIT ?", (after, limit)
    )
    return [{"id": alert_id, "at": at, **json.loads(alert)} for alert_id, at, alert in rows]


def list_alerts(project: Project, given: AlertsParameters) -> Reply:
    alerts = recent_alerts(project, given.limit)
    if not alerts:
        project.note("No alert was raised. They come while `kundun watch` or the daemon runs.")
    return {"count": len(alerts), "alerts": alerts}


ALERTS_RESOURCE = Resource(
    uri="kundun://project/alerts",
    name="alerts",
    description="Recent saves that broke a rule, resembled a failed approach or touched a risk.",
    operation="list_alerts",
    updated_by=("alert.raised",),
)
