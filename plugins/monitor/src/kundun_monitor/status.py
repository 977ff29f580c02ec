"""`kundun status`: the project's state on one screen."""

from kundun.api import NoParameters, Operation, Project, Reply, count_of, table
from kundun_monitor.health import health_in_brief
from kundun_monitor.metrics import current_metrics


def get_status(project: Project, _: NoParameters) -> Reply:
    identity = {"projectName": project.name, "projectRoot": str(project.root)}
    return identity | health_in_brief(project) | current_metrics(project)


def render(status: Reply) -> str:
    files, chunks = status["indexedFiles"], status["indexedChunks"]
    memories, tasks = status["memoryCount"], status["taskCount"]
    rows = [
        ("Project", f"{status['projectName']} ({status['projectRoot']})"),
        ("Health", status["status"]),
        *(("", f"{name}: {detail}") for name, detail in status.get("problems", {}).items()),
        ("Index", f"{count_of(files, 'file')}, {count_of(chunks, 'chunk')}"),
        ("Knowledge", f"{count_of(memories, 'memory', 'memories')}, {count_of(tasks, 'task')}"),
        ("Findings", f"{status['diagnosticsCount']:,}"),
        ("On disk", f"{status['dbSizeBytes'] / 1e6:,.1f} MB"),
        ("Clients", f"{status['activeSessions']} connected"),
        ("Daemon", status.get("daemonUrl") or "not running"),
        ("Errors", f"{status['errorsLast24h']} in the last 24 hours"),
    ]
    return table(rows)


STATUS = Operation(
    name="get_status",
    summary="Show the project's health, counts, clients and daemon, without updating the index.",
    parameters=NoParameters,
    run=get_status,
    render=render,
    command="status",
)
