"""`kundun import --from`: read a source, plan what changes, and store that in one transaction."""

import os
from pathlib import Path
from typing import Any

from kundun.api import KundunError, NotFound, Project, mask_secrets
from kundun_contracts.documents import Documents, GoneNames
from kundun_contracts.sources import Issue, KnowledgeSource, NoteText
from kundun_contracts.tasks import ImportCounts, TaskArchive
from kundun_memory import store
from kundun_memory.anchors.creation import AnchorMaker
from kundun_memory.anchors.mentions import mentions_in
from kundun_memory.owners import is_user_store, tracked_at
from kundun_memory.saving import writer
from kundun_memory.sources import ledger
from kundun_memory.sources.files import Paths, files_at, source_named, usual_files
from kundun_memory.sources.notes import NotePlan
from kundun_memory.sources.reading import Found, Reading

HISTORY_SECONDS = 5.0
ANNOUNCED = 50  # an event for each of thousands would push all others out


def import_source(
    project: Project, name: str, place: Path | None, *, dry_run: bool
) -> dict[str, Any]:
    source = source_named(project, name)
    places = [place] if place else list(source.places(project))
    files = files_at(source, place) if place else usual_files(project, source)
    imported = ledger.imported_from(project, source.name)
    if not files and not (imported and any(map(os.path.isdir, places))):
        where = " or ".join(map(str, places)) or "its usual places"
        raise NotFound(f"{source.title} has nothing to import in {where}.", source.advice)
    reading = Reading(project, source, files, imported)
    maker = AnchorMaker(project)
    tracked = {file for place in places for file in tracked_at(project, place)}
    plan = NotePlan(project, source, reading, imported, maker)
    plan.take_in(tracked)
    plan.withdraw_from(list(map(Paths(project).shown, places)))
    archive = None if is_user_store(project) else project.service(TaskArchive)
    if archive is None and reading.issues:
        project.note("The issues were left out: they need a project, and the tasks plugin.")
        reading.issues.clear()
    issues = {
        found.key: _as_task(source, found, maker, is_tracked=found.file in tracked)
        for found in reading.issues.values()
        if found.is_pending(imported)
    }
    if archive:
        _leave_out_invalid(archive, reading, issues)
    created = len(issues.keys() - imported.keys())
    tasks = ImportCounts(created, len(issues) - created, 0)
    if not dry_run:
        with writer(project) as writing:
            store.keep_code(writing.db, maker.sources)
            plan.apply(writing)
            if archive and issues:
                tasks = archive.adopt(source.name, list(issues.values()))
                rows = (reading.issues[key].as_imported() for key in issues)
                ledger.record(writing.db, source.name, rows)
            del writing.events[:-ANNOUNCED]
    unchanged = len(reading.issues) - tasks.created - tasks.updated
    return {
        "source": source.name,
        "dryRun": dry_run,
        "memories": plan.counts,
        "tasks": tasks._replace(unchanged=unchanged)._asdict(),
        "skipped": reading.skipped,
        "tiedToCode": plan.tied + sum(bool(issue.related_files) for issue in issues.values()),
        **_gone_code(project, reading),
    }


def _leave_out_invalid(archive: TaskArchive, reading: Reading, issues: dict[str, Issue]) -> None:
    for key, issue in list(issues.items()):
        try:
            archive.check(issue)
        except KundunError as error:
            reading.skip(reading.issues[key].path, issue.line, mask_secrets(str(error)))
            del reading.issues[key], issues[key]


def _as_task(
    source: KnowledgeSource, found: Found[Issue], maker: AnchorMaker, *, is_tracked: bool
) -> Issue:
    issue = found.item
    places = map(maker.meaning_of, mentions_in(f"{issue.title}\n{issue.description}"))
    files = dict.fromkeys([*issue.related_files, *(place.file.path for place in places if place)])
    origin = f"From {source.title} {issue.key}" + (", in the repository." if is_tracked else ".")
    description = f"{issue.description}\n\n{origin}".strip()
    return issue._replace(description=description, related_files=list(files))


def _gone_code(project: Project, reading: Reading) -> dict[str, Any]:
    texts = [
        NoteText(note.path, note.item.text, note.written_at, note.item.line)
        for note in reading.notes.values()
    ]
    gone = GoneNames({}, is_complete=not texts or is_user_store(project))
    if not gone.is_complete and (documents := project.service(Documents)):
        gone = documents.gone_names(texts, HISTORY_SECONDS)
    return {
        "goneCode": [
            {"file": note.path, "line": note.line, "names": names}
            for note, names in gone.by_note.items()
        ],
        "isGoneCodeComplete": gone.is_complete,
    }
