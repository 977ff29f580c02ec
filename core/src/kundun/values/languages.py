"""How a plugin teaches Kundun a language."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

import attrs

if TYPE_CHECKING:
    from kundun.index.reading.reader import File, Index, Location
    from kundun.values.facts import Facts, Symbol


@attrs.frozen(kw_only=True, eq=False)
class Language:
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
    family: str = attrs.Factory(lambda self: self.name, takes_self=True)
    part_of: str | None = None
    form: str = "code"
    extra: str | None = None


class Parser(Protocol):
    """Pure functions of a file's path and its masked text, whose lines end in LF.

    They run in worker processes and in several threads, and must survive half-typed code.
    """

    def extract(self, path: str, text: str) -> Facts: ...

    def tokens(self, path: str, text: str, symbol: Symbol | None) -> Iterable[str]:
        """A definition's tokens, or with None the file's, without comments or layout."""


@attrs.frozen(kw_only=True, eq=False)
class Extractor:
    """Finds the facts in one language. A new `version` has its files indexed again.

    `load` is called when the first such file is met, so import the grammar there. It goes to
    worker processes by pickle: give a module-level function, or a `partial` of one.
    """

    language: str
    version: int | str
    load: Callable[[], Parser]


@attrs.frozen(kw_only=True, eq=False)
class Resolver:
    """What the call graph must know about a family of languages.

    resolve:        the project files that an import's module names, as written in a file.
    scope:          who sees a top-level name without importing it: its `file`, its `folder`, or
                    the whole `project`, where it is found by its namespace.
    separator:      joins a module and its submodule, where that gives a module to `resolve`.
    bare_modules:   a path may begin with a module that was never imported.
    implicit_self:  a bare name may be a member of the enclosing type.
    open_types:     a type may get members and bases outside its definition.
    structural:     a type implements every interface whose methods it has.
    ignore_case:    names match in any letter case.
    loose_parents:  a definition or a reference may leave out a parent, such as a schema.
    constructors:   methods that run when a type is called, beside one named as the type is.
    common_methods: methods of built-in types. On an unknown receiver they prove nothing.
    item_methods:   those that give an element of a built-in collection, as `pop`.
    collection_methods: those that give a collection of the same elements, as `filter`.
    injected:       the functions whose result a framework passes as a file's parameter so named.
    test_command:   a shell command that runs these test files, or nothing.
    """

    family: str
    resolve: Callable[[Index, File, str], Iterable[File]] = lambda index, file, module: ()
    scope: Literal["file", "folder", "project"] = "file"
    separator: str = ""
    bare_modules: bool = False
    implicit_self: bool = False
    open_types: bool = False
    structural: bool = False
    ignore_case: bool = False
    loose_parents: bool = False
    constructors: tuple[str, ...] = ()
    common_methods: frozenset[str] = frozenset()
    item_methods: frozenset[str] = frozenset()
    collection_methods: frozenset[str] = frozenset()
    injected: Callable[[Index, File, str], Iterable[Location]] = lambda index, file, name: ()
    test_command: Callable[[Index, Sequence[File]], str] = lambda index, files: ""
