"""Writing all the knowledge of a project to a folder of Markdown files."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from kundun.api import Project, inside, write_atomically
from kundun_contracts.tasks import TaskArchive
from kundun_memory import front_matter, store
from kundun_memory.anchors.excluded import forget_excluded
from kundun_memory.markdown import TEXT_HASH, document
from kundun_memory.selection import EVERY

FOLDERS = ("memories", "tasks", "code")
TASK_KIND = "task"


class Exported(NamedTuple):
    folder: Path
    memories: int
    tasks: int


def export_to(project: Project, folder: Path) -> Exported:
    forget_excluded(project)
    db = project.knowledge.db
    memories = store.select(db, EVERY, order="id")
    files = {
        f"memories/{memory.uid}.md": document(memory, store.history(db, memory.id))
        for memory in memories
    }
    for text_hash in {anchor.text_hash for memory in memories for anchor in memory.anchors}:
        if (code := store.kept_code(db, text_hash)) is not None:
            files[f"code/{text_hash}.txt"] = code
    archive = project.service(TaskArchive)
    tasks = archive.export() if archive else []
    for task in map(dict, tasks):
        body = task.pop("description", None) or ""
        files[f"tasks/{task['id']}.md"] = front_matter.join({"kind": TASK_KIND} | task, body)
    for name, text in files.items():
        write_atomically(inside(folder, name), text)
    for uid in store.purged_uids(db):  # an earlier export to this folder may still hold it
        inside(folder, "memories", f"{uid}.md").unlink(missing_ok=True)
    _remove_earlier_code(folder, files)
    return Exported(folder, len(memories), len(tasks))


def _remove_earlier_code(folder: Path, written: Collection[str]) -> None:
    """Remove the code that only an earlier export needed, since its file may be excluded by now.

    That of a memory which this store does not have stays: the folder may be its only copy.
    """
    others = (
        file for file in folder.glob("memories/*.md") if f"memories/{file.name}" not in written
    )
    needed = b"".join(file.read_bytes() for file in others if file.is_file())
    for file in folder.glob("code/*.txt"):
        is_earlier = re.fullmatch(TEXT_HASH, file.stem) and f"code/{file.name}" not in written
        if is_earlier and file.stem.encode() not in needed:
            inside(folder, "code", file.name).unlink()
