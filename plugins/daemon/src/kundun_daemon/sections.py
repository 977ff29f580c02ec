"""This plugin's sections."""

from kundun.api import (
    Component,
    Health,
    HealthResult,
    Metrics,
    MetricsResult,
    Project,
    Section,
)


def _url(project: Project) -> str | None:
    from kundun_daemon.runtime import Runtime

    record = Runtime(project).running()
    return record.url if record else None


def health(project: Project, _: Health) -> HealthResult:
    url = _url(project)
    detail = f"Listening at {url}." if url else "Not running. MCP and commands do not need it."
    return HealthResult(components={"daemon": Component("ok", detail)})


SECTIONS = (
    Section(Health, health),
    Section(Metrics, lambda project, _: MetricsResult(extra={"daemonUrl": _url(project)})),
)
