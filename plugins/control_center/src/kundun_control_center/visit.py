"""One request for a page."""

from collections.abc import Mapping
from urllib.parse import urlencode

from kundun.api import Caller, KundunError, Project, Reply

# A page shows what there is, rather than wait for a first index.
CALLER = Caller(transport="http", wait_limit=1.0)
NUMBER_DIGITS = 9


class Visit:
    """What a page's `load` and its template, as `visit`, are given."""

    def __init__(self, project: Project, path: str, query: Mapping[str, str]) -> None:
        self.project = project
        self.path = path
        self.query = {key: value for key, value in query.items() if value.strip()}
        self.problems: list[str] = []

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
        return self.project.dispatch(operation, arguments, CALLER).reply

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
