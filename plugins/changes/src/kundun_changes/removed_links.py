"""The uses that a change leaves behind when it removes a listener, a key or what a test mocks."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from kundun.api import Document, File
from kundun_contracts.links import Channel, Keys, Mock
from kundun_graph.application import channels
from kundun_graph.application.channels import End, certainty_of
from kundun_graph.application.keys import definitions_of, is_original, keys_in, may_be_computed
from kundun_graph.application.linked import Linked, links_of, site_at
from kundun_graph.application.mocks import holders_of, mocks_naming, replaced_in
from kundun_graph.application.names import usages_of
from kundun_graph.application.sites import usage_site
from kundun_graph.application.value_facts import earlier_texts
from kundun_graph.resolution.graph import Graph, units_of
from kundun_graph.resolution.hierarchy import lineage
from kundun_graph.resolution.incoming import Site
from kundun_graph.resolution.links import Certainty
from kundun_graph.resolution.units import FOLDER_STEMS, Definition, Unit
from kundun_graph.resolution.values import Module

T = TypeVar("T")


def links_left(graph: Graph, old: Unit, text: str) -> Iterator[tuple[Site, Linked | Unit]]:
    """Yield the uses that a file's earlier text answered, and that nothing answers now."""
    path = old.file.path
    document, now = Document(path, old.file.language or "", text), graph.index.file(path)
    graph.table(earlier_texts)[old] = text
    for keys in links_of(graph, Keys, path):
        yield from _uses_of_keys(graph, keys, document, now)
    for channel in links_of(graph, Channel, path):
        if channel.has_callbacks:
            continue
        yield from _unheard(graph, channel, old, document, now)
        yield from _never_run(graph, channel, old, document, now)
    if now:
        yield from _mocks_of_imports(graph, old, graph.unit(now))
    else:
        yield from ((site, old) for site in _mocks_of_module(graph, old))


def _read(read: Callable[[Document], Iterable[T]], document: Document) -> list[T]:
    with suppress(Exception):  # the same fault is noted for the files that are indexed
        return list(read(document))
    return []


def _uses_of_keys(
    graph: Graph, keys: Keys, old: Document, now: File | None
) -> Iterator[tuple[Site, Linked]]:
    kept = {found.key.name for found in keys_in(graph, now)} if now else set()
    gone = dict.fromkeys(key.name for key in _read(keys.read, old) if key.name not in kept)
    for name in filter(None, gone):
        other = next(definitions_of(graph, keys.kind, name), None)
        # A text that only its translations still have is missing for most readers.
        if other and (is_original(other.file.path) or not is_original(old.path)):
            continue
        usages = usages_of(graph, keys.kind, name)
        if usages and not may_be_computed(graph, keys.kind, name):
            is_proof = not other and not re.search(keys.has_fallback, f"{old.path}::{name}")
            for usage in (usage for usage in usages if usage.name == name):
                yield usage_site(graph, usage, 1 if is_proof else 2), Linked(name, old.path)


def _lost(earlier: Iterable[End], present: Iterable[End]) -> list[End]:
    def topic(end: End) -> tuple[str, str]:
        return end.name, end.subject.word if end.subject else ""

    kept = set(map(topic, present))
    return [end for end in earlier if topic(end) not in kept]


def _unheard(
    graph: Graph, channel: Channel, old: Unit, document: Document, now: File | None
) -> Iterator[tuple[Site, Linked]]:
    """Yield the dispatches whose last listener is gone. Only some channels need one."""
    earlier = list(channels.ends_of(graph, channel, old, _read(channel.listeners, document)))
    present = channels.listeners_in(graph, channel, now) if now and earlier else ()
    for heard in _lost(earlier, present):
        for sent, site in channels.dispatches_to(graph, channel, heard):
            others = channels.listeners(graph, channel)
            if site.certainty == "possible" or any(
                certainty_of(graph, channel, sent, other) for other in others
            ):
                continue
            certainty: Certainty = site.certainty if channel.needs_listener else "likely"
            yield site._replace(certainty=certainty), Linked(heard.label, document.path)


def _never_run(
    graph: Graph, channel: Channel, old: Unit, document: Document, now: File | None
) -> Iterator[tuple[Site, Linked]]:
    """Yield the listeners of a named event whose last dispatch is gone."""
    written = [] if channel.needs_listener else _read(channel.dispatches, document)
    earlier = [end for end in channels.ends_of(graph, channel, old, written) if end.name]
    present = channels.dispatches_in(graph, channel, now) if now and earlier else ()
    for sent in _lost(earlier, present):
        for heard in channels.listeners(graph, channel):
            was_run = certainty_of(graph, channel, sent, heard) in ("exact", "likely")
            if was_run and not any(channels.dispatches_to(graph, channel, heard)):
                site = site_at(graph, heard.file, heard.line, "use", "likely")
                yield site, Linked(sent.name, document.path)


def _mock_site(graph: Graph, unit: Unit, mock: Mock) -> Site:
    return site_at(graph, unit.file, mock.line, "use", "exact" if mock.is_required else "likely")


def _mocks_of_member(graph: Graph, path: str, parent: str, name: str) -> Iterator[Site]:
    """Yield the mocks of a name that a module, or a type in it, no longer has."""
    for unit, mock in mocks_naming(graph, name):
        for holder in holders_of(graph, unit, mock) if mock.name == name else ():
            if isinstance(holder, Module):
                places = [(part.file.path, "") for part in holder.units]
            else:
                types = (one for one in lineage(graph, holder) if isinstance(one, Definition))
                places = [(one.unit.file.path, one.name) for one in (holder, *types)]
            if (path, parent) in places and not replaced_in(graph, holder, name):
                yield _mock_site(graph, unit, mock)


def mocks_of(graph: Graph, gone: Definition) -> Iterator[Site]:
    return _mocks_of_member(graph, gone.unit.file.path, gone.symbol.parent, gone.symbol.name)


def _mocks_of_imports(graph: Graph, old: Unit, now: Unit) -> Iterator[tuple[Site, Linked]]:
    """Yield the mocks that replace a name where it is no longer imported."""
    for name in sorted(old.aliases.keys() - now.aliases.keys() - {"", "*"}):
        for site in _mocks_of_member(graph, now.file.path, "", name):
            yield site, Linked(name, now.file.path)


def _mocks_of_module(graph: Graph, old: Unit) -> Iterator[Site]:
    for unit, mock in mocks_naming(graph, old.module_name):
        if not isinstance(module := mock.holder, str) or units_of(graph, unit, module):
            continue
        if _spells(unit, module, old) and not holders_of(graph, unit, mock):
            yield _mock_site(graph, unit, mock)


def _spells(importer: Unit, module: str, old: Unit) -> bool:
    """Return whether a module's name is the path of a file, from the importer or from some root."""
    stem = posixpath.splitext(old.file.path)[0]
    paths = {stem, old.folder} if posixpath.basename(stem) in FOLDER_STEMS else {stem}
    if module.startswith("."):
        joined = posixpath.normpath(posixpath.join(importer.folder, module))
        return joined in paths or posixpath.splitext(joined)[0] == stem
    # A single word is as likely a dependency's name.
    tail = re.sub(r"^[@~#$]/", "/", module) if "/" in module else module.replace(".", "/")
    return "/" in tail and any(f"/{path}".endswith(f"/{tail.lstrip('/')}") for path in paths)
