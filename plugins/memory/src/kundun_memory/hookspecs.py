"""The hook by which a plugin reads another tool's knowledge."""

from collections.abc import Iterable

from kundun.api import hookspec
from kundun_contracts.sources import KnowledgeSource


@hookspec
def kundun_knowledge_sources() -> Iterable[KnowledgeSource]:
    """Return the sources that `kundun import --from` may name.

    Called whenever documents are read, in hooks too, so give each `read` with `lazy`. A source
    that raises fails its own import, and is left out of counts and documents.
    """
    return ()
