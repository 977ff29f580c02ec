"""`kundun doctor`."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from kundun.declarations.operations import Operation
from kundun.declarations.records import Problem
from kundun.project.project import Project
from kundun.values.parameters import param


@attrs.frozen(kw_only=True)
class DoctorParameters:
    fix: bool = param(False, help="Apply the fixes that lose nothing.")
    restore: bool = param(False, help="Bring back what snapshots hold and the store lacks.")
    snapshot: str | None = param(
        None, help="Only this one, by its name or day. It also brings back what was purged since."
    )


@attrs.frozen(kw_only=True)
class Diagnosis:
    healthy: bool
    problems: list[Problem]
    snapshots: list[str]
    restored_from: Path | None = None
    previous_store: Path | None = None
    brought_back: Sequence[str] = ()


def doctor(project: Project, given: DoctorParameters) -> Diagnosis:
    from kundun.commands.problems import find_problems
    from kundun.commands.restoring import Restored, restore

    if given.snapshot and not given.restore:
        project.note("Nothing was restored: `snapshot` takes effect with `restore`.")
    restored = restore(project, given.snapshot) if given.restore else Restored()
    if given.restore and not restored.snapshots:
        project.note("Nothing was restored: the store has all that its snapshots hold.")
    problems = find_problems(project, fix=given.fix)
    return Diagnosis(
        healthy=all(problem.fixed for problem in problems),
        problems=problems,
        snapshots=[snapshot.stem for snapshot in project.stores.snapshots.all()],
        restored_from=next(iter(restored.snapshots), None),
        previous_store=restored.previous_store,
        brought_back=restored.brought_back,
    )


def render(result: Diagnosis) -> str:
    lines = []
    if result.brought_back:
        lines.append(f"Brought back {', '.join(result.brought_back)} from {result.restored_from}")
    elif result.restored_from:
        lines.append(f"Restored from {result.restored_from}")
    if result.previous_store:
        lines.append(f"The store as it was is kept at {result.previous_store}")
    for problem in result.problems:
        if problem.fixed:
            lines.append(f"fixed [{problem.area}] {problem.problem}")
        else:
            lines += [f"PROBLEM [{problem.area}] {problem.problem}", f"  {problem.mend}"]
    if not result.problems:
        lines.append("No problems: the config, plugins, stores and index are sound.")
    if result.snapshots and not result.healthy:
        lines.append(f"Snapshots: {', '.join(result.snapshots)}")
    return "\n".join(lines)


DOCTOR = Operation(
    name="doctor",
    summary="Check the config, plugins, stores and index, and name the fix for each fault.",
    details="Exits 1 while a problem remains.",
    parameters=DoctorParameters,
    run=doctor,
    render=render,
    exit_code=lambda result: 0 if result.healthy else 1,
    command="doctor",
    effect="write",
    local=True,
    works_with_broken_config=True,
)
