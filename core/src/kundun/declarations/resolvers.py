"""How a language pack tells the call graph what an import means."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

import attrs

from kundun.declarations.proofs import Proofs
from kundun.index.reading.view import Index
from kundun.values.places import File, Location


@attrs.frozen(kw_only=True, eq=False)
class Resolver:
    """What the call graph must know about a family of languages.

    languages:      those of the family for which these rules hold in place of the family's own.
    resolve:        the project files that an import's module names, as written in a file.
    scope:          who sees a top-level name without importing it: its `file`, its `folder`, or
                    the whole `project`, where it is found by its namespace.
    separator:      joins a module and its submodule, where that gives a module to `resolve`.
    bare_modules:   a path may begin with a module that was never imported.
    implicit_self:  a bare name may be a member of the enclosing type.
    open_types:     a type may get members and bases outside its definition.
    structural:     a type implements every interface whose methods it has.
    library_interfaces: the methods of well-known ones, by the name that a type embeds.
    separate_fields: a field is never called, and a method never read, so they may share a name.
    dynamic_members: the methods by which a type makes members at run time, as `__getattr__`.
    overloads:      functions may share a name, and a call's arguments choose among them.
    needs_labels:   an argument must carry its parameter's name, unless that is `_`.
    ignore_case:    names match in any letter case.
    loose_parents:  a definition or a reference may leave out a parent, such as a schema.
    constructors:   methods that run when a type is called, beside one named as the type is.
    common_methods: methods of built-in types. On an unknown receiver they prove nothing.
    root_methods:   those that every type inherits from the language, and may overload.
    item_methods:   those that give an element of a built-in collection, as `pop`.
    collection_methods: those that give a collection of the same elements, as `filter`.
    adding_methods: those that take an element, as `push`.
    key_methods, entry_methods: those that give a map's keys, and its pairs of key and value.
    callback_methods: those that pass each element to a function, as `forEach`.
    folding_methods: those that pass it after what has been gathered so far, as `reduce`.
    passing_methods: those that pass any receiver itself to a function, as `then`.
    keeping_methods: those that give any receiver back, as `apply`.
    keys_are_members: `map.name` reads the element under that key.
    map_loops:      what a loop over a map gives.
    operators:      the method that a project's type runs for the step `ITEM`, `EACH` or `CALL`.
                    That for `->` gives the object on which missing members are looked up.
    injected:       the functions whose result a framework passes as a file's parameter so named.
    test_command:   a shell command that runs these test files, or nothing.
    entry_points:   a regular expression for the names that the language or its tools call.
    is_public:      whether another project may use a definition. If so, it is never unused.
    loose_arity:    the family's languages in which a caller may leave arguments out.
    keywords_as_map: a function that has no keyword parameters takes a call's as one map.
    proofs:         what `check` may prove of its code.
    """

    family: str
    languages: tuple[str, ...] = ()
    resolve: Callable[[Index, File, str], Iterable[File]] = lambda index, file, module: ()
    scope: Literal["file", "folder", "project"] = "file"
    separator: str = ""
    bare_modules: bool = False
    implicit_self: bool = False
    open_types: bool = False
    structural: bool = False
    library_interfaces: Mapping[str, Sequence[str]] = {}
    separate_fields: bool = False
    dynamic_members: tuple[str, ...] = ()
    overloads: bool = False
    needs_labels: bool = False
    ignore_case: bool = False
    loose_parents: bool = False
    constructors: tuple[str, ...] = ()
    common_methods: frozenset[str] = frozenset()
    root_methods: tuple[str, ...] = ()
    item_methods: frozenset[str] = frozenset()
    collection_methods: frozenset[str] = frozenset()
    adding_methods: frozenset[str] = frozenset()
    key_methods: frozenset[str] = frozenset()
    entry_methods: frozenset[str] = frozenset()
    callback_methods: frozenset[str] = frozenset()
    folding_methods: frozenset[str] = frozenset()
    passing_methods: frozenset[str] = frozenset()
    keeping_methods: frozenset[str] = frozenset()
    keys_are_members: bool = False
    map_loops: Literal["values", "keys", "entries"] = "values"
    operators: Mapping[str, str] = {}
    injected: Callable[[Index, File, str], Iterable[Location]] = lambda index, file, name: ()
    test_command: Callable[[Index, Sequence[File]], str] = lambda index, files: ""
    entry_points: str = r"(?i)main|__\w+"
    is_public: Callable[[Index, Location], bool] = lambda index, location: True
    loose_arity: tuple[str, ...] = ()
    keywords_as_map: bool = False
    proofs: Proofs = attrs.Factory(Proofs)
