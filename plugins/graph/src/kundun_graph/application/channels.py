"""Which listeners a dispatch runs: events, signals, jobs, abilities and callbacks.

A channel's files are all read only once a question is known to be about one of its ends.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from kundun.api import File, forms
from kundun_contracts.links import Channel, Dispatch, Listener
from kundun_graph.application.expansion import MAX_NESTING, outermost_call, scopes_for
from kundun_graph.application.linked import Linked, links_of, read_from, site_at
from kundun_graph.application.values.evaluated import HOLE, Evaluated, Scope
from kundun_graph.application.values.scopes import FileScope
from kundun_graph.resolution.graph import Graph, cached, mentioning
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.incoming import Site
from kundun_graph.resolution.lasting import cached_on_disk
from kundun_graph.resolution.links import Certainty, looked_up
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Instance, Many

HELPER_LEVELS = 1  # each further one multiplies the calls to read
SEVERAL_WORDS = re.compile(r"\w[\W_]\w|[a-z][A-Z]")


class Subject(NamedTuple):
    """An emitter, a signal or a class.

    types:    the project's class that it is or is an instance of, and the ancestors of that.
    is_open:  it may be the same as a subject with another identity.
    is_guess: it is taken from a variable's name.
    """

    identity: Hashable
    types: tuple[Definition, ...]
    is_open: bool
    word: str
    is_guess: bool = False


class End(NamedTuple):
    """A `Listener` or a `Dispatch`, evaluated. Only a named listener has `code`."""

    file: File
    line: int
    name: str
    subject: Subject | None
    code: tuple[Definition, ...] = ()
    end_line: int = 0
    code_name: str = ""
    excepted: frozenset[str] | None = None
    cancels: bool = False
    is_sure: bool = True

    @property
    def label(self) -> str:
        return self.name or (self.subject.word if self.subject else "")

    def hears(self, name: str) -> bool:
        return name == self.name if self.excepted is None else name not in self.excepted


def ends_of(
    graph: Graph, channel: Channel, unit: Unit, written: Iterable[Listener | Dispatch]
) -> Iterator[End]:
    """Yield what some declarations stand for. One in a helper does so at each of its calls."""
    for end in written:
        # An object that a function is handed is one subject, however often that is called.
        topic = end.name or end.subject
        parts = topic.parts if isinstance(topic, forms.Joined) else [topic]
        # The arguments that an event is made from do not change which event it is.
        varying = [part for part in parts if isinstance(part, forms.Variable)]
        for scope in scopes_for(varying, FileScope(graph, unit), MAX_NESTING - HELPER_LEVELS):
            found = End(unit.file, end.line, "", None)
            if isinstance(end, Listener):
                found = _with_code(found, channel, end, scope)
            if call := outermost_call(varying, scope):
                found = found._replace(file=call.scope.unit.file, line=call.line, end_line=0)
            for subject, name in product(_subjects(end, scope), _names(channel, end.name, scope)):
                if name or (subject and not end.name):
                    yield found._replace(name=name, subject=subject)


def _names(channel: Channel, written: forms.Expression, scope: Scope) -> list[str]:
    """Return the names in a string or a list that are known whole."""
    given = scope.evaluate(written)
    names = map(channel.name_of, given.items if given.is_list else [given])
    return [name for name in names if not HOLE.search(name)]


def _with_code(end: End, channel: Channel, listener: Listener, scope: Scope) -> End:
    value, excepted = scope.evaluate(listener.code), listener.excepted
    code = _code(channel, value)
    return end._replace(
        code=code,
        code_name=value.name if channel.has_callbacks else "",
        end_line=0 if code else listener.end_line,
        excepted=None if excepted is None else frozenset(_names(channel, excepted, scope)),
        cancels=listener.cancels,
        is_sure=listener.is_sure,
    )


def _subjects(end: Listener | Dispatch, scope: Scope) -> list[Subject | None]:
    if end.subject is None:
        return [None]
    if isinstance(end, Listener) or not end.method:
        return [_subject(scope.evaluate(end.subject))]
    inferred = dict.fromkeys(_receiver_types(scope.graph, scope.unit, end))
    if not inferred:
        return [_subject(scope.evaluate(end.subject))._replace(is_open=False, is_guess=True)]
    return [_subject(Evaluated(found, scope)) for found in inferred]


def _receiver_types(graph: Graph, unit: Unit, dispatch: Dispatch) -> Iterator[Definition]:
    """Yield the types that a dispatch's method is called on. A collection stands for its items."""
    for call in unit.written(dispatch.method):
        if call.line != dispatch.line:
            continue
        receivers, _ = looked_up(graph, unit, unit.owner(call), call.receiver, call.name)
        for receiver in receivers:
            for value in receiver.items if isinstance(receiver, Many) else [receiver]:
                found = value.type if isinstance(value, Instance) else value
                if isinstance(found, Definition) and found.is_type:
                    yield found


def _subject(value: Evaluated) -> Subject:
    types = tuple(filter(None, (ancestor.definition for ancestor in value.lineage)))
    is_open = not value.is_known or isinstance(value.form, forms.Member)
    is_shared = value.definition or value.is_known
    return Subject(value.identity if is_shared else object(), types, is_open, value.name)


def _code(channel: Channel, value: Evaluated) -> tuple[Definition, ...]:
    """Return the function that a value is or wraps, as `show.bind(this)` does."""
    wrapped = (value.receiver, *value.items[:1]) if isinstance(value.form, forms.Call) else ()
    code = next(filter(None, (candidate.definition for candidate in (value, *wrapped))), None)
    if not code:
        return ()
    if not code.is_type:
        return (code,)
    methods = (child for child in code.children if re.search(channel.method, child.symbol.name))
    return tuple(methods) or (code,)


@cached
def listeners_in(graph: Graph, channel: Channel, file: File) -> tuple[End, ...]:
    written = read_from(graph, file, channel.listeners)
    return tuple(ends_of(graph, channel, graph.unit(file), written)) if written else ()


@cached
def dispatches_in(graph: Graph, channel: Channel, file: File) -> tuple[End, ...]:
    written = read_from(graph, file, channel.dispatches)
    return tuple(ends_of(graph, channel, graph.unit(file), written)) if written else ()


def _files(graph: Graph, kind: str) -> list[tuple[Channel, File]]:
    """Return the files of all channels of a kind, each with its channel."""
    return [
        (channel, file)
        for channel in links_of(graph, Channel)
        if channel.kind == kind
        for file in graph.files.handwritten(graph.files.matching(channel.files))
    ]


@cached
def listeners(graph: Graph, channel: Channel) -> tuple[End, ...]:
    files = _files(graph, channel.kind)
    return tuple(end for own, file in files for end in listeners_in(graph, own, file))


@cached
def dispatches(graph: Graph, channel: Channel) -> tuple[End, ...]:
    files = _files(graph, channel.kind)
    return tuple(end for own, file in files for end in dispatches_in(graph, own, file))


def certainty_of(graph: Graph, channel: Channel, sent: End, heard: End) -> Certainty | None:
    """Return how surely a dispatch runs a listener, if it may."""
    if not heard.hears(sent.name) or (heard.file.role == "test" and sent.file.role != "test"):
        return None
    certainty = _by_subjects(graph, channel, sent, heard)
    if certainty and channel.has_callbacks and _is_cancelled(graph, channel, sent, heard):
        return None
    return "likely" if certainty == "exact" and not heard.is_sure else certainty


def _is_cancelled(graph: Graph, channel: Channel, sent: End, heard: End) -> bool:
    """Return whether a listener is skipped by a class between its own and the dispatch's."""
    if heard.cancels or not (sent.subject and heard.subject):
        return heard.cancels
    return any(
        skip.code_name == heard.code_name
        and skip.hears(sent.name)
        and heard.subject.identity in skip.subject.types[1:]
        for holder in sent.subject.types
        for skip in listeners_in(graph, channel, holder.unit.file)
        if skip.cancels and skip.subject and skip.subject.identity is holder
    )


def _by_subjects(graph: Graph, channel: Channel, sent: End, heard: End) -> Certainty | None:
    ours, theirs = sent.subject, heard.subject
    if ours is None or theirs is None:
        return "exact" if sent.name else None
    if ours.identity == theirs.identity or theirs.identity in ours.types:
        return "likely" if ours.is_guess else "exact"
    if ours.identity in theirs.types:  # a class that emits, and a listener on one of its instances
        return "likely" if sent.name and not channel.needs_listener else None
    if not sent.name or channel.has_callbacks or not (ours.is_open or theirs.is_open):
        return None
    if channel.needs_listener:
        rivals = [other for other in listeners(graph, channel) if other.name == sent.name]
        return "likely" if len(rivals) <= 1 else "possible"
    return "likely" if SEVERAL_WORDS.search(sent.name) else "possible"


def dispatches_to(graph: Graph, channel: Channel, heard: End) -> Iterator[tuple[End, Site]]:
    for sent in dispatches(graph, channel):
        if certainty := certainty_of(graph, channel, sent, heard):
            yield sent, site_at(graph, sent.file, sent.line, "call", certainty)


@cached
def listening(graph: Graph, definition: Definition) -> tuple[tuple[Channel, End], ...]:
    """Return the listeners that a definition is the code of."""
    channels = links_of(graph, Channel, definition.unit.file.path)
    if not channels or not (definition.is_callable or definition.is_type):
        return ()
    holder, family = holder_of(graph, definition), definition.unit.rules.family
    # What adds a method as a listener may name only its class.
    names = [] if definition.is_local else [definition.symbol.name]
    names += [holder.symbol.name] if holder else []
    naming = (file.id for name in names for file in mentioning(graph, family, name, False))
    files = graph.files.handwritten({definition.unit.file.id, *naming})
    return tuple(
        (channel, heard)
        for channel in channels
        for file in files
        if file.id in graph.files.matching(channel.files)
        for heard in _listeners_that_may_be(graph, channel, file, definition.symbol.name)
        if definition in heard.code
    )


def _listeners_that_may_be(graph: Graph, channel: Channel, file: File, name: str) -> Iterable[End]:
    """Return a file's listeners, without those written in place under another name or none."""
    written = tuple(
        position
        for position, end in enumerate(read_from(graph, file, channel.listeners))
        if not isinstance(end.code, forms.Function) or end.code.name == name
    )
    return _listeners_at(graph, channel, file, written) if written else ()


@cached
def _listeners_at(
    graph: Graph, channel: Channel, file: File, positions: tuple[int, ...]
) -> tuple[End, ...]:
    written = read_from(graph, file, channel.listeners)
    return tuple(ends_of(graph, channel, graph.unit(file), map(written.__getitem__, positions)))


@cached_on_disk
def dispatch_sites(graph: Graph, definition: Definition) -> tuple[Site, ...]:
    found = (dispatches_to(graph, *listener) for listener in listening(graph, definition))
    return tuple(site for dispatched in found for _, site in dispatched)


@cached
def _anonymous(graph: Graph, channel: Channel, heard: End) -> tuple[Linked]:
    sites = tuple(site for _, site in dispatches_to(graph, channel, heard))
    return (Linked(f"the listener of {heard.label}", heard.file.path, sites),)


def listeners_around(graph: Graph, file: File, line: int) -> Iterator[Linked]:
    """Yield the anonymous listeners that hold a line."""
    for channel in links_of(graph, Channel, file.path):
        if any(
            end.line <= line <= end.end_line for end in read_from(graph, file, channel.listeners)
        ):
            for heard in listeners_in(graph, channel, file):
                if heard.line <= line <= heard.end_line:
                    yield from _anonymous(graph, channel, heard)


def listeners_run(graph: Graph, file: File, lines: range) -> Iterator[tuple[Site, str]]:
    """Yield the dispatches in some lines, each with the TARGET of a listener."""
    for channel in links_of(graph, Channel, file.path):
        for sent in dispatches_in(graph, channel, file):
            if sent.file != file or sent.line not in lines:
                continue
            for heard in listeners(graph, channel):
                if certainty := certainty_of(graph, channel, sent, heard):
                    site = site_at(graph, file, sent.line, "call", certainty)
                    targets = [code.target for code in heard.code]
                    yield from ((site, to) for to in targets or [f"{heard.file.path}:{heard.line}"])
