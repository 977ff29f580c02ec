"""The changed files that may be code, and that neither a pack nor a framework reads."""

from collections.abc import Iterator, Sequence

from kundun.api import File, FileChange, Unjudged
from kundun_changes.removals import Removal
from kundun_changes.removed_names import lost_declarations
from kundun_changes.unknown_names import judged_uses
from kundun_graph.resolution.graph import Graph

PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico")


def unread_files(
    graph: Graph, changes: Sequence[FileChange], removed: Sequence[Removal]
) -> Iterator[Unjudged]:
    earlier = {removal.change: removal.old for removal in removed}
    for change in filter(lambda change: _lacks_pack(graph, change), changes):
        if file := graph.index.file(change.path):
            is_judged = _has_judged_names(graph, file)
        else:  # the uses of a removed template are looked for
            old = earlier.get(change)
            is_judged = bool(old and lost_declarations(graph, change, old))
        if not is_judged:
            yield Unjudged(change.path, "no language pack reads it")


def _lacks_pack(graph: Graph, change: FileChange) -> bool:
    language = graph.languages.detect(change.path, change.text or change.old_text)
    if language:
        return language.form == "code" and graph.languages.parser(language) is None
    # A name such as `LICENSE` or `.gitignore` is not that of code.
    name = change.path.rpartition("/")[2].lstrip(".").lower()
    return "." in name and not name.endswith(PICTURES)


def _has_judged_names(graph: Graph, file: File) -> bool:
    """Return whether a file is a template whose routes, includes or keys must exist."""
    return bool(graph.frameworks.template_of(file) and judged_uses(graph, graph.unit(file)))
