"""One request for a page."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from kundun.api import Caller, KundunError, Operation, Project, Reply

# A page shows what there is, rather than wait for a first index.
CALLER = Caller(transport="http", wait_limit=1.0)
NUMBER_DIGITS = 9
FIRST_INDEX = "The first index is still being built, so this page may be incomplete."


class Visit:
    """What a page's `load` and its template, as `visit`, are given."""

    def __init__(self, project: Project, path: str, query: Mapping[str, str]) -> None:
        self.project = project
        self.caller = CALLER
        self.path = path
        self.query = {key: value for key, value in query.items() if value.strip()}
        self.problems: list[str] = []
        self.notes: dict[str, None] = {}  # of every reply, for the top of the page

    def get(self, name: str) -> str | None:
        return self.query.get(name)

    def offset(self, name: str = "offset") -> int:
        text = self.query.get(name, "")[:NUMBER_DIGITS]
        return int(text) if text.isdecimal() else 0

    def url(self, **changes: object) -> str:
        """Return this page's URL with other query values. A false value drops its key."""
        query = urlencode({key: value for key, value in (self.query | changes).items() if value})
        return f"{self.path}?{query}" if query else self.path

    def call(self, operation: str, /, **arguments: object) -> Reply:
        """Run an operation exactly as `/api/<operation>` would."""
        reply = self.project.dispatch(operation, arguments, self.caller).reply
        self.notes |= dict.fromkeys(reply.get("notes", ()))
        if "indexing" in reply:
            self.notes[FIRST_INDEX] = None
        return reply

    def declaration(self, operation: str) -> Operation[Any, Any]:
        declared = self.project.plugins.collect("kundun_operations", Operation)
        return next(found for found in declared if found.name == operation)

    def take_notes(self, reply: Reply) -> str:
        """Return a reply's notes for a template to show in place, and not at the top."""
        notes = reply.get("notes", ()) if reply else ()
        for note in notes:
            self.notes.pop(note, None)
        return " ".join(notes)

    def page_of(
        self, operation: str, size: int, key: str = "offset", /, **arguments: object
    ) -> Reply:
        """Attempt the page of a list that the query names or, past the list's end, its last."""
        offset, notes = self.offset(key), dict(self.notes)
        reply = self.attempt(operation, limit=size, offset=offset, **arguments)
        if not (offset and reply) or reply.get(self.declaration(operation).paged or ""):
            return reply
        last = max(0, reply.get("total", 0) - 1) // size * size
        self.notes = notes
        del self.query[key]
        if 0 < last < offset:
            self.query[key] = str(last)
        return self.page_of(operation, size, key, **arguments)

    def attempt(self, operation: str, /, **arguments: object) -> Reply:
        """Run an operation that the page can do without: a refusal becomes a notice on the page."""
        if not self.project.offers(operation):
            return {}
        try:
            return self.call(operation, **arguments)
        except KundunError as error:
            if error.code == "internal_error":
                raise
            if str(error) not in self.problems:
                self.problems.append(str(error))
            return {}
