"""HTTP routes as TARGETs."""

from abc import ABC, abstractmethod

from kundun.api import Location

ANONYMOUS_HANDLER = "route"


class Routes(ABC):
    @abstractmethod
    def handlers(self, text: str, *, anonymous: bool = False) -> list[Location]:
        """Return the handlers of a route's name, or of each `/path` or `POST /path` in a text.

        A path may be a pattern, a real path or a whole URL. A handler that is an anonymous
        function comes back as the definition or the file that holds it. With `anonymous`, it has
        a symbol of the kind `ANONYMOUS_HANDLER` instead, which spans its lines and is in no index.
        """
