"""The monitor's recurring work."""

from kundun.api import Job, Project
from kundun_monitor.liveness import settle_sessions
from kundun_monitor.metrics import take_snapshot_if_due
from kundun_monitor.tracker import Tracker

FLUSH_SECONDS = 0.5
LOST_SESSIONS_SECONDS = 5.0
METRICS_SECONDS = 60.0


def _beat(project: Project) -> float:
    project.state(Tracker).beat()
    return FLUSH_SECONDS


def _find_lost_sessions(project: Project) -> float:
    settle_sessions(project)
    return LOST_SESSIONS_SECONDS


def _measure(project: Project) -> float:
    take_snapshot_if_due(project)
    return METRICS_SECONDS


JOBS = (
    Job(name="heartbeat", run=_beat, delay=FLUSH_SECONDS),
    Job(name="lost-sessions", run=_find_lost_sessions, roles=("daemon",)),
    Job(name="metrics", run=_measure, delay=10),
)
