"""The `TaskArchive` service, through which other plugins move tasks in and out."""

from collections.abc import Mapping, Sequence

import attrs

from kundun.api import Project
from kundun_contracts.sources import Issue
from kundun_contracts.tasks import FrontMatter, ImportCounts, TaskArchive
from kundun_tasks.issues import adopt_issues, record_of
from kundun_tasks.records import checked_records, exported, import_tasks


class ArchiveService(TaskArchive):
    def __init__(self, project: Project) -> None:
        self._project = project

    def export(self) -> list[FrontMatter]:
        return list(exported(self._project.knowledge.db).values())

    def restore(
        self, files: Mapping[str, FrontMatter], memory_ids: Mapping[str, int]
    ) -> ImportCounts:
        records = checked_records(files)
        for label, record in records.items():
            named = (
                text.removeprefix("#") if text[1:].isdecimal() else text
                for text in record.related_memories
            )
            related = tuple(str(memory_ids.get(old, old)) for old in named)
            records[label] = attrs.evolve(record, related_memories=related)
        return import_tasks(self._project, records)

    def check(self, issue: Issue) -> None:
        record_of("", issue)

    def adopt(self, source: str, issues: Sequence[Issue]) -> ImportCounts:
        return adopt_issues(self._project, source, issues)
