"""What the call graph must know of SQL."""

import posixpath

from kundun.api import File, Index, Resolver


def resolve(index: Index, file: File, script: str) -> list[File]:
    """Return an included script: beside the file that names it, or where the client started."""
    path = script.replace("\\", "/")
    places = (posixpath.join(posixpath.dirname(file.path), path), path)
    return [found for place in places if (found := index.file(posixpath.normpath(place)))][:1]


RESOLVER = Resolver(
    family="sql", resolve=resolve, scope="project", ignore_case=True, loose_parents=True
)
