"""A request, as code and markup both give it."""

import re
from typing import NamedTuple

from kundun.api import ReferenceKind
from kundun_graph.application.paths import HOLE
from kundun_graph.resolution.packing import storable

UNKNOWN = re.compile(r"\$\{([^{}]*)\}")
OWN_ORIGIN = re.compile(
    r"^https?://(?:localhost|127\.0\.0\.1|test(?:server)?|example\.\w+)(?::[^/]*)?"
)
UNKNOWN_ORIGIN = re.compile(
    r"^(?:(?:https?|\$\{\w*\}):?//)?\$\{([^{}]*)\}(?::?\$\{\w*\}|:\d+)*(?=/)"
)
QUERY = re.compile(r"(?<=\w)\$\{(?![^{}]*(?i:path|url|uri|endpoint|route))[^{}]*\}$")


@storable
class Request(NamedTuple):
    """A path that is requested or linked to.

    method:    empty where the source does not tell.
    base:      the name of what stands before the path, such as `API_URL`. None if nothing does.
    is_stated: false for a mere string that looks like a path.
    call_line: where its call begins, if that is known.
    """

    line: int
    method: str
    path: str
    base: str | None
    is_stated: bool
    call_line: int = 0

    @property
    def kind(self) -> ReferenceKind:
        return "call" if self.is_stated else "use"


def path_of(url: str, is_relative: bool) -> tuple[str, str | None] | None:
    """Split a URL into its path, with holes, and the name of its base. None if it is no path.

    Each unknown part of the URL is `${name}`. One that is appended to a word is taken for a query.
    """
    url = QUERY.sub("", re.split("[?#]", OWN_ORIGIN.sub("", url))[0])
    base = UNKNOWN_ORIGIN.match(url)
    path = UNKNOWN.sub(HOLE, url[base.end() :] if base else url)
    if is_relative and re.match(r"[a-z][\w-]*/", path):
        path = f"/{path}"
    if not re.fullmatch(r"/(?!/)\S*", path):
        return None
    return path.rstrip("/"), base[1] if base else None
