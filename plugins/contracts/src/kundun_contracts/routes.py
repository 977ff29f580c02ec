"""HTTP routes as TARGETs."""

from abc import ABC, abstractmethod

from kundun.api import KundunError, Location, Project


class Routes(ABC):
    @abstractmethod
    def handlers(self, text: str) -> list[Location]:
        """Return the handlers of a route's name, or of each `/path` or `POST /path` in a text.

        A path may be a pattern, a real path or a whole URL. A handler that is an anonymous
        function comes back as the definition or the file that holds it.
        """


def locate(project: Project, target: str) -> list[Location]:
    """Return what `Index.locate` does or, where that finds nothing, a route's handlers."""
    try:
        return project.index.locate(target)
    except KundunError:
        routes = project.service(Routes)
        if routes and (handlers := routes.handlers(target)):
            return handlers
        raise
