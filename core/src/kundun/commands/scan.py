"""`kundun scan`, and the scan on a timer."""

import time
from datetime import datetime
from typing import NamedTuple

import attrs

from kundun.commands.cleanup import CHECK_SECONDS, clean_up_if_due
from kundun.declarations.jobs import Job
from kundun.declarations.operations import Operation
from kundun.index.status import IndexStatus, include_warnings, index_status
from kundun.index.writing.difference import FileError
from kundun.project.project import Project
from kundun.values import limits
from kundun.values.errors import InvalidArgument
from kundun.values.parameters import param
from kundun.values.rendering import count_of


@attrs.frozen(kw_only=True)
class ScanParameters:
    force: bool = param(False, help="Analyse every file again, changed or not.")
    details: bool = param(False, help="List the new, changed, removed and skipped files.")
    root_path: str | None = param(
        None, help="Must be this project's root.", max_length=limits.PATH_CHARACTERS
    )


class SkippedFile(NamedTuple):
    path: str
    reason: str


@attrs.frozen(kw_only=True)
class ScanResult:
    scan_id: int | None
    files_scanned: int
    files_indexed: int
    files_skipped: int
    new: int
    changed: int
    removed: int
    duration_ms: int
    errors: list[FileError]
    new_files: list[str] | None = None
    changed_files: list[str] | None = None
    removed_files: list[str] | None = None
    skipped_files: list[SkippedFile] | None = None


def scan(project: Project, given: ScanParameters) -> ScanResult:
    if given.root_path and (project.root / given.root_path).resolve() != project.root:
        raise InvalidArgument(
            f"`rootPath` names {given.root_path}, which is not served here.",
            f"Leave it out to scan {project.root}.",
        )
    started = time.perf_counter()
    changes, scan_id, left_out = project.indexer.scan(
        force=given.force, progress=project.caller.progress
    )
    status = index_status(project.indexer)
    _advise(project, status, left_out)
    skipped = sum(status.skipped.values())
    result = ScanResult(
        scan_id=scan_id,
        files_scanned=status.files + skipped,
        files_indexed=len(changes.new) + len(changes.changed),
        files_skipped=skipped,
        new=len(changes.new),
        changed=len(changes.changed),
        removed=len(changes.removed),
        duration_ms=round((time.perf_counter() - started) * 1000),
        errors=changes.errors,
    )
    if given.details:
        with project.indexer.view() as index:
            rows = index.db.execute("SELECT relative_path, reason FROM skipped_files")
            result = attrs.evolve(
                result,
                new_files=sorted(changes.new),
                changed_files=sorted(changes.changed),
                removed_files=sorted(changes.removed),
                skipped_files=list(map(SkippedFile._make, rows)),
            )
    clean_up_if_due(project)
    return result


def _advise(project: Project, status: IndexStatus, left_out: int) -> None:
    if status.missing_extras:
        extras = ",".join(status.missing_extras)
        project.note(
            f"Some files are searched as text only. For their symbols, install Kundun again with "
            f"the extras that it has now and these: kundun-agent[{extras}]."
        )
    if status.files:
        for warning in include_warnings(project.indexer, project.config.core):
            project.note(warning)
        return
    reasons = [f"{number} skipped as {reason}" for reason, number in status.skipped.items()]
    if include := project.config.core.include:
        reasons.append(f"the config's `include` allows only {', '.join(include)}")
    elif left_out:
        reasons.append(
            f".gitignore or .kundunignore hides {count_of(left_out, 'entry', 'entries')}"
        )
    why = "; ".join(reasons) or "it is empty, or holds only names in the config's `exclude`"
    project.note(f"No file in {project.root} was indexed: {why}.")


def _auto_scan_job(project: Project) -> float:
    settings = project.config.core.auto_scan
    interval = settings.interval_minutes * 60
    if settings.enabled and not project.indexer.paused:
        last = project.indexer.recent_scans(1)
        age = project.now() - datetime.fromisoformat(last[0]["startedAt"]) if last else None
        if age is None or age.total_seconds() >= interval:
            project.indexer.scan()
    return min(CHECK_SECONDS, interval / 2)


def render(result: ScanResult) -> str:
    lines = [
        f"Scanned {count_of(result.files_scanned, 'file')} in {result.duration_ms / 1000:.2f} s: "
        f"{result.new:,} new, {result.changed:,} changed, {result.removed:,} removed, "
        f"{result.files_skipped:,} skipped."
    ]
    listed = {
        "new": result.new_files,
        "changed": result.changed_files,
        "removed": result.removed_files,
    }
    lines += [f"{label:8} {path}" for label, paths in listed.items() for path in paths or ()]
    lines += [f"skipped  {file.path} ({file.reason})" for file in result.skipped_files or ()]
    lines += [f"error    {error.path}: {error.message}" for error in result.errors]
    return "\n".join(lines)


SCAN = Operation(
    name="scan_project",
    summary="Update the index, as every answer does anyway.",
    parameters=ScanParameters,
    run=scan,
    render=render,
    command="scan",
    tools="standard",
    effect="write",
)
AUTO_SCAN_JOB = Job(name="auto-scan", run=_auto_scan_job)
