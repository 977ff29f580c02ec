"""Import what the tools and hooks need while a server's client is still thinking."""

from collections.abc import Iterator
from contextlib import suppress

from kundun.declarations.jobs import Job
from kundun.declarations.operations import Operation
from kundun.declarations.rules import Rule
from kundun.declarations.sections import Section
from kundun.project.project import Project
from kundun.runtime.host import Command
from kundun.values.lazy import lazy
from kundun.values.text import decode


def preload(project: Project) -> None:
    for function in _functions(project):
        project.foreground.give_way()
        if isinstance(function, lazy):
            with suppress(Exception):  # the call that needs it reports the fault
                _ = function.function
    for _ in project.plugins.each("kundun_rules", Rule):  # a file's findings come with its code
        project.foreground.give_way()
    with suppress(ImportError):
        decode(b" ")  # loads its library, which the first edit needs


def _functions(project: Project) -> Iterator[object]:
    """Yield what a client's first calls run, the likeliest first."""
    operations = project.plugins.collect("kundun_operations", Operation)
    for operation in sorted(operations, key=lambda operation: operation.order):
        if operation.tools:
            yield from (operation.run, operation.render)
    for _, section in project.plugins.each("kundun_sections", Section):
        yield section.build
    for _, command in project.plugins.each("kundun_operations", Command):
        if command.forwardable:
            yield command.run


PRELOAD_JOB = Job(name="preload", run=preload, delay=0.2)
