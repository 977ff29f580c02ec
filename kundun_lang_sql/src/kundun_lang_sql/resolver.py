"""What the call graph must know of SQL."""

from kundun.api import File, Index, Resolver
from kundun_contracts.imports import beside, first_file, join


def resolve(index: Index, file: File, script: str) -> list[File]:
    """Return an included script: beside the file that names it, or where the client started."""
    path = script.replace("\\", "/")
    return first_file(index, beside(file, path), join(path))


RESOLVER = Resolver(
    family="sql", resolve=resolve, scope="project", ignore_case=True, loose_parents=True
)
