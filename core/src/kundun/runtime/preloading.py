"""Import what the tools need while a server's client is still thinking."""

from contextlib import suppress

from kundun.declarations.jobs import Job
from kundun.declarations.operations import Operation
from kundun.declarations.rules import Rule
from kundun.declarations.sections import Section
from kundun.project.project import Project
from kundun.values.lazy import lazy


def preload(project: Project) -> None:
    operations = project.plugins.collect("kundun_operations", Operation)
    tools = sorted((one for one in operations if one.tools), key=lambda tool: tool.order)
    functions: list[object] = [part for tool in tools for part in (tool.run, tool.render)]
    for _, section in project.plugins.each("kundun_sections", Section):
        project.foreground.give_way()
        functions.append(section.build)
    for _ in project.plugins.each("kundun_rules", Rule):  # a file's findings come with its code
        project.foreground.give_way()
    for function in functions:
        project.foreground.give_way()
        with suppress(Exception):  # the call that needs it reports that
            _ = isinstance(function, lazy) and function.function


PRELOAD_JOB = Job(name="preload", run=preload, delay=0.2)
