"""What a document's words name in the project."""

import posixpath
from collections.abc import Iterable

from kundun.api import Index, Location, Symbol
from kundun_documents.catalog import Document
from kundun_documents.markdown import Mention


def exact_paths(document: Document, mention: Mention) -> list[str]:
    """Return the paths that a mention may mean: from the document's place, or from the root."""
    folders = (posixpath.dirname(document.path), document.folder, "")
    paths = (posixpath.join(folder, mention.path) for folder in folders)
    inside = (posixpath.normpath(path).lstrip("/") for path in paths)
    return [path for path in dict.fromkeys(inside) if path.strip(".") and path[:3] != "../"]


def has_name(path: str, symbol: Symbol, mention: Mention) -> bool:
    """Whether a mention fits a definition. Words before its name may be modules or namespaces."""
    names, own = mention.names, symbol.qualified_name.split(".")
    shared = min(len(names), len(own))
    is_in_file = not mention.file or f"/{path}".endswith("/" + mention.file.lstrip("./"))
    if not names or names[-shared:] != own[-shared:] or not is_in_file:
        return False
    places = f"{path}/{symbol.namespace}".lower().replace(".", "/").split("/")
    return len(names) == shared or names[-shared - 1].lower() in places


def definitions_named(index: Index, mention: Mention) -> list[Location]:
    found = index.definitions(mention.names[-1]) if mention.names else []
    return [
        location
        for location in found
        if location.symbol and has_name(location.file.path, location.symbol, mention)
    ]


def meant(document: Document, candidates: Iterable[Location]) -> Location | None:
    """Return the only candidate, preferring source files and the document's own folder."""
    ranked: dict[tuple[bool, bool], dict[str, Location]] = {}
    for location in candidates:
        file = location.file
        rank = (not file.path.startswith(document.folder), file.role != "source")
        ranked.setdefault(rank, {})[location.target] = location
    best = list(ranked[min(ranked)].values()) if ranked else []
    return best[0] if len(best) == 1 else None
