"""`kundun indexing`: the index's state, and its pause."""

from typing import Any

import attrs

from kundun.commands.why_not_indexed import EXPLAIN_INDEXING
from kundun.declarations.operations import Operation, Resource
from kundun.index.status import IndexStatus, index_status
from kundun.project.project import Project
from kundun.values.paging import limit_param, offset_param
from kundun.values.parameters import NoParameters, param
from kundun.values.rendering import count_of, table
from kundun.values.replies import Reply


@attrs.frozen(kw_only=True)
class SkippedParameters:
    reason: str | None = param(None, help="Only those skipped for this reason.", max_length=100)
    limit: int = limit_param(100)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class RecentParameters:
    limit: int = limit_param(30)


def _set_paused(project: Project, paused: bool) -> dict[str, bool]:
    project.indexer.paused = paused
    project.emit("index.paused" if paused else "index.resumed")
    return {"paused": paused}


def skipped_files(project: Project, given: SkippedParameters) -> dict[str, Any]:
    matching = "FROM skipped_files WHERE reason = coalesce(?, reason)"
    with project.indexer.view() as index:
        total = index.db.execute(f"SELECT count(*) {matching}", (given.reason,)).get
        rows = index.db.execute(
            f"SELECT relative_path, reason, size_bytes {matching} LIMIT ? OFFSET ?",
            (given.reason, given.limit, given.offset),
        )
        files = [{"path": path, "reason": why, "sizeBytes": size} for path, why, size in rows]
    end = given.offset + len(files)
    return {"total": total, "files": files} | ({"nextOffset": end} if end < total else {})


def recent_changes(project: Project, given: RecentParameters) -> dict[str, Any]:
    db = project.index.db
    changed = db.execute(
        """
        SELECT relative_path, strftime('%Y-%m-%dT%H:%M:%fZ', modified_ms / 1000.0, 'unixepoch')
          FROM files ORDER BY modified_ms DESC LIMIT ?
        """,
        (given.limit,),
    ).fetchall()
    removed = db.execute(
        "SELECT relative_path, deleted_at FROM removed_files ORDER BY deleted_at DESC LIMIT ?",
        (given.limit,),
    )
    return {
        "changedFiles": [{"relativePath": path, "modifiedAt": at} for path, at in changed],
        "removedFiles": [{"relativePath": path, "deletedAt": at} for path, at in removed],
        "lastScans": project.indexer.recent_scans(3),
    }


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in counts.items())


def render_status(status: IndexStatus) -> str:
    progress = f", {status.done:,} of {status.total:,} done" if status.done < status.total else ""
    sizes = {"file": status.files, "chunk": status.chunks, "symbol": status.symbols}
    rows = {
        "State": status.state + progress + (", paused" if status.paused else ""),
        "Holds": ", ".join(count_of(number, noun) for noun, number in sizes.items()),
        "Languages": _tally(status.languages),
        "Skipped": _tally(status.skipped),
        "With errors": status.files_with_errors,
        "Missing extras": ", ".join(status.missing_extras),
        "Last scan": status.last_scans and "{startedAt}, {status}".format_map(status.last_scans[0]),
    }
    return table((label, value) for label, value in rows.items() if value)


def render_skipped(reply: Reply) -> str:
    files = table((file["reason"], file["path"]) for file in reply["files"])
    more = f"\nFor more: --offset {reply['nextOffset']}" if "nextOffset" in reply else ""
    return (files + more) or "No such file was skipped."


def render_recent(reply: Reply) -> str:
    rows = [(file["modifiedAt"], "changed", file["relativePath"]) for file in reply["changedFiles"]]
    rows += [(file["deletedAt"], "removed", file["relativePath"]) for file in reply["removedFiles"]]
    return table(sorted(rows, reverse=True)) or "No file is indexed."


OPERATIONS: list[Operation[Any, Any]] = [
    Operation(
        name="index_status",
        summary="Show what the index holds, without updating it.",
        parameters=NoParameters,
        run=lambda project, _: index_status(project.indexer),
        render=render_status,
        command="indexing status",
    ),
    Operation(
        name="skipped_files",
        summary="List the files that the last scan skipped, with the reason.",
        parameters=SkippedParameters,
        run=skipped_files,
        render=render_skipped,
        command="indexing skipped",
        paged="files",
    ),
    EXPLAIN_INDEXING,
    Operation(
        name="recent_changes",
        summary="List the files that changed or were removed most recently.",
        parameters=RecentParameters,
        run=recent_changes,
        render=render_recent,
        command="indexing recent",
    ),
    Operation(
        name="pause_indexing",
        summary="Stop updating the index, in every process. Answers then say they may be stale.",
        parameters=NoParameters,
        run=lambda project, _: _set_paused(project, True),
        render=lambda _: "Indexing is paused until `kundun indexing resume`.",
        command="indexing pause",
        effect="write",
    ),
    Operation(
        name="resume_indexing",
        summary="Update the index again after a pause.",
        parameters=NoParameters,
        run=lambda project, _: _set_paused(project, False),
        render=lambda _: "Indexing is on.",
        command="indexing resume",
        effect="write",
    ),
]

RECENT_CHANGES = Resource(
    uri="kundun://project/recent-changes",
    name="recent-changes",
    description="The files that changed or were removed most recently.",
    operation="recent_changes",
    updated_by=("index.completed",),
)
