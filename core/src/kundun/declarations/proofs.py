"""How a language pack tells `check` what is sure to fail in its language."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import attrs

from kundun.index.reading.view import Index
from kundun.values.facts import Symbol
from kundun.values.places import File

NEVER = "(?!)"


@attrs.frozen(kw_only=True, eq=False)
class Proofs:
    """What may be proved of a language's code. With the defaults, nothing new is.

    The texts are regular expressions, and a match only ever withholds a proof.

    is_required:   whether subtypes must define a member, given its type, itself and its source.
    is_abstract:   whether a type may lack such members. None where it may until one is made.
    conversions:   where types do not state their interfaces: the line, the type and the interface
                   of each value that a text uses as one, as expressions.
    has_anyway:    whether, in this file, a type of the project may have a member that it does not
                   define: from the root of all types, or by a library's extension.
    has_unseen_receiver: whether, at a line and a name of a text, `this` and bare names may belong
                   to an object that the pack does not follow, such as a lambda's receiver.
    plain_bases:   bases from outside the project that give no members but those.
    is_compiled:   a value has only the members of its declared type, and assigning makes none.
    has_plain_enums: an enum's value is a number or a string, with their members.
    marks_overrides: a method that replaces that of a base class says `override`.
    checks_calls:  a call that does not fit is an error, and no library adds an overload.
    takes_extra_arguments: but one with too many is not.
    rewrites:      a decorator that may change what it stands on.
    makes_members: what, in a type's source, may give it members that it does not spell out.
    makes_names:   the same for a module's source.
    patches:       what, in any file, may give members to the type or module called `NAME`.
    sets_member:   what gives some object the member `NAME`, other than an assignment to it.
    sets_any_member: what gives an object other than its own a member whose name is computed.
    guards:        what, in a function, tests a value's type or expects an error.
    module_places: where a module must be if it is surely the project's, as paths that may lack
                   their endings.
    generated_modules: the modules that a build usually makes, as imports spell them.
    generated_types: the names of the types that a build adds to the project's namespaces.
    library_names: for each kind of name whose absence is a fault, such as `route`, the names that
                   libraries provide.
    """

    is_required: Callable[[Symbol, Symbol, str], bool] = lambda holder, member, source: False
    is_abstract: Callable[[Symbol], bool | None] = lambda symbol: True
    conversions: Callable[[str], Iterable[tuple[int, str, str]]] = lambda text: ()
    has_anyway: Callable[[Index, File, str], bool] = lambda index, file, name: True
    has_unseen_receiver: Callable[[str, int, str], bool] = lambda text, line, name: False
    plain_bases: Sequence[str] = ()
    is_compiled: bool = False
    has_plain_enums: bool = False
    marks_overrides: bool = False
    checks_calls: bool = False
    takes_extra_arguments: bool = False
    rewrites: str = NEVER
    makes_members: str = NEVER
    makes_names: str = NEVER
    patches: str = NEVER
    sets_member: str = NEVER
    sets_any_member: str = NEVER
    guards: str = NEVER
    module_places: Callable[[Index, File, str], Iterable[str]] = lambda index, file, module: ()
    generated_modules: str = NEVER
    generated_types: str = ".*"
    library_names: Mapping[str, str] = {}
