"""What `kundun why` has worked out before. Commits never change, so neither do these answers."""

import json
from pathlib import Path
from typing import Any

from kundun.api import Git, Project

KEPT_ANSWERS = 500


class Answers:
    """JSON values by question, in the activity store. Any may be missing."""

    def __init__(self, project: Project) -> None:
        self._store = project.activity
        # All else that decides how a version is read. A release that reads differently
        # rebuilds the index.
        largest = project.config.core.max_file_size_kb
        self._readers = (project.index.identity, project.languages.signature, largest)

    def get(self, *question: object) -> Any:
        query = "SELECT answer FROM history_answers WHERE question = ?"
        answer = self._store.db.execute(query, (self._key(question),)).get
        return answer and json.loads(answer)

    def put(self, *question: object, answer: object) -> None:
        self._store.record(
            """
            REPLACE INTO history_answers VALUES (?, ?);
            DELETE FROM history_answers WHERE rowid <= last_insert_rowid() - ?
            """,
            (self._key(question), json.dumps(answer), KEPT_ANSWERS),
        )

    def _key(self, question: object) -> str:
        return json.dumps((question, self._readers))


class AuditedGit(Git):
    """Notes whether a command has failed, since what follows from a failure must not be kept."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.has_failed = False

    def run_bytes(self, *arguments: str, input: bytes = b"") -> bytes | None:
        output = super().run_bytes(*arguments, input=input)
        if output is None and "--is-ancestor" not in arguments:  # which says no by failing
            self.has_failed = True
        return output
