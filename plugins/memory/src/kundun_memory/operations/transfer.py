"""`kundun export` and `kundun import`."""

from pathlib import Path
from typing import Any

import attrs

from kundun.api import Operation, Project, Reply, count_of, limits, param
from kundun_memory.owners import Scope, in_scope


@attrs.frozen(kw_only=True)
class FolderParameters:
    folder: str | None = param(
        None,
        help="The default is `.kundun/export`.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )
    scope: Scope = param("project", help="`user` is the memories that you keep for every project.")


def _folder(project: Project, given: FolderParameters) -> Path:
    return (
        Path(given.folder).expanduser().resolve() if given.folder else project.data_path("export")
    )


def export_knowledge(project: Project, given: FolderParameters) -> Reply:
    from kundun_memory.exporting import export_to

    with in_scope(project, given.scope) as owner:
        return export_to(owner, _folder(owner, given))._asdict()


def import_knowledge(project: Project, given: FolderParameters) -> Reply:
    from kundun_memory.importing import import_from

    with in_scope(project, given.scope) as owner:
        return import_from(owner, _folder(owner, given))


def render_export(result: Reply) -> str:
    memories = count_of(result["memories"], "memory", "memories")
    return f"Wrote {memories} and {count_of(result['tasks'], 'task')} to {result['folder']}"


def render_import(result: Reply) -> str:
    lines = [
        f"{kind.title()}: " + ", ".join(f"{count:,} {what}" for what, count in result[kind].items())
        for kind in ("memories", "tasks")
    ]
    return "\n".join(
        lines + [f"Skipped {skip['file']}: {skip['reason']}" for skip in result["skipped"]]
    )


TRANSFERS: list[Operation[Any, Any]] = [
    Operation(
        name="export_knowledge",
        summary="Write every memory and task to a folder, as one Markdown file each.",
        details="Private, archived and deleted ones are included, with their history.",
        parameters=FolderParameters,
        run=export_knowledge,
        render=render_export,
        command="export",
        local=True,
    ),
    Operation(
        name="import_knowledge",
        summary="Read memories and tasks from an export, or from one Markdown file.",
        details="Importing twice changes nothing, and what was edited here later is kept. "
        "A memory file that cannot be read is named and skipped, and the exit code is then 1.",
        parameters=FolderParameters,
        run=import_knowledge,
        render=render_import,
        exit_code=lambda result: int(bool(result["skipped"])),
        command="import",
        effect="write",
        local=True,
    ),
]
