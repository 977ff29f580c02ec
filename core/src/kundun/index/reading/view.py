"""The index as plugins read it."""

from kundun.index.reading import targets
from kundun.index.reading.reader import IndexReader
from kundun.values.places import File, Location


class Index(IndexReader):
    """One consistent state of the index, for one thread. Treat what it returns as read-only.

    `db` is for a plugin's own tables. The core's tables are private, and may change.
    """

    def require_file(self, path: str) -> File:
        """Return the file that a user named. Raises NotFound, with the reason or near names."""
        return targets.require_file(self, path)

    def locate(self, target: str) -> list[Location]:
        """Return all that a TARGET names, source before tests. Raises NotFound with near names."""
        return targets.locate(self, target)

    def locate_one(self, target: str) -> Location:
        """Return what a TARGET names. Raises NotFound, or `ambiguous_target` with candidates."""
        return targets.only_one(target, self.locate(target))

    def line_range(self, target: str) -> tuple[File, int, int] | None:
        """Return the file and both ends of a TARGET `path:A-B`, or None for any other kind."""
        return targets.line_range(self, target)
