"""References that a framework reads into ordinary code, such as a field named in a string."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kundun.api import Document, Facts, Reference


class Implied(NamedTuple):
    """Adds references to the facts of code files. The call graph resolves them as any others.

    files: is searched for in a file's path.
    read:  a pure function of the file and of the facts that the index has of it.
    """

    files: str
    read: Callable[[Document, Facts], Iterable[Reference]]
