"""The daemon's shares of joint answers."""

from kundun.api import Component, Health, Metrics, Project, Reply, Section


def _url(project: Project) -> str | None:
    from kundun_daemon.runtime import Runtime

    record = Runtime(project).running()
    return record.url if record else None


def health(project: Project, _: Health) -> Reply:
    url = _url(project)
    detail = f"Listening at {url}." if url else "Not running. MCP and commands do not need it."
    return {"components": {"daemon": Component("ok", detail)}}


SECTIONS = (
    Section(Health, health),
    Section(Metrics, lambda project, _: {"daemonUrl": _url(project)}),
)
