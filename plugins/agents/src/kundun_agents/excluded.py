"""Forget what hooks have kept of a file, once the index leaves that file out."""

import json

from kundun.api import Event, Project

# A conversation keeps files as they were at its start, and a refusal quotes the edit.
KEPT_PATHS = """
SELECT path FROM hook_files WHERE text IS NOT NULL
UNION SELECT files FROM hook_answers WHERE refused AND text != :forgotten
"""
FORGET = """
UPDATE hook_files SET text = NULL, is_known = 0
 WHERE path IN (SELECT value FROM json_each(:paths));
UPDATE hook_answers SET text = :forgotten
 WHERE refused AND EXISTS (
       SELECT 1 FROM json_each(:paths)
        WHERE instr(char(10) || files || char(10), char(10) || value || char(10)))
"""
FORGOTTEN = "The reason is not kept, since it quoted a file that the index now leaves out."


def forget_after_scan(project: Project, scan: Event) -> None:
    rows = project.activity.db.execute(KEPT_PATHS, {"forgotten": FORGOTTEN})
    paths = {path for (listed,) in rows for path in listed.splitlines()}
    if scan.data["count"] == len(scan.data["changed"]) + len(scan.data["removed"]):
        paths.intersection_update(scan.data["removed"])  # the event names them all
    if excluded := [path for path in paths if not project.indexer.would_read(path, "")]:
        project.activity.record(FORGET, {"paths": json.dumps(excluded), "forgotten": FORGOTTEN})
