"""What `Framework.links` holds: the ways in which one layer of an application reaches another.

Every `files` is a regular expression that is searched for in a path, and every function is pure.
`docs/frameworks.md` has an example.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kundun.api import Document, forms
from kundun_contracts.clients import Clients
from kundun_contracts.values import Value


class Listener(NamedTuple):
    """Code that a `Dispatch` of the same `name` on the same `subject` runs.

    code:     a function or a class. An anonymous function lies from `line` to `end_line`.
    name:     a string or a list of them. Empty where the subject alone is the event.
    subject:  an emitter, a signal, or the class of an event or a model. None where there is none.
    excepted: a string or a list of them. If it is given, it is run for every name but these.
    cancels:  it runs nothing, and keeps its subject's ancestors from running code of this name.
    is_sure:  false if the name does not tell that it runs, as `save` does not tell of a new record.
    """

    line: int
    code: forms.Expression
    name: forms.Expression = ""
    subject: forms.Expression | None = None
    end_line: int = 0
    excepted: forms.Expression | None = None
    cancels: bool = False
    is_sure: bool = True


class Dispatch(NamedTuple):
    """A line that runs listeners. Its subject may be an instance or a subtype of theirs.

    method: what the line calls on the subject. The type that the call graph infers for that call's
            receiver is then the subject, and `subject` is only a guess for when it infers none.
    """

    line: int
    name: forms.Expression = ""
    subject: forms.Expression | None = None
    method: str = ""


class Channel(NamedTuple):
    """Events, signals, jobs or abilities. Channels of one kind are joined, in any language.

    needs_listener: a dispatch that nothing hears fails, as a job does and an event does not.
    method:         is searched for in a name, for the methods that run where a listener is a class.
    name_of:        returns the name that a value stands for, such as that of a queue.
    has_callbacks:  its listeners are callbacks on what code does anyway, such as saving a record.
                    Either end may go without the other, and a listener may be cancelled.
    """

    kind: str
    files: str
    listeners: Callable[[Document], Iterable[Listener]]
    dispatches: Callable[[Document], Iterable[Dispatch]]
    needs_listener: bool = False
    method: str = "(?!)"
    name_of: Callable[[Value], str] = lambda value: value.text
    has_callbacks: bool = False


class Mock(NamedTuple):
    """A line of a test that replaces a member by its name, or with no name a whole module.

    holder:      a module, a type or an object. A string is a module as an import spells it.
    is_required: the test fails if there is nothing to replace.
    """

    line: int
    holder: forms.Expression
    name: str = ""
    is_required: bool = True


class Mocks(NamedTuple):
    files: str
    read: Callable[[Document], Iterable[Mock]]


class Key(NamedTuple):
    """A key that a file defines, by the whole name under which code uses it.

    is_open: its value is computed, so it may hold further keys.
    """

    name: str
    line: int
    is_open: bool = False


class Keys(NamedTuple):
    """Where the keys of some kind are defined. A `Use` of that kind says where they are used.

    has_fallback: is searched for in `path::key`, for keys whose uses work without them.
    """

    kind: str
    files: str
    read: Callable[[Document], Iterable[Key]]
    has_fallback: str = "(?!)"


Link = Channel | Mocks | Keys | Clients
