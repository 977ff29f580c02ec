"""What an extractor finds in one file.

A scan makes these by the million, so they are msgspec structs rather than attrs classes.
Changing a field changes the stored form: raise `INDEX_FORMAT` with it.
"""

from typing import Literal

from msgspec import Struct

ReferenceKind = Literal["call", "import", "inherit", "use"]


class Symbol(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A definition. Lines count from 1 and include both ends.

    start_line: holds the name.
    first_line: where its decorators or doc comment begin.
    start_byte, end_byte: its place in the parsed source, for `Parser.tokens`.
    parent:     the dotted names of what holds it, such as `Outer.Inner`, without a namespace.
    type:       its declared type or, for something callable, what it returns.
    """

    name: str
    kind: str
    start_line: int
    end_line: int
    first_line: int
    start_byte: int = 0
    end_byte: int = 0
    signature: str = ""
    parent: str = ""
    doc: str = ""
    type: str = ""
    bases: tuple[str, ...] = ()

    @property
    def qualified_name(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name


class Import(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A name that a file takes from a module.

    member: what is taken: empty for the module itself, `*` for all that it offers.
    alias:  the name that it has in this file.
    """

    module: str
    line: int
    member: str = ""
    alias: str = ""


class Reference(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A use of a name, not yet resolved.

    owner:    the position in `Facts.symbols` of the nearest named definition, or -1.
    receiver: what the name is looked up on; empty for a bare name.
    """

    name: str
    kind: ReferenceKind
    line: int
    owner: int = -1
    receiver: str = ""


class Facts(Struct, frozen=True, array_like=True, omit_defaults=True):
    """One file's definitions in source order, and what it takes from other files."""

    symbols: list[Symbol] = []
    imports: list[Import] = []
    references: list[Reference] = []
    namespace: str = ""

    def mentions(self) -> set[str]:
        """The names by which `Index.files_mentioning` finds this file."""
        names = {reference.name for reference in self.references}
        for taken in self.imports:
            names.update((taken.module, taken.member))
        return names
