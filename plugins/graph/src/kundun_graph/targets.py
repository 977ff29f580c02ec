"""What a TARGET names: code or a file, and else a key, a route, a column or just text."""

import re
from collections.abc import Sequence

from kundun.api import KundunError, Location, NotFound, Project, count_of
from kundun_contracts.links import Keys
from kundun_graph.application.keys import KEY_KIND, is_original, keys_in, keys_named
from kundun_graph.application.linked import links_of
from kundun_graph.cache import graph_of
from kundun_graph.mentions import Occurrence, lines_holding
from kundun_graph.resolution.units import last_part
from kundun_graph.service import RouteService
from kundun_graph.spelling import bare, is_loose_match

CODE_ROLES = ("source", "config", "test", "example")
NAMED_RIVALS = 2


class OnlyMentioned(NotFound):
    """A name that no indexed definition has, though some lines hold it."""

    def __init__(self, project: Project, name: str, mentions: Sequence[Occurrence]) -> None:
        self.mentions = mentions
        self.reason = _why_undefined(project, name, mentions)
        fix = f"`references` lists the {count_of(len(mentions), 'line')} with this name."
        super().__init__(self.reason, fix, code="unknown_target")


def located(project: Project, target: str) -> list[Location]:
    """Return what a TARGET names, and note a rival meaning. Raises `OnlyMentioned` for text."""
    try:
        code = project.index.locate(target)
    except KundunError as error:
        if found := _keys(project, target) or _handlers(project, target):
            return found
        if error.code == "unknown_target":
            if found := _columns(project, target):
                return found
            _refuse_text(project, target)
        raise
    is_loose = is_loose_match(target, code)
    if "::" in target or not (is_loose or _is_original_key(project, target)):
        return code
    keys = _keys(project, target)
    meant, rivals = (keys, code) if keys and is_loose else (code, keys)
    # A setting is a key and a variable at once.
    starts = {(place.file, place.span.start_line) for place in meant}
    if rivals := [rival for rival in rivals if (rival.file, rival.span.start_line) not in starts]:
        project.note(
            f"This is about {_described(meant)}. `{bare(target)[:80]}` also names "
            f"{_described(rivals)}: give that as the target for its own answer."
        )
    return meant


def _described(places: Sequence[Location]) -> str:
    named = ", ".join(f"the {_kind(place)} `{place.target}`" for place in places[:NAMED_RIVALS])
    more = len(places) - NAMED_RIVALS
    return f"{named} and {more:,} more" if more > 0 else named


def _kind(place: Location) -> str:
    if place.symbol is None:
        return "file"
    return place.symbol.signature if place.symbol.kind == KEY_KIND else place.symbol.kind


def _is_original_key(project: Project, target: str) -> bool:
    """Return whether a name is a key, without reading every translation of a common word."""
    name = bare(target)
    with graph_of(project) as graph:
        key_files = [graph.files.matching(keys.files) for keys in links_of(graph, Keys)]
        holding = graph.files.holding(last_part(name)) if any(key_files) else set()
        files = (graph.files.by_id(file_id) for ids in key_files for file_id in ids & holding)
        return any(
            defined.key.name == name
            for file in files
            if file and (file.role != "translation" or is_original(file.path))
            for defined in keys_in(graph, file)
        )


def _keys(project: Project, target: str) -> list[Location]:
    with graph_of(project) as graph:
        return keys_named(graph, target)


def _handlers(project: Project, target: str) -> list[Location]:
    routes = RouteService(project)
    if not (handlers := routes.handlers(target, anonymous=True)):
        routes.refuse_unknown(target)
    return handlers


def _columns(project: Project, target: str) -> list[Location]:
    with graph_of(project) as graph:
        return graph.models.fields_named(bare(target))


def _refuse_text(project: Project, target: str) -> None:
    """Raise `OnlyMentioned` if lines hold the name. With a path, that file must be unparsed."""
    path, _, name = bare(target).rpartition("::")
    if not re.fullmatch(r"[\w$.?!-]+", name):
        return
    with graph_of(project) as graph:
        mentions = lines_holding(graph, name)
    is_unparsed = any(
        f"/{file.path}".endswith(f"/{path}") and not project.index.symbols(file)
        for file, _ in mentions
    )
    if mentions and (is_unparsed or not path):
        raise OnlyMentioned(project, name, mentions) from None


def _why_undefined(project: Project, name: str, mentions: Sequence[Occurrence]) -> str:
    languages, files = project.languages, {mention.file for mention in mentions}
    present = {file.language or "plain text" for file in files if file.role in CODE_ROLES}
    unparsed = sorted(
        language
        for language in present
        if language not in languages.by_name or languages.by_name[language].extra is not None
    )
    reason = f"No definition of `{name[:80]}` is indexed."
    if extras := ",".join(sorted(filter(None, set(map(languages.missing_extra, unparsed))))):
        return f"{reason} Some of the files that hold it need `kundun-agent[{extras}]`."
    if unparsed:
        return f"{reason} There is no language pack for {', '.join(unparsed)}."
    return f"{reason} It may be a dependency's, a local variable or a key."
