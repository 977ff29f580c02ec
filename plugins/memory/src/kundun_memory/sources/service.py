"""The `OtherTools` service: what could be imported, and the notes that are read in place."""

import os
from contextlib import suppress
from pathlib import Path

from kundun.api import Project, count_of, decode, mask_secrets, read_regular
from kundun_contracts.sources import Importable, KnowledgeSource, NoteText, OtherTools
from kundun_memory.sources.files import Paths, sources_of, usual_files
from kundun_memory.sources.ledger import imported_from, imported_times
from kundun_memory.sources.reading import Reading

IN_PLACE_BYTES = 1_000_000
IN_PLACE_FILES = 500  # of one source, the latest: every hook may have to read them


def importable(project: Project) -> list[Importable]:
    """Return the sources that hold anything for this project."""
    counted = []
    for plugin, source in sources_of(project):
        with project.plugins.isolated(plugin, f"source {source.name}"):
            counted.append(_count(project, source))
    return [source for source in counted if source.notes or source.issues]


def _count(project: Project, source: KnowledgeSource) -> Importable:
    files = usual_files(project, source)
    imported = imported_from(project, source.name) if files else {}
    reading = Reading(project, source, files, imported)
    pending = sum(note.is_pending(imported) for note in reading.notes.values())
    pending += sum(issue.is_pending(imported) for issue in reading.issues.values())
    counts = len(reading.notes), len(reading.issues), pending
    return Importable(source.name, source.title, *counts, f"kundun import --from {source.name}")


class OtherToolsService(OtherTools):
    def __init__(self, project: Project) -> None:
        self._project = project

    def suggest_imports(self) -> list[str]:
        return [
            f"{source.title} has {count_of(source.pending, 'item')} for this project "
            f"to import: `{source.command}`."
            for source in importable(self._project)
            if source.pending
        ]

    def in_place(self) -> list[NoteText]:
        project, notes = self._project, []
        for plugin, source in sources_of(project):
            with project.plugins.isolated(plugin, f"source {source.name}"):
                if source.in_place and (files := usual_files(project, source)):
                    notes += project.state(_Texts).of(source, files)
        return notes


class _Texts:
    """The notes' masked texts, which a server keeps for as long as their files stay the same."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._kept: dict[str, dict[bytes, str]] = {}

    def of(self, source: KnowledgeSource, files: list[Path]) -> list[NoteText]:
        if len(files) > IN_PLACE_FILES:
            self._project.note(
                f"Of {source.title}'s {len(files):,} files, the latest {IN_PLACE_FILES} are read "
                f"in place. `kundun import --from {source.name}` takes all."
            )
            files = sorted(files, key=lambda file: -os.lstat(file).st_mtime)[:IN_PLACE_FILES]
        paths, known, texts, notes = Paths(self._project), self._kept.get(source.name, {}), {}, []
        imported_at = imported_times(self._project, source.name)
        for file in files:
            with suppress(OSError):
                raw, status = read_regular(file, IN_PLACE_BYTES)
                texts[raw] = known.get(raw) or mask_secrets(decode(raw))
                path, written_at = paths.shown(file), status.st_mtime
                is_imported = imported_at.get(path) == written_at
                notes.append(NoteText(path, texts[raw], written_at, is_imported=is_imported))
        self._kept[source.name] = texts
        return notes
