"""The Control Center's contribution to the session brief."""

from kundun.api import Brief, BriefResult, Project, Section


def brief(project: Project, _: Brief) -> BriefResult:
    from kundun_daemon.runtime import Runtime

    record = Runtime(project).running()
    if record and "tasks" in project.plugins.names:
        return BriefResult(extra={"taskBoard": f"{record.url}/ui/tasks"})
    return BriefResult()


SECTIONS = (Section(Brief, brief),)
