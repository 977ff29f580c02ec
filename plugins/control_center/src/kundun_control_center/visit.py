"""One request for a page."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import attrs

from kundun.api import Caller, KundunError, Operation, Project, Reply

# A page shows what there is, rather than wait for a scan.
CALLER = Caller(transport="http", wait_limit=1.0, scan_limit=0.25)
MOMENT_SECONDS = 0.01  # a page waits only once
NUMBER_DIGITS = 9
BROKEN_CONFIG = "The config is broken: see the top of the page."


class Visit:
    """What a page's `load` and its template, as `visit`, are given."""

    def __init__(self, project: Project, path: str, query: Mapping[str, str]) -> None:
        self.project = project
        self.caller = CALLER
        self.path = path
        self.query = {key: value for key, value in query.items() if value.strip()}
        self.problems: list[str] = []
        self.notes: dict[str, None] = {}  # of every reply, for the top of the page
        self.scan: Reply | None = None  # `done` and `total` of one that a reply did not wait for
        self.config_error: KundunError | None = None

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
        self.heed_scan(reply)
        return reply

    def heed_scan(self, reply: Reply) -> None:
        """If a reply did not wait for a scan, have the page say so and wait no more."""
        if "indexing" in reply:
            self.scan = reply["indexing"]
            self.caller = attrs.evolve(self.caller, wait_limit=MOMENT_SECONDS, scan_limit=0)

    def meets_scan(self) -> bool:
        """Return whether a scan is running that pages do not wait for."""
        self.call("recent_changes", limit=1)  # the cheapest call that reads the index
        return self.scan is not None

    def notices(self, failure: KundunError | None = None) -> dict[str, str]:
        """Return the texts for the top of the page with their tones, each cause once."""
        errors = [str(error) for error in (self.config_error, failure) if error]
        causes = [error.cause for error in (self.config_error, failure) if error]
        others = (*self.problems, *self.notes)
        warnings = [text for text in others if not any(cause in text for cause in causes)]
        return dict.fromkeys(errors, "error") | dict.fromkeys(warnings, "warning")

    def without_repeat(self, message: str) -> str:
        """Return a message or, if it only repeats the config's error, a pointer to that."""
        is_repeat = self.config_error and self.config_error.cause in message
        return BROKEN_CONFIG if is_repeat else message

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
        if not (offset and reply):
            return reply
        if items := reply.get(self.declaration(operation).paged or ""):
            # A list that does not count itself has a known length on its last page.
            return reply if reply.get("nextOffset") else {"total": offset + len(items), **reply}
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
