"""The Control Center's share of the session brief."""

from kundun.api import Brief, Project, Reply, Section


def brief(project: Project, _: Brief) -> Reply:
    from kundun_daemon.runtime import Runtime

    record = Runtime(project).running()
    if record and project.offers("list_tasks"):
        return {"taskBoard": f"{record.url}/ui/tasks"}
    return {}


SECTIONS = (Section(Brief, brief),)
