"""Which listeners a dispatch runs: events, signals, jobs and abilities.

A channel's files are all read only once a question is known to be about one of its ends.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from kundun.api import File, forms
from kundun_contracts.links import Channel, Dispatch, Listener
from kundun_graph.application.expansion import MAX_NESTING, outermost_call, scopes_for
from kundun_graph.application.linked import Linked, links_of, read_from, site_at
from kundun_graph.application.values.evaluated import HOLE, Evaluated
from kundun_graph.application.values.scopes import FileScope
from kundun_graph.resolution.graph import Graph, cached, mentioning
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.incoming import Site
from kundun_graph.resolution.lasting import cached_on_disk
from kundun_graph.resolution.links import Certainty
from kundun_graph.resolution.units import Definition, Unit

HELPER_LEVELS = 1  # each further one multiplies the calls to read
SEVERAL_WORDS = re.compile(r"\w[\W_]\w|[a-z][A-Z]")


class Subject(NamedTuple):
    """An emitter, a signal or a class.

    types:   the project's class that it is or is an instance of, and the ancestors of that.
    is_open: it may be the same as a subject with another identity.
    """

    identity: Hashable
    types: tuple[Definition, ...]
    is_open: bool
    word: str


class End(NamedTuple):
    """A listener or a dispatch, evaluated. Only a named listener has `code`."""

    file: File
    line: int
    name: str
    subject: Subject | None
    code: tuple[Definition, ...] = ()
    end_line: int = 0

    @property
    def label(self) -> str:
        return self.name or (self.subject.word if self.subject else "")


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
            call = outermost_call(varying, scope)
            file, line = (call.scope.unit.file, call.line) if call else (unit.file, end.line)
            subject = None if end.subject is None else _subject(scope.evaluate(end.subject))
            found = End(file, line, "", subject)
            if isinstance(end, Listener):
                code = _code(channel, scope.evaluate(end.code))
                found = found._replace(code=code, end_line=0 if call or code else end.end_line)
            given = scope.evaluate(end.name)
            for name in map(channel.name_of, given.items if given.is_list else [given]):
                if not HOLE.search(name) and (name or (subject and not end.name)):
                    yield found._replace(name=name)


def _subject(value: Evaluated) -> Subject:
    types = tuple(filter(None, (ancestor.definition for ancestor in value.lineage)))
    is_open = not value.is_known or isinstance(value.form, forms.Member)
    is_shared = value.definition or value.is_known
    return Subject(value.identity if is_shared else object(), types, is_open, value.name)


def _code(channel: Channel, value: Evaluated) -> tuple[Definition, ...]:
    """Return the function that a value is or wraps, as `show.bind(this)` does."""
    near = (value, value.receiver, *value.items[:1]) if value else ()
    code = next((one.definition for one in near if one.definition), None)
    if not code or not code.is_type:
        return (code,) if code else ()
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


def _files(graph: Graph, kind: str) -> Iterator[tuple[Channel, File]]:
    for channel in links_of(graph, Channel):
        ids = graph.files.matching(channel.files) if channel.kind == kind else ()
        yield from ((channel, file) for file in graph.files.handwritten(ids))


@cached
def listeners(graph: Graph, channel: Channel) -> tuple[End, ...]:
    return tuple(end for read in _files(graph, channel.kind) for end in listeners_in(graph, *read))


@cached
def dispatches(graph: Graph, channel: Channel) -> tuple[End, ...]:
    return tuple(end for read in _files(graph, channel.kind) for end in dispatches_in(graph, *read))


def certainty_of(graph: Graph, channel: Channel, sent: End, heard: End) -> Certainty | None:
    """Return how surely a dispatch runs a listener, if it may."""
    ours, theirs = sent.subject, heard.subject
    if sent.name != heard.name or (heard.file.role == "test" and sent.file.role != "test"):
        return None
    if ours is None or theirs is None:
        return "exact" if sent.name else None
    if ours.identity == theirs.identity or theirs.identity in ours.types:
        return "exact"
    if ours.identity in theirs.types:  # a class that emits, and a listener on one of its instances
        return "likely" if sent.name and not channel.needs_listener else None
    if not sent.name or not (ours.is_open or theirs.is_open):
        return None
    if channel.needs_listener:
        rivals = sum(other.name == sent.name for other in listeners(graph, channel))
        return "likely" if rivals <= 1 else "possible"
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
        own = (sent for sent in dispatches_in(graph, channel, file) if sent.file == file)
        for sent in (sent for sent in own if sent.line in lines):
            for heard in listeners(graph, channel):
                if certainty := certainty_of(graph, channel, sent, heard):
                    site = site_at(graph, file, sent.line, "call", certainty)
                    targets = [code.target for code in heard.code]
                    yield from ((site, to) for to in targets or [f"{heard.file.path}:{heard.line}"])
