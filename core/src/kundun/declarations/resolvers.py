"""How a language pack tells the call graph what an import means."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import attrs

from kundun.index.reading.view import Index
from kundun.values.places import File, Location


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
    entry_points:   a regular expression for the names that the language or its tools call.
    is_public:      whether another project may use a definition. If so, it is never unused.
    loose_arity:    the family's languages in which a caller may leave arguments out.
    colon_keywords: `name:` declares a keyword parameter, and is not followed by a type.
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
    entry_points: str = r"(?i)main|__\w+"
    is_public: Callable[[Index, Location], bool] = lambda index, location: True
    loose_arity: tuple[str, ...] = ()
    colon_keywords: bool = False
