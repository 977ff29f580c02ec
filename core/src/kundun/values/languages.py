"""The declarations by which a plugin adds a language."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, runtime_checkable

from msgspec import Struct
from msgspec.structs import force_setattr

from kundun.values.facts import Facts, Invocation, Symbol


class Language(Struct, frozen=True, kw_only=True, eq=False):
    """A kind of text file.

    patterns:     `*.ext` or a whole file name, in any letter case. The longest match wins.
    interpreters: programs whose `#!` line marks a file that has no extension.
    looks_like:   decides from the content between languages that share a pattern.
    family:       languages that can call each other share one. The default is the name.
    part_of:      a language whose switch in the config also holds for this one.
    form:         `code`, `config` (where unquoted values may be secrets) or `prose`.
    extra:        set on a stand-in, which yields to any pack: the extra that installs that pack,
                  or empty where there is none.
    """

    name: str
    patterns: tuple[str, ...]
    interpreters: tuple[str, ...] = ()
    looks_like: Callable[[str], bool] | None = None
    family: str = ""
    part_of: str | None = None
    form: str = "code"
    extra: str | None = None

    def __post_init__(self) -> None:
        force_setattr(self, "family", self.family or self.name)


class Parser(Protocol):
    """Pure functions of a file's path and its masked text, whose lines end in LF.

    They run in worker processes and in several threads, and must survive half-typed code.
    """

    def extract(self, path: str, text: str) -> Facts: ...

    def tokens(self, path: str, text: str, symbol: Symbol | None) -> Iterable[str]:
        """Return a definition's tokens, or with None the file's, without comments or layout."""


@runtime_checkable
class CanonicalParser(Protocol):
    """A `Parser` that also sees through a formatter's quotes, parentheses and semicolons."""

    def canonical_tokens(self, path: str, text: str, symbol: Symbol | None) -> Iterable[str]:
        """Return tokens that are equal for all formattings of the same code."""


@runtime_checkable
class TreeParser(Protocol):
    """A `Parser` that answers from a file's tree what the index does not keep."""

    def invocations(self, path: str, text: str) -> Iterable[Invocation]:
        """Return the calls, in the order of their names."""

    def in_prose(self, path: str, text: str, offsets: Sequence[int]) -> set[int]:
        """Return those of some rising offsets that lie in a comment or a doc string."""


@runtime_checkable
class CheckedParser(Protocol):
    """A `Parser` that can find mistakes in its own declaration, for `kundun plugins`."""

    def mistakes(self, path: str) -> Iterable[str]:
        """Return a sentence for each mistake in how a file of this name would be read."""


class Extractor(Struct, frozen=True, kw_only=True, eq=False):
    """Finds the facts in one language. A new `version` has its files indexed again.

    `load` is called when the first such file is met, so import the grammar there. It goes to
    worker processes by pickle: give a module-level function, or a `partial` of one.
    """

    language: str
    version: int | str
    load: Callable[[], Parser]
