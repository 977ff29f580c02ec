"""What an expression turns out to be, once the call graph has followed it through the project."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence

from kundun.api import Location


class Value(ABC):
    """A string, a collection, a definition, a library's name, or what a call of one of these made.

    Every question has an answer. What is absent, such as an argument that is not passed, is false.
    What is there but cannot be followed is true, and not `is_known`.
    """

    @abstractmethod
    def __bool__(self) -> bool: ...

    @property
    @abstractmethod
    def is_known(self) -> bool:
        """Whether it was followed to its origin. A string may still have unknown parts."""

    @property
    @abstractmethod
    def is_text(self) -> bool:
        """Whether it is a string, even if parts of it are unknown."""

    @property
    @abstractmethod
    def is_function(self) -> bool:
        """Whether it is one of the project's functions, with a name or without."""

    @property
    @abstractmethod
    def text(self) -> str:
        """It as a string, with `${name}` for each unknown part. Empty only if it is, or absent."""

    @property
    @abstractmethod
    def name(self) -> str:
        """A string's text, or the last name of a definition, a library's thing or a callee."""

    @property
    @abstractmethod
    def declared_type(self) -> str:
        """The type, as it is written, of a parameter or a field whose value is not known."""

    @property
    @abstractmethod
    def origin(self) -> str:
        """The library's name that it comes from, as in `axios.create().get`. Else empty."""

    @property
    @abstractmethod
    def identity(self) -> Hashable:
        """A key that is equal for one object or definition, by whatever name it is reached."""

    @property
    @abstractmethod
    def location(self) -> Location | None:
        """The project's definition that it is, if it is one."""

    @property
    @abstractmethod
    def line(self) -> int:
        """Where it is written, in its own file."""

    @property
    @abstractmethod
    def items(self) -> Sequence[Value]:
        """A list's items or a call's positional arguments. A string is its own only item."""

    @property
    @abstractmethod
    def entries(self) -> dict[str, Value]:
        """An object's entries, or a call's keyword arguments."""

    @abstractmethod
    def argument(self, *places: int | str) -> Value:
        """Return a call's argument at the first of some positions and keywords that has one."""

    @abstractmethod
    def member(self, name: str) -> Value:
        """Return a member of an object, a module, a type or an instance, an inherited one too."""

    @property
    @abstractmethod
    def receiver(self) -> Value:
        """What a call or a library's member is looked up on: `a.b()` in `a.b().c(d)`."""

    @abstractmethod
    def made_by(self, *names: str) -> Value:
        """Return the call of a library's constructor, of one of some names, that made it.

        For an instance of the project's own subclass, that is the call of the base's constructor,
        with the arguments that reach it. If something else made it, the result is absent.
        """

    @property
    @abstractmethod
    def lineage(self) -> Sequence[Value]:
        """A type, or an instance's, and then its ancestors. A library's have no `location`."""

    @property
    @abstractmethod
    def methods(self) -> Sequence[Value]:
        """The methods that a type itself defines."""

    @property
    @abstractmethod
    def annotations(self) -> Sequence[Value]:
        """The decorators, attributes or annotations on a definition, each as a call."""

    def annotated(self, *names: str) -> list[Value]:
        """Return `made_by` of each annotation that is of one of some names, or derives from one."""
        return [found for own in self.annotations if (found := own.made_by(*names))]
