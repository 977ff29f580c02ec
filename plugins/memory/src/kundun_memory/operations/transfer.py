"""`kundun export`, `kundun import` and `kundun sources`."""

from pathlib import Path
from typing import Any

import attrs

from kundun.api import (
    InvalidArgument,
    NoParameters,
    Operation,
    Project,
    Reply,
    count_of,
    limits,
    param,
)
from kundun_memory.owners import Scope, in_scope

LISTED_GONE = 10


@attrs.frozen(kw_only=True)
class FolderParameters:
    folder: str | None = param(
        None,
        help="The default is `.kundun/export`.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )
    scope: Scope = param("project", help="`user` is the memories that you keep for every project.")


@attrs.frozen(kw_only=True)
class ImportParameters(FolderParameters):
    folder: str | None = param(
        None,
        help="A folder or a file. The default is `.kundun/export`, or where the other tool has it.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )
    source: str | None = param(
        None,
        help="Another tool: claude, beads, serena, memory-server, cline, or one of a plugin.",
        flag="from",
        max_length=100,
    )
    dry_run: bool = param(False, help="With `--from`: count, and store nothing.")


def _folder(project: Project, given: FolderParameters) -> Path:
    return (
        Path(given.folder).expanduser().resolve() if given.folder else project.data_path("export")
    )


def export_knowledge(project: Project, given: FolderParameters) -> Reply:
    from kundun_memory.exporting import export_to

    with in_scope(project, given.scope) as owner:
        return export_to(owner, _folder(owner, given))._asdict()


def import_knowledge(project: Project, given: ImportParameters) -> Reply:
    from kundun_memory.importing import import_from
    from kundun_memory.sources.importer import import_source

    if given.source is None and given.dry_run:
        raise InvalidArgument("A dry run is for another tool's knowledge.", "Give `--from` too.")
    if given.source is not None and given.scope == "user" and not given.folder:
        raise InvalidArgument(
            "Another tool's usual places hold the notes of this project alone.",
            "Name the folder or file whose notes are for every project.",
        )
    with in_scope(project, given.scope) as owner:
        if given.source is None:
            return import_from(owner, _folder(owner, given))
        place = _folder(owner, given) if given.folder else None
        return import_source(owner, given.source, place, dry_run=given.dry_run)


def list_sources(project: Project, _: NoParameters) -> Reply:
    from kundun_memory.sources.service import importable

    return {"sources": importable(project)}


def render_sources(result: Reply) -> str:
    lines = [
        f"{source.title}: {count_of(source.notes, 'note')} and {count_of(source.issues, 'issue')}"
        + (f", {source.pending:,} to import: {source.command}" if source.pending else ", imported")
        for source in result["sources"]
    ]
    return "\n".join(lines) or "No other tool's notes or issues were found for this project."


def render_export(result: Reply) -> str:
    memories = count_of(result["memories"], "memory", "memories")
    return f"Wrote {memories} and {count_of(result['tasks'], 'task')} to {result['folder']}"


def render_import(result: Reply) -> str:
    lines = [
        f"{kind.title()}: " + ", ".join(f"{count:,} {what}" for what, count in result[kind].items())
        for kind in ("memories", "tasks")
    ]
    for skip in result["skipped"]:
        line = f", line {skip['line']}" if "line" in skip else ""
        lines.append(f"Skipped {skip['file']}{line}: {skip['reason']}")
    if "source" in result:
        lines += _source_lines(result)
    return "\n".join(lines)


def _source_lines(result: Reply) -> list[str]:
    lines = ["This was a dry run: nothing was stored."] if result["dryRun"] else []
    lines.append(f"Tied to code: {result['tiedToCode']:,} of those that are new or updated.")
    gone = result["goneCode"]
    lines += (
        f"  {note['file']}:{note['line']}: {', '.join(note['names'])}"
        for note in gone[:LISTED_GONE]
    )
    at_least = "" if result["isGoneCodeComplete"] else "At least "
    naming = count_of(len(gone), "note names", "notes name")
    return [*lines, f"{at_least}{naming} code that is gone."]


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
        summary="Read memories and tasks from an export, a Markdown file or another tool.",
        details="Importing twice changes nothing, and what was edited here later is kept. "
        "A file or a line that cannot be read is named and skipped, and the exit code is then 1.",
        parameters=ImportParameters,
        run=import_knowledge,
        render=render_import,
        exit_code=lambda result: int(bool(result["skipped"])),
        command="import",
        effect="write",
        local=True,
    ),
    Operation(
        name="list_import_sources",
        summary="Count the notes and issues that other tools keep for this project.",
        details="The reply holds none of their text. `kundun import --from` brings them in.",
        parameters=NoParameters,
        run=list_sources,
        render=render_sources,
        command="sources",
    ),
]
