"""`kundun doctor`."""

from pathlib import Path

import attrs

from kundun.declarations.operations import Operation
from kundun.declarations.records import Problem
from kundun.project.project import Project
from kundun.values.errors import NotFound
from kundun.values.parameters import param


@attrs.frozen(kw_only=True)
class DoctorParameters:
    fix: bool = param(False, help="Apply the fixes that lose nothing.")
    restore: bool = param(False, help="Put a snapshot in place of the knowledge store.")
    snapshot: str | None = param(None, help="Which one, by its name or day. Default: the newest.")


@attrs.frozen(kw_only=True)
class Diagnosis:
    healthy: bool
    problems: list[Problem]
    snapshots: list[str]
    restored_from: Path | None = None
    previous_store: Path | None = None


def doctor(project: Project, given: DoctorParameters) -> Diagnosis:
    from kundun.commands.problems import find_problems

    if given.snapshot and not given.restore:
        project.note("Nothing was restored: `snapshot` takes effect with `restore`.")
    restored, previous = _restore(project, given.snapshot) if given.restore else (None, None)
    problems = find_problems(project, fix=given.fix)
    return Diagnosis(
        healthy=all(problem.fixed for problem in problems),
        problems=problems,
        snapshots=[snapshot.stem for snapshot in project.stores.snapshots.all()],
        restored_from=restored,
        previous_store=previous,
    )


def _restore(project: Project, wanted: str | None) -> tuple[Path, Path | None]:
    from kundun.commands.problems import snapshots_of_lost_stores
    from kundun.store.snapshots import restore

    stores = project.stores
    stores.snapshots.take_due()
    # After a store vanished, the newest snapshot may be of its nearly empty successor.
    candidates = [*snapshots_of_lost_stores(project), *stores.snapshots.all()]
    snapshot = next((path for path in candidates if path.name.startswith(wanted or "")), None)
    if snapshot is None:
        raise NotFound(
            f"There is no such snapshot in {stores.snapshots.folder}.",
            "`kundun doctor` lists those that exist.",
        )
    moment = project.timestamp().replace(":", "")
    kept = stores.data_path("snapshots", f"before-restore-{moment}.sqlite", root=stores.main_root)
    stores.knowledge.release()
    restore(snapshot, stores.knowledge.path, kept)
    return snapshot, kept if kept.exists() else None


def render(result: Diagnosis) -> str:
    lines = [f"Restored from {result.restored_from}"] if result.restored_from else []
    if result.previous_store:
        lines.append(f"The store as it was is kept at {result.previous_store}")
    for problem in result.problems:
        lines.append(
            f"{'fixed' if problem.fixed else 'PROBLEM'} [{problem.area}] {problem.problem}"
        )
        lines += [] if problem.fixed else [f"  {problem.mend}"]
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
    exit_code=lambda result: int(not result.healthy),
    command="doctor",
    effect="write",
    local=True,
    works_with_broken_config=True,
)
